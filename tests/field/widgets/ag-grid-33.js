import { AllCommunityModule, createGrid, ModuleRegistry } from 'ag-grid-33';
import { main, report } from './report.js';

ModuleRegistry.registerModules([AllCommunityModule]);
main.style.height = '400px';

// It has more columns than it draws, and keeps those that are pinned in containers of their own.
const months = Array.from({ length: 12 }, (_, n) => `m${n + 1}`);
const fields = ['code', ...months, 'price'];
const rowOf = (n) => ({
  code: `S${n}`,
  ...Object.fromEntries(months.map((month, at) => [month, n * 20 + at])),
  price: (n * 37) % 101,
});

function reportRows({ api }) {
  const rows = [];
  api.forEachNodeAfterFilterAndSort(({ data }) => rows.push(fields.map((field) => String(data[field]))));
  report(rows);
}

createGrid(main, {
  rowData: Array.from({ length: 90 }, (_, n) => rowOf(n)),
  columnDefs: fields.map((field) => ({ field, pinned: { code: 'left', price: 'right' }[field] })),
  onModelUpdated: reportRows,
});
