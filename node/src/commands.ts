// Generated: handrail help typescript > node/src/commands.ts
import type { ActionResult, CallOptions, ResultOf } from './results';

export type Command = keyof Arguments;
export type Step = { [Name in Command]: { command: Name; args?: Arguments[Name] } }[Command];

export interface Arguments {
  open: {
    /** A URL, a bare host or a file. With --cdp it may be left out, for the tab in front. */
    url?: string;
    /** WIDTHxHEIGHT; 1280x720 by default. */
    viewport?: string;
    /** Load cookies and storage from this file first. */
    state?: string;
    /** Leave even unsaved work, and replace a running browser that has other options. */
    discard?: boolean;
    /** Show the browser's window. */
    headed?: boolean;
    /** Keep the browser's profile in this folder. */
    profile?: string;
    /** Attach to a running browser: its port, or its http:// or ws:// address. */
    cdp?: string;
    /** chromium, chrome, firefox, or a program's name or path. With --webdriver, any that the server has. */
    browser?: string;
    /** Get the browser from this WebDriver server or Selenium Grid: http[s]://[USER:KEY@]HOST. */
    webdriver?: string;
    /** For WebDriver: a JSON object, or a file that holds one. */
    capabilities?: string;
    /** Fold nothing. */
    full?: boolean;
    /** Only controls, and what says where they are. */
    interactive?: boolean;
    /** Fold what is nested deeper than this. */
    depth?: number;
    /** The budget of refs; 200 by default. */
    maxRefs?: number;
    /** The budget of tokens; 4000 by default. */
    maxTokens?: number;
    /** Show where links lead. */
    urls?: boolean;
    /** Show each element's box. JSON always has it. */
    bounds?: boolean;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  back: {
    /** Leave even a page that has unsaved work or waits on a question. */
    discard?: boolean;
    /** Fold nothing. */
    full?: boolean;
    /** Only controls, and what says where they are. */
    interactive?: boolean;
    /** Fold what is nested deeper than this. */
    depth?: number;
    /** The budget of refs; 200 by default. */
    maxRefs?: number;
    /** The budget of tokens; 4000 by default. */
    maxTokens?: number;
    /** Show where links lead. */
    urls?: boolean;
    /** Show each element's box. JSON always has it. */
    bounds?: boolean;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  forward: {
    /** Leave even a page that has unsaved work or waits on a question. */
    discard?: boolean;
    /** Fold nothing. */
    full?: boolean;
    /** Only controls, and what says where they are. */
    interactive?: boolean;
    /** Fold what is nested deeper than this. */
    depth?: number;
    /** The budget of refs; 200 by default. */
    maxRefs?: number;
    /** The budget of tokens; 4000 by default. */
    maxTokens?: number;
    /** Show where links lead. */
    urls?: boolean;
    /** Show each element's box. JSON always has it. */
    bounds?: boolean;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  reload: {
    /** Leave even a page that has unsaved work or waits on a question. */
    discard?: boolean;
    /** Fold nothing. */
    full?: boolean;
    /** Only controls, and what says where they are. */
    interactive?: boolean;
    /** Fold what is nested deeper than this. */
    depth?: number;
    /** The budget of refs; 200 by default. */
    maxRefs?: number;
    /** The budget of tokens; 4000 by default. */
    maxTokens?: number;
    /** Show where links lead. */
    urls?: boolean;
    /** Show each element's box. JSON always has it. */
    bounds?: boolean;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  tabs: {
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  tab: {
    /** What to do instead of going to a tab. */
    action?: 'new' | 'close';
    /** The tab, from `tabs`. `close` takes the current one by default. */
    number?: number;
    /** What a new tab opens. */
    url?: string;
    /** Leave even a page that has unsaved work or waits on a question. */
    discard?: boolean;
    /** Fold nothing. */
    full?: boolean;
    /** Only controls, and what says where they are. */
    interactive?: boolean;
    /** Fold what is nested deeper than this. */
    depth?: number;
    /** The budget of refs; 200 by default. */
    maxRefs?: number;
    /** The budget of tokens; 4000 by default. */
    maxTokens?: number;
    /** Show where links lead. */
    urls?: boolean;
    /** Show each element's box. JSON always has it. */
    bounds?: boolean;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  viewport: {
    /** WIDTHxHEIGHT. */
    viewport: string;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  state: {
    /** Which way. */
    action: 'save' | 'load';
    /** The file. It is as secret as the logins in it. */
    path: string;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  sessions: {
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  close: {
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  snapshot: {
    /** Show only this element or fold, from its start. */
    root?: string;
    /** Show only the first element that this CSS selector matches. */
    selector?: string;
    /** Show only what changed since the last snapshot. */
    diff?: boolean;
    /** Make a saved snapshot, or a dump of an Android screen, the session's target. */
    file?: string;
    /** Fold nothing. */
    full?: boolean;
    /** Only controls, and what says where they are. */
    interactive?: boolean;
    /** Fold what is nested deeper than this. */
    depth?: number;
    /** The budget of refs; 200 by default. */
    maxRefs?: number;
    /** The budget of tokens; 4000 by default. */
    maxTokens?: number;
    /** Show where links lead. */
    urls?: boolean;
    /** Show each element's box. JSON always has it. */
    bounds?: boolean;
    /** Make this desktop application the target: a name or a process id. */
    app?: string;
    /** Make this window the target: an id, a title, or `focused`. */
    window?: string;
    /** Make this Android device the target: a serial number, or `any` for the only one. */
    device?: string;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  find: {
    /** A part of the text, name, value or description, in any case. */
    text?: string;
    /** An ARIA role, or a native one such as summary. */
    role?: string;
    /** A part of the name, in any case. */
    name?: string;
    /** Match the whole name or text, with its case. */
    exact?: boolean;
    /** Search only this element or fold. */
    root?: string;
    /** At most this many matches. Without it, text shows up to 100. */
    limit?: number;
    /** Make a saved snapshot, or a dump of an Android screen, the session's target. */
    file?: string;
    /** Show where links lead. */
    urls?: boolean;
    /** Show each element's box. JSON always has it. */
    bounds?: boolean;
    /** Make this desktop application the target: a name or a process id. */
    app?: string;
    /** Make this window the target: an id, a title, or `focused`. */
    window?: string;
    /** Make this Android device the target: a serial number, or `any` for the only one. */
    device?: string;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  get: {
    /** The element. */
    ref?: string;
    /** What to read. */
    property: 'text' | 'value' | 'bounds' | 'actions' | 'name' | 'title' | 'role' | 'states' | 'url';
    /** Make a saved snapshot, or a dump of an Android screen, the session's target. */
    file?: string;
    /** Make this desktop application the target: a name or a process id. */
    app?: string;
    /** Make this window the target: an id, a title, or `focused`. */
    window?: string;
    /** Make this Android device the target: a serial number, or `any` for the only one. */
    device?: string;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  is: {
    /** The element. */
    ref: string;
    /** visible, hidden, enabled, unchecked, editable, or any state that snapshots show. */
    state: string;
    /** Make a saved snapshot, or a dump of an Android screen, the session's target. */
    file?: string;
    /** Make this desktop application the target: a name or a process id. */
    app?: string;
    /** Make this window the target: an id, a title, or `focused`. */
    window?: string;
    /** Make this Android device the target: a serial number, or `any` for the only one. */
    device?: string;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  screenshot: {
    /** Only this element. */
    ref?: string;
    /** Where to save it; under HANDRAIL_HOME by default. */
    path?: string;
    /** The whole page. */
    full?: boolean;
    /** Draw the controls' refs on it, and list them. */
    annotate?: boolean;
    /** Make this desktop application the target: a name or a process id. */
    app?: string;
    /** Make this window the target: an id, a title, or `focused`. */
    window?: string;
    /** Make this Android device the target: a serial number, or `any` for the only one. */
    device?: string;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  wait: {
    /** Milliseconds. */
    ms?: number;
    /** An element to be there. */
    ref?: string;
    /** A state for that element to be in, as for `is`. */
    state?: string;
    /** Text to be shown, in any case. */
    text?: string;
    /** A part of the address, with * for any characters. */
    url?: string;
    /** The page to finish a load that is under way. */
    load?: boolean;
    /** Wait for the opposite. */
    gone?: boolean;
    /** Make this desktop application the target: a name or a process id. */
    app?: string;
    /** Make this window the target: an id, a title, or `focused`. */
    window?: string;
    /** Make this Android device the target: a serial number, or `any` for the only one. */
    device?: string;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  form: {
    /** A form, or a field of it. By default, every field. */
    ref?: string;
    /** Make a saved snapshot, or a dump of an Android screen, the session's target. */
    file?: string;
    /** Make this desktop application the target: a name or a process id. */
    app?: string;
    /** Make this window the target: an id, a title, or `focused`. */
    window?: string;
    /** Make this Android device the target: a serial number, or `any` for the only one. */
    device?: string;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  table: {
    /** The table. It may be left out if there is only one. */
    ref?: string;
    /** CSV by default. */
    format?: 'csv' | 'json';
    /** Write it to this file. */
    path?: string;
    /** Make a saved snapshot, or a dump of an Android screen, the session's target. */
    file?: string;
    /** Make this desktop application the target: a name or a process id. */
    app?: string;
    /** Make this window the target: an id, a title, or `focused`. */
    window?: string;
    /** Make this Android device the target: a serial number, or `any` for the only one. */
    device?: string;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  markdown: {
    /** The region or the heading. */
    ref?: string;
    /** Write it to this file. */
    path?: string;
    /** Make a saved snapshot, or a dump of an Android screen, the session's target. */
    file?: string;
    /** Make this desktop application the target: a name or a process id. */
    app?: string;
    /** Make this window the target: an id, a title, or `focused`. */
    window?: string;
    /** Make this Android device the target: a serial number, or `any` for the only one. */
    device?: string;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  click: {
    /** The element. */
    ref: string;
    /** Twice. */
    double?: boolean;
    /** With the right button. */
    right?: boolean;
    /** With the middle button. */
    middle?: boolean;
    /** The button, by name. */
    button?: 'left' | 'right' | 'middle';
    /** 1, 2 or 3 times. */
    count?: number;
    /** Keys to hold, such as Control+Shift. */
    modifiers?: string;
    /** Make this desktop application the target: a name or a process id. */
    app?: string;
    /** Make this window the target: an id, a title, or `focused`. */
    window?: string;
    /** Make this Android device the target: a serial number, or `any` for the only one. */
    device?: string;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  fill: {
    /** The element. */
    ref: string;
    /** The value. A date is YYYY-MM-DD; a slider takes a number. */
    text: string;
    /** Make this desktop application the target: a name or a process id. */
    app?: string;
    /** Make this window the target: an id, a title, or `focused`. */
    window?: string;
    /** Make this Android device the target: a serial number, or `any` for the only one. */
    device?: string;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  type: {
    /** The element; by default, the one with the focus. */
    ref?: string;
    /** The text. */
    text: string;
    /** Make this desktop application the target: a name or a process id. */
    app?: string;
    /** Make this window the target: an id, a title, or `focused`. */
    window?: string;
    /** Make this Android device the target: a serial number, or `any` for the only one. */
    device?: string;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  press: {
    /** The element; by default, the one with the focus. */
    ref?: string;
    /** Such as Enter, Escape, ArrowDown or Control+a. */
    key: string;
    /** Make this desktop application the target: a name or a process id. */
    app?: string;
    /** Make this window the target: an id, a title, or `focused`. */
    window?: string;
    /** Make this Android device the target: a serial number, or `any` for the only one. */
    device?: string;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  select: {
    /** The element. */
    ref: string;
    /** Each by its label or, failing that, its value. */
    options?: string | readonly string[];
    /** Make this desktop application the target: a name or a process id. */
    app?: string;
    /** Make this window the target: an id, a title, or `focused`. */
    window?: string;
    /** Make this Android device the target: a serial number, or `any` for the only one. */
    device?: string;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  check: {
    /** The element. */
    ref: string;
    /** Make this desktop application the target: a name or a process id. */
    app?: string;
    /** Make this window the target: an id, a title, or `focused`. */
    window?: string;
    /** Make this Android device the target: a serial number, or `any` for the only one. */
    device?: string;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  uncheck: {
    /** The element. */
    ref: string;
    /** Make this desktop application the target: a name or a process id. */
    app?: string;
    /** Make this window the target: an id, a title, or `focused`. */
    window?: string;
    /** Make this Android device the target: a serial number, or `any` for the only one. */
    device?: string;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  toggle: {
    /** The element. */
    ref: string;
    /** Make this desktop application the target: a name or a process id. */
    app?: string;
    /** Make this window the target: an id, a title, or `focused`. */
    window?: string;
    /** Make this Android device the target: a serial number, or `any` for the only one. */
    device?: string;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  expand: {
    /** The element. */
    ref: string;
    /** Make this desktop application the target: a name or a process id. */
    app?: string;
    /** Make this window the target: an id, a title, or `focused`. */
    window?: string;
    /** Make this Android device the target: a serial number, or `any` for the only one. */
    device?: string;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  collapse: {
    /** The element. */
    ref: string;
    /** Make this desktop application the target: a name or a process id. */
    app?: string;
    /** Make this window the target: an id, a title, or `focused`. */
    window?: string;
    /** Make this Android device the target: a serial number, or `any` for the only one. */
    device?: string;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  focus: {
    /** The element. */
    ref: string;
    /** Make this desktop application the target: a name or a process id. */
    app?: string;
    /** Make this window the target: an id, a title, or `focused`. */
    window?: string;
    /** Make this Android device the target: a serial number, or `any` for the only one. */
    device?: string;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  hover: {
    /** The element. */
    ref: string;
    /** Make this desktop application the target: a name or a process id. */
    app?: string;
    /** Make this window the target: an id, a title, or `focused`. */
    window?: string;
    /** Make this Android device the target: a serial number, or `any` for the only one. */
    device?: string;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  drag: {
    /** What is dragged. */
    ref: string;
    /** Where it is dropped. */
    to: string;
    /** Make this desktop application the target: a name or a process id. */
    app?: string;
    /** Make this window the target: an id, a title, or `focused`. */
    window?: string;
    /** Make this Android device the target: a serial number, or `any` for the only one. */
    device?: string;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  scroll: {
    /** A scroller, or anything in one. By default, the page. */
    ref?: string;
    /** Down by default. */
    direction?: 'up' | 'down' | 'left' | 'right';
    /** How far; most of a screenful by default. */
    pixels?: number;
    /** A CSS selector in place of the ref. */
    selector?: string;
    /** Make this desktop application the target: a name or a process id. */
    app?: string;
    /** Make this window the target: an id, a title, or `focused`. */
    window?: string;
    /** Make this Android device the target: a serial number, or `any` for the only one. */
    device?: string;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  menu: {
    /** The element. */
    ref: string;
    /** Make this desktop application the target: a name or a process id. */
    app?: string;
    /** Make this window the target: an id, a title, or `focused`. */
    window?: string;
    /** Make this Android device the target: a serial number, or `any` for the only one. */
    device?: string;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  upload: {
    /** The field or the button. */
    ref?: string;
    /** The files. */
    files: string | readonly string[];
    /** A CSS selector in place of the ref. The field may be hidden. */
    selector?: string;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  dialog: {
    /** The answer. */
    answer: 'accept' | 'dismiss';
    /** For a prompt. */
    text?: string;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  eval: {
    /** An expression, statements, or a function to call. */
    script: string;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  batch: {
    /** Command lines, or a JSON array of {"command", "args"}. With none, standard input is read. */
    steps: readonly Step[];
    /** Make this desktop application the target: a name or a process id. */
    app?: string;
    /** Make this window the target: an id, a title, or `focused`. */
    window?: string;
    /** Make this Android device the target: a serial number, or `any` for the only one. */
    device?: string;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  reader: {
    /** What to do. `tab-order` presses Tab, to find the keyboard's order, its traps and what it misses. */
    action: 'order' | 'tab-order' | 'current' | 'set' | 'clear' | 'next' | 'previous';
    /** For `set`. With `clear`: only if the cursor is there. */
    ref?: string;
    /** For `order`, `next` and `previous`: only stops of this role. */
    role?: string;
    /** For either order: at most this many. Without it, text shows up to 200. */
    limit?: number;
    /** Make a saved snapshot, or a dump of an Android screen, the session's target. */
    file?: string;
    /** Make this desktop application the target: a name or a process id. */
    app?: string;
    /** Make this window the target: an id, a title, or `focused`. */
    window?: string;
    /** Make this Android device the target: a serial number, or `any` for the only one. */
    device?: string;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  audit: {
    /** Only this element. */
    root?: string;
    /** Make a saved snapshot, or a dump of an Android screen, the session's target. */
    file?: string;
    /** Of the report; by default, what its file's name says. */
    format?: 'text' | 'json' | 'sarif' | 'html';
    /** Write the report to this file. */
    report?: string;
    /** Fail on a finding this grave, or graver. */
    failOn?: 'critical' | 'serious' | 'moderate' | 'minor' | 'any';
    /** Leave out the findings that this file has. */
    baseline?: string;
    /** Write the findings to that file first. */
    updateBaseline?: boolean;
    /** Rules to leave out, with commas. */
    ignore?: string | readonly string[];
    /** List every finding in text, not only the first ten of each rule. */
    full?: boolean;
    /** Make this desktop application the target: a name or a process id. */
    app?: string;
    /** Make this window the target: an id, a title, or `focused`. */
    window?: string;
    /** Make this Android device the target: a serial number, or `any` for the only one. */
    device?: string;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  record: {
    /** Which. */
    action: 'start' | 'stop';
    /** For `start`: the flow's file. */
    path?: string;
    /** Replace the file if it exists. */
    overwrite?: boolean;
    /** Make this desktop application the target: a name or a process id. */
    app?: string;
    /** Make this window the target: an id, a title, or `focused`. */
    window?: string;
    /** Make this Android device the target: a serial number, or `any` for the only one. */
    device?: string;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  assert: {
    /** An element to be there. The other conditions are then about it. */
    ref?: string;
    /** Text to be shown, in any case. */
    text?: string;
    /** A state, as for `is`. */
    state?: string;
    /** A field's whole value. */
    value?: string;
    /** A part of the address, with * for any characters. */
    url?: string;
    /** Assert the opposite. */
    gone?: boolean;
    /** A full snapshot, saved as text or JSON. Refs and the focus do not count. */
    snapshot?: string;
    /** Write that file instead. */
    update?: boolean;
    /** Make a saved snapshot, or a dump of an Android screen, the session's target. */
    file?: string;
    /** Make this desktop application the target: a name or a process id. */
    app?: string;
    /** Make this window the target: an id, a title, or `focused`. */
    window?: string;
    /** Make this Android device the target: a serial number, or `any` for the only one. */
    device?: string;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  replay: {
    /** The file. */
    flow: string;
    /** NAME=VALUE for ${NAME}; repeat it for more. HANDRAIL_VAR_NAME does the same. */
    var?: string | readonly string[];
    /** Run it on this site in place of the one that it first opens. */
    baseUrl?: string;
    /** Write the results to this file, as JUnit XML. */
    junit?: string;
    /** Show the browser's window. */
    headed?: boolean;
    /** Keep the browser's profile in this folder. */
    profile?: string;
    /** Attach to a running browser: its port, or its http:// or ws:// address. */
    cdp?: string;
    /** chromium, chrome, firefox, or a program's name or path. With --webdriver, any that the server has. */
    browser?: string;
    /** Get the browser from this WebDriver server or Selenium Grid: http[s]://[USER:KEY@]HOST. */
    webdriver?: string;
    /** For WebDriver: a JSON object, or a file that holds one. */
    capabilities?: string;
    /** Make this desktop application the target: a name or a process id. */
    app?: string;
    /** Make this window the target: an id, a title, or `focused`. */
    window?: string;
    /** Make this Android device the target: a serial number, or `any` for the only one. */
    device?: string;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  inspection: {
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  history: {
    /** Only those with a higher number. */
    after?: number;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  source: {
    /** A CSS selector. The first match counts, shown or not. */
    selector?: string;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  frame: {
    /** A CSS selector of an <iframe>. Without one, the page. */
    selector?: string;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  axnodes: {
    /** The whole tree (the default), one element with its relatives, or matches. */
    part?: 'full' | 'partial' | 'query';
    /** The element of `partial`, or where `query` searches. */
    selector?: string;
    /** For `full`: how many levels below the root. */
    depth?: number;
    /** For `partial`: without ancestors, siblings and children. */
    alone?: boolean;
    /** For `query`: the whole name, with its case. */
    name?: string;
    /** For `query`: the role. */
    role?: string;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  console: {
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  pdf: {
    /** Where to save it; under HANDRAIL_HOME by default. */
    path?: string;
    /** a4 by default. */
    paper?: 'a4' | 'letter' | 'legal';
    /** With the paper turned. */
    landscape?: boolean;
    /** With background colours and images. */
    background?: boolean;
    /** In per cent. */
    scale?: number;
    /** Only these, such as 1-3,5. */
    pages?: string;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  pointer: {
    /** From the left. */
    x: number;
    /** From the top. */
    y: number;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  grid: {
    /** Its address; SELENIUM_GRID_URL by default. */
    url?: string;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  explore: {
    /** Where to start. It stays within their origins, or a file's folder. */
    urls?: string | readonly string[];
    /** How many browsers to use at once; 1 by default. */
    parallel?: number;
    /** 500 by default. */
    maxPages?: number;
    /** How many links away from a start; 10 by default. */
    depth?: number;
    /** Leave out addresses that contain this; repeat it for more. */
    exclude?: string | readonly string[];
    /** Where to save the map; under HANDRAIL_HOME by default. */
    path?: string;
    /** Go on from the map that is there, and retry what failed. */
    resume?: boolean;
    /** Use the session's own browser and tab, with its login. */
    inSession?: boolean;
    /** Milliseconds for each page; 15000 by default. */
    pageTimeout?: number;
    /** Audit each page too. The options up to --full are for this. */
    audit?: boolean;
    /** Of the report; by default, what its file's name says. */
    format?: 'text' | 'json' | 'sarif' | 'html';
    /** Write the report to this file. */
    report?: string;
    /** Fail on a finding this grave, or graver. */
    failOn?: 'critical' | 'serious' | 'moderate' | 'minor' | 'any';
    /** Leave out the findings that this file has. */
    baseline?: string;
    /** Write the findings to that file first. */
    updateBaseline?: boolean;
    /** Rules to leave out, with commas. */
    ignore?: string | readonly string[];
    /** List every finding in text, not only the first ten of each rule. */
    full?: boolean;
    /** Show the browser's window. */
    headed?: boolean;
    /** Keep the browser's profile in this folder. */
    profile?: string;
    /** Attach to a running browser: its port, or its http:// or ws:// address. */
    cdp?: string;
    /** chromium, chrome, firefox, or a program's name or path. With --webdriver, any that the server has. */
    browser?: string;
    /** Get the browser from this WebDriver server or Selenium Grid: http[s]://[USER:KEY@]HOST. */
    webdriver?: string;
    /** For WebDriver: a JSON object, or a file that holds one. */
    capabilities?: string;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  apps: {
    /** Make this Android device the target: a serial number, or `any` for the only one. */
    device?: string;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  windows: {
    /** Only this application's. */
    app?: string;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  launch: {
    /** A program's name or path, or an application's name in the desktop's menu. On Android: a package, a part of its name, or package/activity. */
    program: string;
    /** For the program. Those with a dash go after `--`. */
    arguments?: string | readonly string[];
    /** Make this Android device the target: a serial number, or `any` for the only one. */
    device?: string;
    /** Fold nothing. */
    full?: boolean;
    /** Only controls, and what says where they are. */
    interactive?: boolean;
    /** Fold what is nested deeper than this. */
    depth?: number;
    /** The budget of refs; 200 by default. */
    maxRefs?: number;
    /** The budget of tokens; 4000 by default. */
    maxTokens?: number;
    /** Show where links lead. */
    urls?: boolean;
    /** Show each element's box. JSON always has it. */
    bounds?: boolean;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  window: {
    /** What to do with it. */
    action?: 'focus' | 'close' | 'minimize' | 'maximize' | 'restore' | 'move' | 'resize';
    /** For `move`, from the left; for `resize`, the width. */
    x?: number;
    /** For `move`, from the top; for `resize`, the height. */
    y?: number;
    /** Make this desktop application the target: a name or a process id. */
    app?: string;
    /** Make this window the target: an id, a title, or `focused`. */
    window?: string;
    /** Make this Android device the target: a serial number, or `any` for the only one. */
    device?: string;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  quit: {
    /** Its name or process id. */
    app: string;
    /** Kill it instead. Unsaved work is lost. */
    force?: boolean;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  devices: {
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  views: {
    /** Only with this resource id, or this after its `:id/`. */
    id?: string;
    /** Only with this whole text or content description, in any case. */
    text?: string;
    /** Only with this whole content description, in any case. */
    description?: string;
    /** Make a saved snapshot, or a dump of an Android screen, the session's target. */
    file?: string;
    /** Make this desktop application the target: a name or a process id. */
    app?: string;
    /** Make this window the target: an id, a title, or `focused`. */
    window?: string;
    /** Make this Android device the target: a serial number, or `any` for the only one. */
    device?: string;
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  daemon: {
    /** Which. */
    action: 'status' | 'stop';
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
  doctor: {
    /** The deadline, in milliseconds. */
    timeout?: number;
  };
}

export abstract class Commands {
  protected abstract data<Result>(command: Command, args: unknown, options: unknown): Promise<Result>;

  /** Open a page, starting a browser if need be, and show its snapshot. */
  open(args?: Arguments['open'], options?: CallOptions): Promise<ResultOf<'open'>> {
    return this.data('open', args, options);
  }

  /** Go back one page, and show it. */
  back(args?: Arguments['back'], options?: CallOptions): Promise<ResultOf<'back'>> {
    return this.data('back', args, options);
  }

  /** Go forward one page, and show it. */
  forward(args?: Arguments['forward'], options?: CallOptions): Promise<ResultOf<'forward'>> {
    return this.data('forward', args, options);
  }

  /** Load the page again, and show it. */
  reload(args?: Arguments['reload'], options?: CallOptions): Promise<ResultOf<'reload'>> {
    return this.data('reload', args, options);
  }

  /** List the tabs. */
  tabs(args?: Arguments['tabs'], options?: CallOptions): Promise<ResultOf<'tabs'>> {
    return this.data('tabs', args, options);
  }

  /** Go to a tab and show it, open a new one, or close one. */
  tab(args?: Arguments['tab'], options?: CallOptions): Promise<ResultOf<'tab'>> {
    return this.data('tab', args, options);
  }

  /** Change the size of the browser's viewport. */
  viewport(args: Arguments['viewport'], options?: CallOptions): Promise<ResultOf<'viewport'>> {
    return this.data('viewport', args, options);
  }

  /** Save cookies and storage to a file, or load them, so that a login is done once. */
  state(args: Arguments['state'], options?: CallOptions): Promise<ResultOf<'state'>> {
    return this.data('state', args, options);
  }

  /** List the sessions that have something open. */
  sessions(args?: Arguments['sessions'], options?: CallOptions): Promise<ResultOf<'sessions'>> {
    return this.data('sessions', args, options);
  }

  /** End the session and its browser. A browser reached with --cdp keeps running. */
  close(args?: Arguments['close'], options?: CallOptions): Promise<ResultOf<'close'>> {
    return this.data('close', args, options);
  }

  /** Show the target's tree, folded to fit a budget. */
  snapshot(args?: Arguments['snapshot'], options?: CallOptions): Promise<ResultOf<'snapshot'>> {
    return this.data('snapshot', args, options);
  }

  /** Search the whole tree, folded or not, and give each match a ref. */
  find(args?: Arguments['find'], options?: CallOptions): Promise<ResultOf<'find'>> {
    return this.data('find', args, options);
  }

  /** Read one property of an element, or of the page. */
  get(args: Arguments['get'], options?: CallOptions): Promise<ResultOf<'get'>> {
    return this.data('get', args, options);
  }

  /** Say whether an element is in a state now. */
  is(args: Arguments['is'], options?: CallOptions): Promise<ResultOf<'is'>> {
    return this.data('is', args, options);
  }

  /** Save a PNG of the viewport, the whole page or an element. */
  screenshot(args?: Arguments['screenshot'], options?: CallOptions): Promise<ResultOf<'screenshot'>> {
    return this.data('screenshot', args, options);
  }

  /** Wait for a time, or for text, an element, a state or an address to come or go. */
  wait(args?: Arguments['wait'], options?: CallOptions): Promise<ResultOf<'wait'>> {
    return this.data('wait', args, options);
  }

  /** List a form's fields, with label, value, and whether each is required or in error. */
  form(args?: Arguments['form'], options?: CallOptions): Promise<ResultOf<'form'>> {
    return this.data('form', args, options);
  }

  /** Give a table or a list as JSON, or as CSV that is safe to open in a spreadsheet. */
  table(args?: Arguments['table'], options?: CallOptions): Promise<ResultOf<'table'>> {
    return this.data('table', args, options);
  }

  /** Give a region, a heading's section or the whole target as Markdown. Nothing is folded. */
  markdown(args?: Arguments['markdown'], options?: CallOptions): Promise<ResultOf<'markdown'>> {
    return this.data('markdown', args, options);
  }

  /** Click an element. */
  click(args: Arguments['click'], options?: CallOptions): Promise<ResultOf<'click', ActionResult>> {
    return this.data('click', args, options);
  }

  /** Replace a field's value, and read it back. */
  fill(args: Arguments['fill'], options?: CallOptions): Promise<ResultOf<'fill', ActionResult>> {
    return this.data('fill', args, options);
  }

  /** Type text key by key, after what the field holds. */
  type(args: Arguments['type'], options?: CallOptions): Promise<ResultOf<'type', ActionResult>> {
    return this.data('type', args, options);
  }

  /** Press a key or a chord. */
  press(args: Arguments['press'], options?: CallOptions): Promise<ResultOf<'press', ActionResult>> {
    return this.data('press', args, options);
  }

  /** Choose options in a list, a combobox, a radio group or a tab list; or select the element itself. */
  select(args: Arguments['select'], options?: CallOptions): Promise<ResultOf<'select', ActionResult>> {
    return this.data('select', args, options);
  }

  /** Turn on a checkbox, a radio button, a switch or a toggle button. */
  check(args: Arguments['check'], options?: CallOptions): Promise<ResultOf<'check', ActionResult>> {
    return this.data('check', args, options);
  }

  /** Turn off a checkbox, a switch or a toggle button. */
  uncheck(args: Arguments['uncheck'], options?: CallOptions): Promise<ResultOf<'uncheck', ActionResult>> {
    return this.data('uncheck', args, options);
  }

  /** Flip an element's checked, pressed or expanded state. */
  toggle(args: Arguments['toggle'], options?: CallOptions): Promise<ResultOf<'toggle', ActionResult>> {
    return this.data('toggle', args, options);
  }

  /** Open a disclosure, a tree item, a menu button or a combobox. */
  expand(args: Arguments['expand'], options?: CallOptions): Promise<ResultOf<'expand', ActionResult>> {
    return this.data('expand', args, options);
  }

  /** Close what `expand` opens. */
  collapse(args: Arguments['collapse'], options?: CallOptions): Promise<ResultOf<'collapse', ActionResult>> {
    return this.data('collapse', args, options);
  }

  /** Move the keyboard focus to an element. On the desktop, this raises its window. */
  focus(args: Arguments['focus'], options?: CallOptions): Promise<ResultOf<'focus', ActionResult>> {
    return this.data('focus', args, options);
  }

  /** Rest the pointer on an element. */
  hover(args: Arguments['hover'], options?: CallOptions): Promise<ResultOf<'hover', ActionResult>> {
    return this.data('hover', args, options);
  }

  /** Drag an element onto another. */
  drag(args: Arguments['drag'], options?: CallOptions): Promise<ResultOf<'drag', ActionResult>> {
    return this.data('drag', args, options);
  }

  /** Scroll in a direction; or, given only an element, bring it into view. */
  scroll(args?: Arguments['scroll'], options?: CallOptions): Promise<ResultOf<'scroll', ActionResult>> {
    return this.data('scroll', args, options);
  }

  /** Open an element's context menu. A web page must draw its own. */
  menu(args: Arguments['menu'], options?: CallOptions): Promise<ResultOf<'menu', ActionResult>> {
    return this.data('menu', args, options);
  }

  /** Give files to a file field, to a button that asks for them, or to an open file chooser. */
  upload(args: Arguments['upload'], options?: CallOptions): Promise<ResultOf<'upload', ActionResult>> {
    return this.data('upload', args, options);
  }

  /** Answer the page's alert, confirm or prompt. */
  dialog(args: Arguments['dialog'], options?: CallOptions): Promise<ResultOf<'dialog', ActionResult>> {
    return this.data('dialog', args, options);
  }

  /** Run JavaScript in the page's own world, await it, and print the result as JSON. */
  eval(args: Arguments['eval'], options?: CallOptions): Promise<ResultOf<'eval', ActionResult>> {
    return this.data('eval', args, options);
  }

  /** Run several commands, stopping at the first that fails. */
  batch(args: Arguments['batch'], options?: CallOptions): Promise<ResultOf<'batch', ActionResult>> {
    return this.data('batch', args, options);
  }

  /** List a screen reader's stops, or move its cursor: TalkBack's own on Android, a simulated one elsewhere. */
  reader(args: Arguments['reader'], options?: CallOptions): Promise<ResultOf<'reader'>> {
    return this.data('reader', args, options);
  }

  /** Check the target against WCAG 2.2, and say how to fix each finding. */
  audit(args?: Arguments['audit'], options?: CallOptions): Promise<ResultOf<'audit'>> {
    return this.data('audit', args, options);
  }

  /** Save what the session does as a flow, with locators for refs and variables for passwords. */
  record(args: Arguments['record'], options?: CallOptions): Promise<ResultOf<'record'>> {
    return this.data('record', args, options);
  }

  /** Fail unless text, an element, a state, a value, an address or a saved snapshot is there, or soon is. */
  assert(args?: Arguments['assert'], options?: CallOptions): Promise<ResultOf<'assert'>> {
    return this.data('assert', args, options);
  }

  /** Run a flow, stopping at the first step that fails. */
  replay(args: Arguments['replay'], options?: CallOptions): Promise<ResultOf<'replay'>> {
    return this.data('replay', args, options);
  }

  /** Give the inspector's picture, tree, reading order and findings, without disturbing the session. */
  inspection(args?: Arguments['inspection'], options?: CallOptions): Promise<ResultOf<'inspection'>> {
    return this.data('inspection', args, options);
  }

  /** List the session's last 200 commands. JSON has what each answered. */
  history(args?: Arguments['history'], options?: CallOptions): Promise<ResultOf<'history'>> {
    return this.data('history', args, options);
  }

  /** Print the page's HTML as it is now, or an element's. Lines are quoted; --json has it exact. */
  source(args?: Arguments['source'], options?: CallOptions): Promise<ResultOf<'source'>> {
    return this.data('source', args, options);
  }

  /** Make selectors, `eval`, `source` and `axnodes` apply to a frame, until the tab has another page. */
  frame(args?: Arguments['frame'], options?: CallOptions): Promise<ResultOf<'frame'>> {
    return this.data('frame', args, options);
  }

  /** Print Chrome's own accessibility nodes as JSON. `snapshot` is far smaller and faster. */
  axnodes(args?: Arguments['axnodes'], options?: CallOptions): Promise<ResultOf<'axnodes'>> {
    return this.data('axnodes', args, options);
  }

  /** Print what the page has logged since the last time. */
  console(args?: Arguments['console'], options?: CallOptions): Promise<ResultOf<'console'>> {
    return this.data('console', args, options);
  }

  /** Print the page to a PDF file. */
  pdf(args?: Arguments['pdf'], options?: CallOptions): Promise<ResultOf<'pdf'>> {
    return this.data('pdf', args, options);
  }

  /** Move the pointer to a place in the viewport. `hover` takes an element. */
  pointer(args: Arguments['pointer'], options?: CallOptions): Promise<ResultOf<'pointer'>> {
    return this.data('pointer', args, options);
  }

  /** Show a Selenium Grid's status, capacity and nodes. */
  grid(args?: Arguments['grid'], options?: CallOptions): Promise<ResultOf<'grid'>> {
    return this.data('grid', args, options);
  }

  /** Follow a site's links, and write a map of its pages, forms and landmarks. It submits nothing. */
  explore(args?: Arguments['explore'], options?: CallOptions): Promise<ResultOf<'explore'>> {
    return this.data('explore', args, options);
  }

  /** List the desktop's applications, or those that the session's Android device can launch. */
  apps(args?: Arguments['apps'], options?: CallOptions): Promise<ResultOf<'apps'>> {
    return this.data('apps', args, options);
  }

  /** List the desktop's windows, with their ids. */
  windows(args?: Arguments['windows'], options?: CallOptions): Promise<ResultOf<'windows'>> {
    return this.data('windows', args, options);
  }

  /** Start an application with its accessibility on, make it the target, and show its snapshot. */
  launch(args: Arguments['launch'], options?: CallOptions): Promise<ResultOf<'launch'>> {
    return this.data('launch', args, options);
  }

  /** Show the target's front window, or ask the window manager to change it. */
  window(args?: Arguments['window'], options?: CallOptions): Promise<ResultOf<'window'>> {
    return this.data('window', args, options);
  }

  /** Close an application's windows, and wait for it to end. */
  quit(args: Arguments['quit'], options?: CallOptions): Promise<ResultOf<'quit'>> {
    return this.data('quit', args, options);
  }

  /** List the Android devices, starting the adb server if need be. */
  devices(args?: Arguments['devices'], options?: CallOptions): Promise<ResultOf<'devices'>> {
    return this.data('devices', args, options);
  }

  /** List an Android screen's own views with their resource ids, and give each a ref. */
  views(args?: Arguments['views'], options?: CallOptions): Promise<ResultOf<'views'>> {
    return this.data('views', args, options);
  }

  /** Show the daemon's status, or stop it with all its browsers. */
  daemon(args: Arguments['daemon'], options?: CallOptions): Promise<ResultOf<'daemon'>> {
    return this.data('daemon', args, options);
  }

  /** Check that everything needed is here, and say how to get what is not. */
  doctor(args?: Arguments['doctor'], options?: CallOptions): Promise<ResultOf<'doctor'>> {
    return this.data('doctor', args, options);
  }
}
