// The session's commands, each with the reply that its caller got.
import type { Action } from './api';
import { byId, counted, make } from './elements';

const maxActions = 200;
const maxOpenLines = 12;
const tones: Partial<Record<string, string>> = { '+': 'good', '-': 'bad', '~': 'changed', '!': 'role' };

function entryOf({ time, ms, command, ok, text }: Action): HTMLElement {
  const lines = text.split('\n');
  // In a snapshot, a dash starts every line.
  const isSnapshot = (line: string): boolean => /^(page|window|application) "/.test(line);
  const diffEnd = command === 'find' || command === 'reader' ? 0 : lines.findIndex(isSnapshot);
  const toned = lines.map((line, at) =>
    make('span', !ok ? 'bad' : diffEnd >= 0 && at >= diffEnd ? '' : (tones[line.charAt(0)] ?? ''), `${line}\n`),
  );
  const heading = make(
    'div',
    '',
    make('b', '', command),
    make('span', 'faint', ` ${new Date(time).toLocaleTimeString()}, ${ms} ms${ok ? '' : ', failed'}`),
  );
  const rest = toned.splice(lines.length > maxOpenLines ? (diffEnd === 0 ? 1 : maxOpenLines / 2) : maxOpenLines);
  const entry = make('div', 'action', heading, make('pre', '', ...toned));
  if (rest.length > 0)
    entry.append(make('details', '', make('summary', '', counted(rest.length, 'more line')), make('pre', '', ...rest)));
  return entry;
}

export function addActions(actions: Action[], startsAfresh: boolean): void {
  const log = byId('actions');
  const isAtEnd = log.scrollTop + log.clientHeight >= log.scrollHeight - 30;
  if (startsAfresh) log.replaceChildren();
  log.append(...actions.map(entryOf));
  while (log.childElementCount > maxActions) log.firstElementChild?.remove();
  if (isAtEnd || startsAfresh) log.scrollTop = log.scrollHeight;
}
