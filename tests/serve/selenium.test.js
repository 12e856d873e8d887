// selenium-ai-agent's tools, with no Grid. tests/grid/grid.test.js has them on one.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { root, useHandrail } from '../web/support.js';
import { addShelf } from '../webdriver/support.js';
import { overStdio } from './support.js';

const { h, site } = useHandrail();
delete h.env.SELENIUM_GRID_URL;
const quiet = { expectation: { includeSnapshot: false } };

async function start(t, markup, ...flags) {
  const mcp = await overStdio(t, h, '--tools', 'selenium', ...flags);
  const url = site.origin + site.add(markup);
  const shown = await mcp.text('navigate_to', { url });
  const ref = (name) => new RegExp(`"${name}".* \\[(e\\d+)\\]`).exec(shown)[1];
  return { ...mcp, url, shown, ref, say: (name, args) => mcp.text(name, { ...args, ...quiet }) };
}

test("the manual's table has every tool, and says which are offered", async (t) => {
  const { client, fails } = await overStdio(t, h, '--tools', 'selenium');
  const rows = readFileSync(join(root, 'docs/selenium.md'), 'utf8')
    .split('\n')
    .filter((line) => line.startsWith('| `'));
  const namesIn = (lines) => lines.flatMap((line) => line.split('|')[1].match(/\w+/g)).sort();
  assert.equal(new Set(namesIn(rows)).size, 75);
  assert.deepEqual(
    (await client.listTools()).tools.map(({ name }) => name).sort(),
    namesIn(rows.filter((row) => !row.includes('| Absent'))),
  );
  assert.match(await fails('capture_page'), /^Error: .*\nCall navigate_to first/);
  assert.match(await fails('click_element', {}), /ref is missing/);
  assert.match(await fails('scroll_page', { direction: 'aslant' }), /one of up, down, left, right/);
});

test('a snapshot has the published format and budget', async (t) => {
  const languages = Array.from({ length: 300 }, (_, at) => `<a href="/${at}">Language ${at}</a>`).join(' ');
  const { text, shown, url, ref } = await start(
    t,
    `<main><h1>Welcome</h1><button onclick="this.after('Done')">Play</button>
    <nav aria-label="All">${languages}</nav></main><footer><ul><li><a href="/terms">Terms</a><li><a href="/help">Help</a></ul></footer>`,
  );
  assert.ok(
    shown.startsWith(
      `Navigated to "Test" (${url})\n\nPage: Test\nURL: ${url}\n\n- main [e1]\n  - heading "Welcome" [level=1] [e2]\n`,
    ),
    shown,
  );
  assert.match(shown, /- listitem > link "Terms" \[e\d+\]/);
  assert.ok(shown.match(/\[e\d+\]/g).length <= 200);
  const diff = { diffOptions: { enabled: true }, snapshotOptions: { maxLength: 150 } };
  assert.match(
    await text('capture_page', { expectation: { snapshotOptions: { maxLength: 150 } } }),
    /\]\n\.\.\. \(truncated\)$/,
  );
  assert.equal(await text('capture_page', { expectation: diff }), '[DIFF]\n[NO CHANGES]');
  assert.match(
    await text('click_element', { ref: ref('Play'), expectation: diff }),
    /^Clicked element e3\n\n\[DIFF\][^]*\n\[ADDED\] +- text "Done"/,
  );
});

test('the element, keyboard and mouse tools act, and the verifications tell', async (t) => {
  const { say, fails, ref } = await start(
    t,
    `<input aria-label="Name" id="who"><input aria-label="Key" type="password">
    <select aria-label="Count" id="count"><option value="1">0<option value="2">1<option>many</select><input type="file" aria-label="Paper" id="paper">
    <button draggable="true" onmouseenter="log.append('Hovered ')" onauxclick="log.append('Middle ')">Card</button>
    <button ondragover="return false" ondrop="log.append('Dropped ')">Bin</button><p id="log"></p>`,
  );
  const read = async (expression) =>
    (await say('execute_javascript', { script: `return ${expression}` })).replace('JavaScript executed. Result: ', '');
  assert.equal(
    await say('input_text', { ref: ref('Name'), text: 'Ada Lovelace of Ockham' }),
    'Typed "Ada Lovelace of Ockh..." into e1',
  );
  await say('key_press', { key: 'a', modifiers: ['ctrl'] });
  assert.equal(await say('key_press', { key: 'BACKSPACE' }), 'Pressed BACKSPACE');
  await say('key_press', { key: 'Bea', ref: ref('Name') });
  await say('input_text', { ref: ref('Name'), text: 'trice', clear: false });
  assert.equal(
    await say('verify_value', { ref: 'e1', expectedValue: 'Beatrice' }),
    'Element e1 has expected value "Beatrice"',
  );
  assert.equal(
    await fails('verify_value', { ref: 'e1', expectedValue: 'Bea' }),
    'Value mismatch for e1: expected "Bea", got "Beatrice"',
  );
  assert.doesNotMatch(await say('input_text', { ref: ref('Key'), text: 'hunter2' }), /hunter/);
  for (const [choice, value] of [
    [{ text: '1' }, '2'],
    [{ value: '1' }, '1'],
    [{ index: '2' }, 'many'],
  ]) {
    await say('select_option', { ref: ref('Count'), ...choice });
    assert.equal(await read('count.value'), value);
    await say('verify_value', { ref: ref('Count'), expectedValue: value });
  }
  await fails('select_option', { ref: ref('Count'), index: 3 });
  writeFileSync(join(h.folder, 'a.txt'), 'a');
  await say('file_upload', { ref: ref('Paper'), filePath: 'a.txt' });
  assert.equal(await read('paper.files[0].name'), 'a.txt');
  await say('hover_element', { ref: ref('Card') });
  await say('mouse_click', { ref: ref('Card'), button: 'middle' });
  await say('drag_drop', { sourceRef: ref('Card'), targetRef: ref('Bin') });
  await say('mouse_drag', { fromRef: ref('Card'), toRef: ref('Bin') });
  assert.match(await read('log.textContent'), /^Hovered Middle Dropped .*Dropped $/);
  await say('mouse_move', { x: 20, y: '15' });
  assert.equal(await read('who.matches(":hover")'), 'true');
  assert.match(await say('verify_text_visible', { text: 'Middle' }), /found 1 visible/);
  await fails('verify_text_visible', { text: 'middle', timeout: 200 });
  assert.match(await fails('verify_list_visible', { items: ['Card', 'Absent'] }), /^Verified 1\/2 items:/);
  assert.equal(await say('verify_element_visible', { ref: 'e1' }), 'Element e1 is visible');
  await read('who.hidden = true');
  await fails('verify_element_visible', { ref: 'e1', timeout: 0 });
  assert.match(await fails('click_element', { ref: 'e1' }), /^Error: STALE_REF/);
});

test('the page, tab and browser tools', async (t) => {
  const { say, text, call, fails, ref, url } = await start(
    t,
    `<button onclick="document.title = prompt('Who?')">Ask</button>
    <button id="late" disabled>Late</button><div style="height: 3000px"></div><p id="end">End</p><i id="unseen" hidden></i>
    <script>console.error('Oh dear'); fetch('/asked?secret=1')</script>`,
  );
  assert.equal(await say('scroll_page', { direction: 'down' }), 'Scrolled down by 500px — scroll position: (0, 500)');
  assert.equal(
    await say('scroll_page', { direction: 'up', amount: '600' }),
    'Scrolled up by 500px — scroll position: (0, 0)',
  );
  assert.match(
    await say('scroll_page', { selector: '#end' }),
    /^Scrolled "#end" into view — scroll position: \(0, 2\d{3}\)$/,
  );
  await fails('scroll_page', {});
  assert.equal(
    await say('execute_javascript', { script: 'return { sum: arguments[0] + arguments[1] }', args: [1, 2] }),
    'JavaScript executed. Result: {\n  "sum": 3\n}',
  );
  await say('wait_for', { condition: 'element_present', value: '#unseen' });
  await fails('wait_for', { condition: 'element_visible', value: '#unseen', timeout: 100 });
  await fails('wait_for', { condition: 'element_clickable', value: '#late', timeout: 100 });
  await say('execute_javascript', { script: 'setTimeout(() => (late.disabled = false), 300)' });
  assert.equal(
    await say('wait_for', { condition: 'element_clickable', value: '#late' }),
    'Condition met: element_clickable "#late"',
  );
  assert.match(
    await text('click_element', { ref: ref('Ask') }),
    /^Clicked element e1\n! prompt dialog "Who\?" is open; answer it with dialog_handle/,
  );
  assert.equal(await text('dialog_handle', { action: 'get_text' }), 'Dialog text: Who?');
  assert.match(await text('dialog_handle', { action: 'accept', text: 'Ada' }), /^Accepted dialog/);
  await say('wait_for', { condition: 'title_contains', value: 'Ada' });
  assert.match(await text('console_logs', { action: 'get_logs', level: 'SEVERE' }), /^\[SEVERE\] Oh dear/m);
  assert.doesNotMatch(await text('console_logs', { action: 'get_logs' }), /Oh dear/);
  assert.match(await text('network_monitor', { action: 'get_requests' }), /fetch 404 .*\/asked$/m);
  assert.equal(await text('resize_window', { preset: 'mobile' }), 'Resized window to 375x812');
  assert.equal((await call('take_screenshot', {})).content[1].type, 'image');
  await text('take_screenshot', { filename: 'one' });
  await text('pdf_generate', { filePath: 'page.pdf', format: 'Letter' });
  assert.ok(existsSync(join(h.folder, 'screenshots/one.png')) && existsSync(join(h.folder, 'page.pdf')));
  assert.match(await fails('pdf_generate', { filePath: '/etc/page.pdf' }), /POLICY_DENIED/);
  assert.equal(await text('tab_new', {}), 'Opened new blank tab');
  assert.match(await text('tab_list'), /^Open tabs:\nTab 0: Ada - http.*\nTab 1: .* \(current\)$/);
  assert.match(await fails('tab_select', { tabId: 5 }), /Tab ID 5 not found. Available tabs: 0-1/);
  assert.equal(await text('tab_select', { tabId: 0 }), 'Switched to tab 0: Ada');
  await text('tab_close', { tabId: 1 });
  await say('navigate_to', { url: `${url}?next` });
  assert.equal(await say('go_back'), `Navigated back to ${url}`);
  assert.equal(await say('go_forward'), `Navigated forward to ${url}?next`);
  assert.equal(await say('refresh_page'), `Refreshed page: ${url}?next`);
  assert.equal(await text('close_browser'), 'Browser closed');
  assert.equal(await h.text('sessions'), 'no sessions');
});

test('batches stop at a failure, and sessions are apart', async (t) => {
  const { text, fails, url } = await start(t, '<h1>First</h1>');
  const verify = (words) => ({ tool: 'verify_list_visible', arguments: { items: [words] } });
  assert.match(
    await fails('batch_execute', { steps: [verify('First'), verify('Other'), verify('First')] }),
    /^Batch execution complete: 1 succeeded, 1 failed, 1 skipped[^]*\[OK\][^]*\[FAIL\][^]*\[SKIP\]/,
  );
  await fails('batch_execute', { steps: [{ tool: 'batch_execute' }] });
  const visit = (words) => ({ tool: 'navigate_to', arguments: { url: site.origin + site.add(words) } });
  const tasks = [
    { sessionId: 'a', tags: ['mine'], steps: [visit('Alpha'), verify('Alpha')] },
    { steps: [visit('Beta'), verify('Alpha')] },
  ];
  assert.match(await text('parallel_execute', { tasks }), /^Parallel execution complete: 1 completed, 1 failed/);
  assert.match(await text('session_list', {}), /^Active grid sessions \(2\):/);
  await fails('session_create', { sessionId: 'a' });
  await text('session_select', { sessionId: 'a' });
  assert.match(await text('capture_page'), /Alpha/);
  await text('session_select', { sessionId: null });
  assert.ok((await text('capture_page')).includes(url));
  assert.equal(await text('session_destroy_all', { tags: ['mine'] }), 'Destroyed 1 session(s).');
  assert.match(await fails('session_destroy', { sessionId: 'a' }), /Session "a" not found\./);
  assert.equal(await text('session_destroy', { sessionId: 'grid-1' }), 'Session "grid-1" destroyed.');
  assert.match(await fails('grid_status'), /SELENIUM_GRID_URL/);
});

test('explorations log in, merge and compare', async (t) => {
  const { text } = await overStdio(t, h, '--tools', 'selenium');
  addShelf(site, 7);
  site.routes.set(
    '/gate',
    `<form action="/shelf/1" onsubmit="document.cookie = 'who=' + who.value + key.value"><input id="who"><input id="key" type="password"><button>In</button></form>`,
  );
  site.routes.set('/own', ({ headers }, response) =>
    response
      .writeHead(200, { 'content-type': 'text/html' })
      .end(`<title>${headers.cookie === 'who=adakey1' ? 'Welcome' : 'Stranger'}</title><a href="/shelf/1">On</a>`),
  );
  const targets = [
    { url: '/shelf/1', maxDepth: 1 },
    { url: '/own', maxPages: 2, auth: { username: 'ada', password: 'key1', loginUrl: '/gate' } },
  ];
  assert.match(
    await text('parallel_explore', { baseUrl: site.origin, targets }),
    /exp-1 .*: completed, 3 pages[^]*exp-2 .*: completed, 2 pages\n.*"Welcome"/,
  );
  assert.match(
    await text('exploration_merge', { explorationIds: ['exp-1', 'exp-2'] }),
    /^Total pages: 5\nUnique pages: 4\nDuplicates removed: 1/,
  );
  assert.equal(
    await text('exploration_diff', { baselineId: 'exp-1', currentId: 'exp-2' }),
    `+ ${site.origin}/own\n- ${site.origin}/shelf/2\n- ${site.origin}/shelf/3`,
  );
  assert.equal(await h.text('sessions'), 'no sessions');
});

test('a read-only server acts through no tool', async (t) => {
  const { fails, text } = await start(t, `<button onclick="document.title = 'Clicked'">Go</button>`, '--read-only');
  assert.match(
    await fails('batch_execute', { steps: [{ tool: 'click_element', arguments: { ref: 'e1' } }] }),
    /POLICY_DENIED/,
  );
  assert.match(await text('scroll_page', { direction: 'down' }), /Page: Test/);
});
