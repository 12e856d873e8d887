// What WAI-ARIA 1.2 and 1.3 allow: https://www.w3.org/TR/wai-aria-1.3/#state_prop_def
const words = (text: string): string[] => text.split(' ');

/** Its keywords, or the kind of value. */
type Values = string[] | 'text' | 'number' | 'integer' | 'ids';

const yesNo = words('true false');
const optional = words('true false undefined');
const tristate = words('true false mixed undefined');

export const attributeValues = new Map<string, Values>();
for (const [values, names] of [
  [yesNo, 'atomic busy disabled modal multiline multiselectable readonly required'],
  [optional, 'expanded grabbed hidden selected'],
  [tristate, 'checked pressed'],
  [words('inline list both none'), 'autocomplete'],
  [words('page step location date time true false'), 'current'],
  [words('copy execute link move none popup'), 'dropeffect'],
  [words('true false menu listbox tree grid dialog'), 'haspopup'],
  [words('grammar spelling true false'), 'invalid'],
  [words('assertive off polite'), 'live'],
  [words('horizontal vertical undefined'), 'orientation'],
  [words('additions all removals text'), 'relevant'],
  [words('ascending descending none other'), 'sort'],
  ['ids', 'actions activedescendant controls describedby details errormessage flowto labelledby owns'],
  ['integer', 'colcount colindex colspan level posinset rowcount rowindex rowspan setsize'],
  ['number', 'valuemax valuemin valuenow'],
  ['text', 'braillelabel brailleroledescription colindextext description keyshortcuts label placeholder'],
  ['text', 'roledescription rowindextext valuetext'],
] as [Values, string][]) {
  for (const name of words(names)) attributeValues.set(`aria-${name}`, values);
}

const headers = 'columnheader rowheader';
const cells = `cell gridcell ${headers}`;
const menuItems = 'menuitem menuitemcheckbox menuitemradio';
const texts = 'textbox searchbox';
const ranges = 'meter progressbar scrollbar separator slider spinbutton';
const grids = 'grid treegrid';
const members = `article comment listitem ${menuItems} option radio row tab treeitem`;

function table(entries: Record<string, string>): Map<string, string[]> {
  return new Map(
    Object.entries(entries).flatMap(([keys, values]) => words(keys).map((key) => [key, words(values)] as const)),
  );
}

/** The roles that take an attribute, for those that are not global. */
export const rolesTaking = table({
  activedescendant: `application combobox ${grids} group listbox menu menubar radiogroup row spinbutton tablist toolbar tree ${texts}`,
  autocomplete: `combobox ${texts}`,
  checked: 'checkbox menuitemcheckbox menuitemradio option radio switch treeitem',
  'colcount rowcount': `table ${grids}`,
  'colindex rowindex colindextext rowindextext': `row ${cells}`,
  'colspan rowspan': cells,
  expanded: `application button checkbox combobox gridcell ${headers} link listbox ${menuItems} row switch tab treeitem`,
  level: 'comment heading listitem row treeitem',
  modal: 'alertdialog dialog',
  'multiline placeholder': texts,
  multiselectable: `${grids} listbox tablist tree`,
  orientation: 'listbox menu menubar radiogroup scrollbar separator slider tablist toolbar tree treegrid',
  'posinset setsize': members,
  pressed: 'button',
  readonly: `checkbox combobox ${grids} gridcell ${headers} listbox menuitemcheckbox menuitemradio radiogroup slider spinbutton switch ${texts}`,
  required: `checkbox combobox gridcell ${headers} listbox radio radiogroup slider spinbutton switch ${texts} tree treegrid`,
  selected: `gridcell ${headers} option row tab treeitem`,
  sort: headers,
  'valuemax valuemin valuenow valuetext': ranges,
});

/** The state without which a role says nothing. */
export const requiredState = table({
  'checkbox menuitemcheckbox menuitemradio radio switch': 'checked',
  combobox: 'expanded',
  heading: 'level',
  'meter scrollbar slider': 'valuenow',
});

export const requiredParents = table({
  [cells]: 'row',
  listitem: 'list',
  [menuItems]: 'menu menubar',
  option: 'listbox',
  row: `table ${grids}`,
  rowgroup: `table ${grids}`,
  tab: 'tablist',
  treeitem: 'tree treeitem',
});

export const allowedChildren = table({
  feed: 'article',
  [`table ${grids}`]: 'row rowgroup caption',
  list: 'listitem',
  listbox: 'option group',
  'menu menubar': `${menuItems} group menu separator`,
  row: cells,
  rowgroup: 'row',
  tablist: 'tab',
  tree: 'treeitem group',
});

/** Roles that nothing may name. */
export const unnameable = new Set(
  words('caption code deletion emphasis insertion mark paragraph strong subscript superscript'),
);

/** Valid roles that the tree reads as others, or as none. */
export const otherValidRoles = new Set([
  ...words('comment sectionfooter sectionheader suggestion text'),
  ...words(
    'abstract acknowledgments afterword appendix bibliography chapter colophon conclusion credit credits dedication ' +
      'endnotes epigraph epilogue errata example footnote foreword glossary introduction pagefooter pageheader part ' +
      'preface prologue pullquote qna subtitle',
  ).map((name) => `doc-${name}`),
]);
