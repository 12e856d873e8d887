// Records live region announcements between walks. A notice can appear and disappear in that time.
import { isElement } from './dom';

const regions = '[role=alert],[role=status],[aria-live=polite],[aria-live=assertive]';
const maxNotices = 5;
const maxLength = 300;

/** What each region said when it was last seen. */
const said = new WeakMap<Element, string>();
let notices: string[] = [];

function wordsOf(region: Element): string {
  const isShown = region.isConnected && region.checkVisibility({ visibilityProperty: true });
  // A log, a timer or a whole view that is marked as live is no notice.
  const isLong = region.textContent.length > 4 * maxLength || region.matches('[role=log],[role=timer],[role=marquee]');
  return isShown && !isLong ? ((region as HTMLElement).innerText || '').replace(/\s+/g, ' ').trim() : '';
}

/** Takes what the regions say now as known. */
export function takeNotices(): string[] {
  for (const region of document.querySelectorAll(regions)) if (!said.has(region)) said.set(region, wordsOf(region));
  const taken = notices;
  notices = [];
  return taken;
}

export function hearNotices(records: MutationRecord[]): void {
  const touched = new Set<Element>();
  for (const { target, addedNodes } of records) {
    const around = (isElement(target) ? target : target.parentElement)?.closest(regions);
    if (around) touched.add(around);
    for (const added of addedNodes) {
      if (around || !isElement(added)) continue;
      for (const region of added.matches(regions) ? [added] : added.querySelectorAll(regions)) touched.add(region);
    }
  }
  for (const region of touched) {
    const [was, now] = [said.get(region) ?? '', wordsOf(region)];
    said.set(region, now);
    // In a stack of toasts, report only the new one.
    const news = was.includes(now) ? '' : now.replace(was, '').trim();
    if (news)
      notices = [...notices, (/^\W/.test(now.slice(was.length)) ? news : now).slice(0, maxLength)].slice(-maxNotices);
  }
}
