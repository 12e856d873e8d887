// Changes of class, style or pixels that an action makes, and that the tree does not show.
import { attribute, isTag } from './dom';

const maxWatched = 200;
const restlessMs = 1000;
const maxRestyles = 5;
const thumbnailSide = 256;
/** The pointer or the focus alone brings these about. */
const passing = /hover|focus|ripple|mouse|pointer|keyboard|whatin|touched|visited|transition|animat/i;

/** When each element was last restyled. One that is restyled all the time says nothing about an action. */
const restyles = new WeakMap<Element, number[]>();
let watch: { subject: Element; pixels: string; before: Map<Element, Map<string, string>> } | undefined;

function pixelsOf(element: Element): string {
  if (!isTag(element, 'canvas')) return '';
  try {
    const thumbnail = new OffscreenCanvas(thumbnailSide, thumbnailSide).getContext('2d');
    thumbnail?.drawImage(element, 0, 0, thumbnailSide, thumbnailSide);
    const data = thumbnail?.getImageData(0, 0, thumbnailSide, thumbnailSide).data ?? [];
    let hash = 0;
    for (const byte of data) hash = (Math.imul(hash, 31) + byte) | 0;
    return String(hash);
  } catch {
    // It is empty, or shows another site's picture.
    return '';
  }
}

const isNear = (element: Element, subject: Element): boolean =>
  subject.contains(element) || element === subject.parentElement || element === subject.parentElement?.parentElement;

export function watchLooks(subject: Element): void {
  watch = { subject, pixels: pixelsOf(subject), before: new Map() };
}

export function noteRestyle(element: Element, name: string, oldValue: string | null): void {
  if (!/^(class|style|src|fill|d|data-.*)$/.test(name) || passing.test(name)) return;
  const now = performance.now();
  const recent = (restyles.get(element) ?? []).filter((time) => now - time < restlessMs && now - time > 5);
  restyles.set(element, [...recent.slice(-maxRestyles), now]);
  if (!watch || watch.before.size > maxWatched) return;
  if (recent.length > maxRestyles && !isNear(element, watch.subject)) return void watch.before.delete(element);
  const old = watch.before.get(element) ?? new Map<string, string>();
  if (!old.has(name)) watch.before.set(element, old.set(name, oldValue ?? ''));
}

function differences(element: Element, name: string, was: string): string[] {
  const now = attribute(element, name) ?? '';
  if (name !== 'class' && name !== 'style')
    return now === was ? [] : [name === 'd' ? 'its shape' : `${name}=${now.slice(0, 30)}`];
  const partsOf = (text: string): string[] =>
    text.split(name === 'class' ? /\s+/ : /\s*;\s*/).filter((part) => part !== '' && !passing.test(part));
  const [before, after] = [partsOf(was), partsOf(now)];
  const gained = after.filter((part) => !before.includes(part));
  const lost = name === 'style' && gained.length > 0 ? [] : before.filter((part) => !after.includes(part));
  const kind = name === 'class' ? 'class ' : '';
  return [...gained.map((part) => `+${kind}${part}`), ...lost.map((part) => `-${kind}${part}`)];
}

/** What has changed since watchLooks(): of its element if anything has, or else elsewhere. */
export function takeLookChange(): { text: string; isOwn: boolean } {
  const { subject, pixels, before } = watch ?? {};
  watch = undefined;
  if (!subject || !before) return { text: '', isOwn: false };
  if (pixelsOf(subject) !== pixels) return { text: 'its pixels', isOwn: true };
  const changesOf = (isOwn: boolean): string[] =>
    [...before]
      .filter(([element]) => element.isConnected && isNear(element, subject) === isOwn)
      .flatMap(([element, old]) => [...old].flatMap(([name, was]) => differences(element, name, was)));
  const own = changesOf(true);
  return { text: [...new Set(own.length > 0 ? own : changesOf(false))].slice(0, 3).join(', '), isOwn: own.length > 0 };
}
