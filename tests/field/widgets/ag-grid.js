import { AllCommunityModule, createGrid, ModuleRegistry } from 'ag-grid-community';
import { main, report } from './report.js';

ModuleRegistry.registerModules([AllCommunityModule]);
main.style.height = '600px';

function reportRows({ api }) {
  const [all, shown] = [[], []];
  api.forEachNode(({ data }) => all.push(data));
  api.forEachNodeAfterFilterAndSort(({ data }) => shown.push(data.code));
  report({ all, shown });
}

createGrid(main, {
  rowData: Array.from({ length: 500 }, (_, n) => ({ code: `S${n}`, item: `Item ${n}`, stock: (n * 37) % 101 })),
  columnDefs: [
    { field: 'code', pinned: 'left', filter: true, floatingFilter: true },
    { field: 'item' },
    { field: 'stock', editable: true },
  ],
  onModelUpdated: reportRows,
  onCellValueChanged: reportRows,
});
