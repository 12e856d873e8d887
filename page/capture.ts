// One reading of a document: a walk, with all that must be prepared before it and collected after it.
import { topmost } from './boxes';
import { catchUp, hasMutated, watchFromNow } from './changes';
import { closedRoots } from './dom';
import { refreshGenerated } from './generated';
import { forgetLabels } from './names';
import { takeNotices } from './notices';
import { addPdf, isPdfViewer } from './pdf';
import { beginPicks } from './picks';
import { beginWalk, documentToken, endWalk, idOf } from './registry';
import { forgetRoles } from './roles';
import { Row, serialize } from './rows';
import { takeCopied } from './selection';
import { isValidSelector } from './source';
import { beginStyleReads, layOut } from './style_cache';
import { rememberState } from './unchanged';
import { TooDeep, Walker, type WalkOptions } from './walk';

/** The same as `max_tree_nodes` in the engine. Counting them is much quicker than walking them. */
const maxElements = 500_000;

function readRows(options: WalkOptions): { rows: Row[]; walker: Walker } {
  let walker = new Walker(options);
  // A document that has only begun to load has no element yet.
  const root = document.firstElementChild;
  if (!root) return { rows: [new Row('document', document)], walker };
  const rows = walker.walk(root);
  const modal = walker.modals.length > 0 ? topmost(walker.modals) : undefined;
  if (!modal) return { rows, walker };
  walker = new Walker(options);
  return { rows: walker.walk(modal), walker };
}

export function walk(options: WalkOptions): object {
  if (document.getElementsByTagName('*').length > maxElements) return { failure: 'size' };
  const selectors = options.picks.map((pick) => pick?.selector);
  const invalid = selectors.find((selector) => selector !== undefined && !isValidSelector(selector));
  if (invalid !== undefined) return { failure: 'selector', selector: invalid };
  catchUp();
  beginWalk();
  if (options.unchanged) layOut();
  const stylesHold = beginStyleReads(options.unchanged === true && !hasMutated());
  forgetRoles();
  forgetLabels();
  for (const host of closedRoots.keys()) if (!host.isConnected) closedRoots.delete(host);
  const missingSheets = refreshGenerated(stylesHold);
  try {
    const endPicks = beginPicks(options.picks);
    const { rows, walker } = readRows(options);
    if (isPdfViewer) addPdf(rows);
    const table = serialize(rows, idOf);
    watchFromNow(walker.shadowRoots);
    rememberState(walker.shadowRoots, !isPdfViewer && missingSheets.length === 0);
    return {
      token: documentToken,
      table,
      frames: rows.filter(({ role, dropped }) => role === 'iframe' && !dropped).map(({ node }) => idOf(node)),
      picked: endPicks(),
      copied: takeCopied(),
      hiddenIds: endWalk(),
      notices: takeNotices(),
      missingSheets,
      closedRoots: closedRoots.size,
      nodes: options.counts ? document.evaluate('count(/*/descendant-or-self::node())', document).numberValue : 0,
    };
  } catch (error) {
    if (error instanceof TooDeep || error instanceof RangeError) return { failure: 'depth' };
    throw error;
  }
}
