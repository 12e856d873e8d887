// The text of a PDF in Chrome's viewer. Only its plug-in has it, and gives it only as a selection.
import { shadowOf } from './dom';
import { idOf } from './registry';
import { Row } from './rows';

const loadTimeoutMs = 1500;

export const isPdfViewer = location.origin === 'chrome-extension://mhjfbmdgcfjbbpaeojofohoefgiehjai';

/** They are in no document, and only give each line a number. */
let lines: Text[] | undefined;
let reading: Promise<void> | undefined;

export const isPdfLine = (id: number): boolean => lines?.some((line) => idOf(line) === id) === true;

/** Resolves once the text is known, or after a while. A later walk has it then. */
export function readPdf(): Promise<void> {
  const ask = (type: string): void => postMessage({ type }, location.origin);
  reading ??= new Promise((resolve) => {
    addEventListener('message', ({ data, source }: MessageEvent<{ type?: string; selectedText?: string }>) => {
      if (source !== window) return;
      if (data.type === 'documentLoaded') ['selectAll', 'getSelectedText'].forEach(ask);
      if (data.type !== 'getSelectedTextReply') return;
      lines ??= (data.selectedText ?? '')
        .split(/\r?\n/)
        .flatMap((line) => (line.trim() ? [new Text(line.trim())] : []));
      resolve();
    });
  });
  // The viewer hears nothing until it has started.
  const knocking = setInterval(() => lines ?? ask('initialize'), 20);
  const timeout = new Promise<void>((resolve) => setTimeout(resolve, loadTimeoutMs));
  return Promise.race([reading, timeout]).finally(() => clearInterval(knocking));
}

/** Appends the document to the viewer's rows. */
export function addPdf(rows: Row[]): void {
  const viewer = document.querySelector('pdf-viewer');
  const plugin = viewer && shadowOf(viewer)?.querySelector('embed');
  if (!plugin || !rows[0]) return;
  const article = new Row('region', plugin.parentElement ?? plugin);
  article.name = 'PDF';
  article.size = lines?.length ?? 0;
  if (!lines) article.note = 'not read: it is loading, or wants a password';
  else if (lines.length === 0) article.note = 'pictures only: take a `screenshot`';
  rows.push(article);
  for (const line of lines ?? []) rows.push(Object.assign(new Row('text', line), { name: line.data }));
  rows[0].size += 1 + article.size;
}
