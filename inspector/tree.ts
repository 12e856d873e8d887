// The tree, with its folds and its search.
import type { TreeNode } from './api';
import { byId, counted, make, setText } from './elements';
import { type Listener, Rows } from './rows';

/** In a larger tree, what is out of view starts folded. */
const maxOpenNodes = 1000;

const remarksOf = ({ level, value, states = [], ref }: TreeNode): string[] => [
  ...(level ? [`level=${level}`] : []),
  ...(value ? [`value="${value.slice(0, 80)}"`] : []),
  ...states,
  ...(ref ? [ref.slice(1)] : []),
];

export class Tree {
  private nodes: TreeNode[] = [];
  private depths: number[] = [];
  private closed = new Set<number>();
  private selected = -1;
  private readonly search = byId('search') as HTMLInputElement;
  private readonly rows: Rows;

  constructor(private readonly listener: Listener) {
    const list = byId('tree');
    this.rows = new Rows(list, 'treeitem', listener);
    list.addEventListener('keydown', (event) => this.onKey(event));
    list.addEventListener('click', ({ target }) => {
      if ((target as Element).matches('[aria-expanded]>.twisty')) this.fold(!this.closed.has(this.selected));
    });
    this.search.addEventListener('input', () => this.draw());
    this.search.addEventListener('keydown', ({ key }) => {
      if (key !== 'Enter') return;
      this.rows.choose(0);
      list.focus();
    });
  }

  show(nodes: TreeNode[]): void {
    this.nodes = nodes;
    this.depths = [];
    for (const { parent } of nodes) this.depths.push(parent === undefined ? 0 : (this.depths[parent] ?? 0) + 1);
    this.closed = new Set(nodes.length > maxOpenNodes ? nodes.flatMap((node, at) => (node.out_of_view ? at : [])) : []);
    this.selected = -1;
    this.draw();
  }

  select(node: number): void {
    this.selected = node;
    let hasOpened = false;
    for (let at = this.nodes[node]?.parent; at !== undefined; at = this.nodes[at]?.parent)
      hasOpened = this.closed.delete(at) || hasOpened;
    if (hasOpened) this.draw();
    this.rows.select(node);
  }

  hover(node: number | undefined): void {
    this.rows.hover(node);
  }

  private hasChildren(node: number): boolean {
    return this.nodes[node + 1]?.parent === node;
  }

  private listed(words: string[]): number[] {
    const isShown: boolean[] = [];
    for (const node of this.nodes) {
      const { parent, role, name } = node;
      const text = words.length > 0 ? [role, name, ...remarksOf(node)].join(' ').toLowerCase() : '';
      const fits = (word: string): boolean =>
        /^@?e\d+$/.test(word) ? node.ref?.slice(1) === word.replace('@', '') : text.includes(word);
      isShown.push(
        words.length > 0
          ? words.every(fits)
          : parent === undefined || (isShown[parent] === true && !this.closed.has(parent)),
      );
    }
    return isShown.flatMap((shows, at) => (shows ? at : []));
  }

  private draw(): void {
    const words = this.search.value
      .toLowerCase()
      .split(/[\s"[\]]+/)
      .filter(Boolean);
    const listed = this.listed(words);
    const isFlat = words.length > 0;
    setText('matches', isFlat ? counted(listed.length, 'match') : '');
    this.rows.show(listed.map((node) => ({ node, fill: (element) => this.fill(element, node, isFlat) })));
    this.rows.select(this.selected);
  }

  private fill(element: HTMLElement, at: number, isFlat: boolean): void {
    const node = this.nodes[at] as TreeNode;
    const depth = isFlat ? 0 : (this.depths[at] ?? 0);
    element.ariaLevel = String(depth + 1);
    element.style.setProperty('--depth', String(Math.min(depth, 24)));
    if (!isFlat && this.hasChildren(at)) element.ariaExpanded = String(!this.closed.has(at));
    const twisty = make('span', 'twisty');
    twisty.ariaHidden = 'true';
    const remarks = remarksOf(node).map((remark) => ` [${remark}]`);
    element.append(
      twisty,
      make('span', 'role', node.role),
      node.name ? ` "${node.name.slice(0, 200)}"` : '',
      make('span', 'faint', ...remarks),
    );
  }

  private fold(closes: boolean): void {
    if (closes) this.closed.add(this.selected);
    else this.closed.delete(this.selected);
    this.draw();
  }

  private onKey(event: KeyboardEvent): void {
    const node = this.nodes[this.selected];
    if (!node || (event.key !== 'ArrowLeft' && event.key !== 'ArrowRight')) return;
    event.preventDefault();
    const closes = event.key === 'ArrowLeft';
    const isParent = this.hasChildren(this.selected);
    if (isParent && closes !== this.closed.has(this.selected)) this.fold(closes);
    else if (closes) this.listener.select(node.parent ?? 0);
    else if (isParent) this.listener.select(this.selected + 1);
  }
}
