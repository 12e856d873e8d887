import { Terminal } from '@xterm/xterm';
import '@xterm/xterm/css/xterm.css';
import { main, report } from './report.js';

// A shell that knows one command. The model is every byte that the terminal has sent it.
const terminal = new Terminal({ rows: 10 });
let [sent, line] = ['', ''];
terminal.open(main);
terminal.write('$ ');
terminal.onData((data) => {
  report((sent += data));
  if (data !== '\r') return terminal.write(((line += data), data));
  terminal.write(`\r\n${line === 'pin' ? 'Your pin is 7351' : `${line}: accepted`}\r\n$ `);
  line = '';
});
