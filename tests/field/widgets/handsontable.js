import Handsontable from 'handsontable';
import { main, report } from './report.js';

const sheet = new Handsontable(main, {
  data: Array.from({ length: 120 }, (_, n) => [`Part ${n}`, `Bin ${n % 7}`, String(n * 3)]),
  colHeaders: ['Part', 'Bin', 'Count'],
  rowHeaders: true,
  height: 300,
  width: 500,
  licenseKey: 'non-commercial-and-evaluation',
});
sheet.addHook('afterChange', () => report(sheet.getData()));
report(sheet.getData());
