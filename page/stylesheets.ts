// What the style sheets tell of elements: which may have ::before or ::after content, since asking each costs several
// times the rest of its walk; and which appear under the pointer.

const pseudo = /::?(?:before|after)\b/gi;
const hover = /(?<!\\):hover\b/g;
let shownOnHover = new Set<string>();

/** Copies of the sheets that the page may not read, by address. null: the driver could not get it. */
const copies = new Map<string, CSSStyleSheet | null>();
const importsOf = new Map<string, string[]>();
const selectors = new WeakMap<CSSRule, string>();

export function provideSheet(url: string, text: string | null): void {
  if (text === null) {
    copies.set(url, null);
    return;
  }
  const imports: string[] = [];
  const importRule = /@import\s*(?:url\(\s*)?(?:"([^"]*)"|'([^']*)'|([^\s);]+))[^;]*;/gi;
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(
    text.replace(/\/\*[^]*?\*\//g, '').replace(importRule, (_, double?: string, single?: string, bare?: string) => {
      imports.push(URL.parse(double ?? single ?? bare ?? '', url)?.href ?? '');
      return '';
    }),
  );
  copies.set(url, sheet);
  importsOf.set(url, imports);
}

class Scan {
  readonly hosts = new Set<string>(['q']);
  readonly hovered = new Set<string>();
  readonly missing: string[] = [];
  complete = true;
  private readonly seen = new Set<string>();

  sheet(sheet: CSSStyleSheet | null): void {
    if (!sheet) return;
    if (sheet.href !== null && copies.has(sheet.href)) {
      this.copy(sheet.href);
      return;
    }
    let rules: CSSRuleList;
    try {
      rules = sheet.cssRules;
    } catch {
      this.copy(sheet.href ?? '');
      return;
    }
    this.rules(rules, '');
  }

  private copy(url: string): void {
    if (this.seen.has(url)) return;
    this.seen.add(url);
    const sheet = copies.get(url);
    if (sheet === undefined) this.missing.push(url);
    if (sheet) this.rules(sheet.cssRules, '');
    else this.complete = false;
    for (const imported of importsOf.get(url) ?? []) this.copy(imported);
  }

  private rules(rules: CSSRuleList, outer: string): void {
    for (let at = 0, count = rules.length; at < count; at++) {
      const rule = rules[at] as CSSRule;
      if (selectors.get(rule) === '') continue;
      if (rule instanceof CSSStyleRule) this.styleRule(rule, outer);
      else if (rule instanceof CSSImportRule) this.sheet(rule.styleSheet);
      else if (rule instanceof CSSGroupingRule) this.rules(rule.cssRules, outer);
      else if (outer && 'style' in rule) this.declarations(rule.style as CSSStyleDeclaration, outer);
    }
  }

  private styleRule(rule: CSSStyleRule, outer: string): void {
    const own = selectors.get(rule) ?? rule.selectorText;
    const selector = outer ? own.replaceAll('&', `:is(${outer})`) : own;
    const nested = rule.cssRules;
    const matters = selector.search(pseudo) >= 0 || (selector.search(hover) >= 0 && rule.style.opacity !== '');
    selectors.set(rule, matters || nested.length > 0 ? own : '');
    if (matters) this.declarations(rule.style, selector);
    this.rules(nested, selector);
  }

  private declarations(style: CSSStyleDeclaration, selector: string): void {
    if (selector.search(hover) >= 0 && !['', '0'].includes(style.opacity))
      this.hovered.add(selector.replace(hover, ':is(*)'));
    if (/^(|none|normal|" ?")$/.test(style.content)) return;
    // Inside @scope, these stand for a root that a query knows nothing of.
    if (/&|:scope/.test(selector)) this.complete = false;
    this.hosts.add(selector.replace(pseudo, ':is(*)'));
  }
}

export interface GeneratedHosts {
  /** null where any element may be one. */
  elements: Set<Element> | null;
  missingSheets: string[];
}

export function findGeneratedHosts(): GeneratedHosts {
  const scan = new Scan();
  for (const sheet of [...document.styleSheets, ...document.adoptedStyleSheets]) scan.sheet(sheet);
  shownOnHover = scan.hovered;
  try {
    const elements = scan.complete ? new Set(document.querySelectorAll([...scan.hosts].join(','))) : null;
    return { elements, missingSheets: scan.missing };
  } catch {
    return { elements: null, missingSheets: scan.missing };
  }
}

export function isShownOnHover(element: Element): boolean {
  try {
    return shownOnHover.size > 0 && element.matches(`:is(${[...shownOnHover].join()})`);
  } catch {
    return false;
  }
}
