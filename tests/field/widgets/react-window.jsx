import { createRoot } from 'react-dom/client';
import { List } from 'react-window';
import { main, report } from './report.js';

// Neighbours are often the same, so text alone does not tell how two views overlap.
const log = Array.from({ length: 700 }, (_, n) => (n % 50 < 30 ? 'Door opened' : `Badge ${n} refused`));
const Line = ({ index, style }) => <div style={style}>{log[index]}</div>;

createRoot(main).render(
  <List rowComponent={Line} rowCount={log.length} rowHeight={24} rowProps={{}} style={{ height: 300 }} />,
);
report(log);
