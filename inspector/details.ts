// The tabs below the tree: properties, reading order and findings.
import type { Box, Finding, Inspection } from './api';
import { byId, make, setText } from './elements';
import { type Listener, Rows } from './rows';

function wording(key: string, value: unknown): string {
  if (key !== 'bounds') return Array.isArray(value) ? value.join(', ') : String(value);
  const { x, y, width, height } = value as Box;
  return `${width} × ${height} at ${x}, ${y}`;
}

const severityOf = ({ severity }: Finding): HTMLElement =>
  make('span', severity === 'critical' || severity === 'serious' ? 'bad' : 'changed', severity);

function wireTabs(): void {
  const tabs = [...document.querySelectorAll<HTMLElement>('[role=tab]')];
  const open = (chosen: HTMLElement | undefined): void => {
    for (const tab of tabs) {
      tab.ariaSelected = String(tab === chosen);
      tab.tabIndex = tab === chosen ? 0 : -1;
      byId(tab.getAttribute('aria-controls') ?? '').hidden = tab !== chosen;
    }
    chosen?.focus();
  };
  tabs.forEach((tab, at) => {
    const places: Partial<Record<string, number>> = {
      ArrowRight: (at + 1) % tabs.length,
      ArrowLeft: at - 1,
      Home: 0,
      End: -1,
    };
    tab.addEventListener('click', () => open(tab));
    tab.addEventListener('keydown', ({ key }) => places[key] !== undefined && open(tabs.at(places[key])));
  });
}

export class Details {
  private inspection: Inspection | undefined;
  private readonly stops: Rows;
  private readonly faults: Rows;

  constructor(listener: Listener) {
    this.stops = new Rows(byId('stops'), 'option', listener);
    this.faults = new Rows(byId('faults'), 'option', listener);
    wireTabs();
  }

  show(inspection: Inspection): void {
    const { order, findings } = (this.inspection = inspection);
    setText('order-tab', `Reading order (${order.length})`);
    setText('findings-tab', `Findings (${findings.length})`);
    this.stops.show(
      order.map(({ node, speech }, at) => ({
        node,
        fill: (row) => row.append(make('span', 'faint', `${at + 1}. `), speech),
      })),
    );
    this.faults.show(
      findings.map((finding) => ({
        node: finding.node,
        fill: (row) =>
          row.append(
            severityOf(finding),
            ` ${finding.element}: ${finding.message}. `,
            make('span', 'faint', `WCAG ${finding.wcag}. ${finding.fix}`),
          ),
      })),
    );
    this.select(-1);
  }

  select(at: number): void {
    this.stops.select(at);
    this.faults.select(at);
    const node = this.inspection?.nodes[at];
    if (!this.inspection || !node) {
      byId('properties').replaceChildren(make('p', '', 'Select an element, in the tree or on the screen.'));
      return;
    }
    const entries = [
      ...Object.entries(node)
        .filter(([key, value]) => key !== 'parent' && value !== '')
        .map(([key, value]) => [key.replaceAll('_', ' '), wording(key, value)]),
      ...this.inspection.order.filter((stop) => stop.node === at).map(({ speech }) => ['speech', speech]),
      ...this.inspection.findings
        .filter((finding) => finding.node === at)
        .map(({ rule, message, fix }) => [rule, `${message}. ${fix}`]),
    ];
    byId('properties').replaceChildren(
      make('dl', '', ...entries.flatMap(([key = '', text = '']) => [make('dt', '', key), make('dd', '', text)])),
    );
  }
}
