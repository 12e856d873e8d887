import { TabulatorFull } from 'tabulator-tables';
import 'tabulator-tables/dist/css/tabulator.css';
import { main, report } from './report.js';

const data = Array.from({ length: 400 }, (_, at) => ({ name: `Crate ${at}`, bay: 'ABC'[at % 3], paid: at % 2 === 0 }));
const table = new TabulatorFull(main.appendChild(document.createElement('div')), {
  height: 400,
  data,
  movableColumns: true,
  groupBy: 'bay',
  columns: [
    { title: 'Name', field: 'name', width: 150 },
    { title: 'Bay', field: 'bay', width: 150 },
    { title: 'Paid', field: 'paid', formatter: 'tickCross', width: 150 },
  ],
});
table.on('columnMoved', () => report({ fields: table.getColumns().map((column) => column.getField()), data }));
