// handrail's audit and axe-core's on one page, finding by finding.

/** axe's rules, by the rule of handrail's that covers them. */
const counterparts: Record<string, string> = {
  'control-name':
    'button-name link-name input-button-name input-image-alt area-alt aria-command-name aria-tab-name aria-treeitem-name summary-name',
  'field-name': 'label select-name aria-input-field-name aria-toggle-field-name aria-meter-name aria-progressbar-name',
  'image-name': 'image-alt role-img-alt svg-img-alt',
  'frame-name': 'frame-title',
  'dialog-name': 'aria-dialog-name',
  'label-in-name': 'label-content-name-mismatch',
  'hidden-focusable': 'aria-hidden-focus',
  'nested-control': 'nested-interactive',
  'target-size': 'target-size',
  'heading-empty': 'empty-heading',
  'heading-order': 'heading-order',
  'heading-main': 'page-has-heading-one',
  'landmark-main': 'landmark-one-main',
  'landmark-nested': 'landmark-banner-is-top-level landmark-contentinfo-is-top-level landmark-main-is-top-level',
  'landmark-repeated':
    'landmark-unique landmark-no-duplicate-banner landmark-no-duplicate-contentinfo landmark-no-duplicate-main',
  'page-title': 'document-title',
  'page-language': 'html-has-lang',
  'aria-role': 'aria-roles',
  'aria-attribute': 'aria-valid-attr',
  'aria-value': 'aria-valid-attr-value',
  'aria-misplaced': 'aria-allowed-attr aria-prohibited-attr',
  'aria-required': 'aria-required-attr',
  'aria-structure': 'aria-required-parent aria-required-children',
};

export interface Finding {
  rule: string;
  selector?: string;
  element: string;
  detail?: string;
}

export interface Comparison {
  violations: number;
  missed: string[];
  /** Those that axe could not decide are marked. */
  extra: (Finding & { undecided: boolean })[];
}

interface AxeNode {
  element: Element;
  any: { relatedNodes: { element: Element }[] }[];
  html: string;
}

type AxeResults = Record<'violations' | 'incomplete', { id: string; nodes: AxeNode[] }[]>;

/** Runs in the page. */
function compare(results: AxeResults, findings: Finding[], ours: Record<string, string>): Comparison {
  const placed = findings.map((finding) => ({ finding, element: document.querySelector(finding.selector ?? 'html') }));
  const matching = (id: string, node: AxeNode): Finding[] => {
    // Of several landmarks alike, axe names the first and handrail the others.
    const related = id.startsWith('landmark-') ? node.any.flatMap((check) => check.relatedNodes) : [];
    return placed
      .filter(({ finding: { rule }, element }) => {
        // axe counts a reference to nothing as a wrong value, and names what hides a control rather than the control.
        if (rule !== ours[id] && (rule !== 'broken-reference' || id !== 'aria-valid-attr-value')) return false;
        return id === 'aria-hidden-focus'
          ? node.element.contains(element)
          : [node, ...related].some((each) => each.element === element);
      })
      .map(({ finding }) => finding);
  };
  const pairs = (kind: keyof AxeResults) =>
    results[kind].flatMap(({ id, nodes }) => nodes.map((node) => ({ id, node, found: matching(id, node) })));
  const violations = pairs('violations');
  const agreed = new Set(violations.flatMap(({ found }) => found));
  const undecided = new Set(pairs('incomplete').flatMap(({ found }) => found));
  return {
    violations: violations.length,
    missed: violations
      .filter(({ found }) => found.length === 0)
      .map(({ id, node }) => `${id}: ${node.html.slice(0, 120)}`),
    extra: findings
      .filter((finding) => !agreed.has(finding) && Object.values(ours).includes(finding.rule))
      .map((finding) => ({ ...finding, undecided: undecided.has(finding) })),
  };
}

const oursByAxe = Object.fromEntries(
  Object.entries(counterparts).flatMap(([rule, ids]) => ids.split(' ').map((id) => [id, rule] as const)),
);

/** For a page that has loaded axe. Only violations and undecided cases are worked out in full, which is its quick way. */
export const axeRun = `axe.run(document, ${JSON.stringify({ runOnly: Object.keys(oursByAxe), resultTypes: ['violations', 'incomplete'], elementRef: true, iframes: false, preload: false })})`;

/** A script that gives the `Comparison`. */
export const comparing = (findings: Finding[]): string =>
  `${axeRun}.then((results) => (${compare.toString()})(results, ${JSON.stringify(findings)}, ${JSON.stringify(oursByAxe)}))`;
