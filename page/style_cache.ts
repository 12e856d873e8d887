// The styles that the walk reads, each at most once. Reading them is half of a walk, so the next one may reuse them, if
// the driver has seen that the browser has neither restyled nor laid out anything in between.
import { styleOf } from './dom';

export class CachedStyle {
  private computed: CSSStyleDeclaration | undefined = undefined;
  private knownVisibility = '';
  private knownCursor = '';
  private knownTransform = '';
  private knownOverflow = '';
  private knownCollapse = '';
  private knownContentVisibility = '';
  private knownOpacity = '';
  private knownPosition = '';
  private knownFontSize = '';
  private knownIndent = '';
  readonly display: string;

  constructor(readonly element: Element) {
    this.display = this.live.display;
  }

  get live(): CSSStyleDeclaration {
    return (this.computed ??= styleOf(this.element));
  }

  /** Thousands of these objects would slow the collector. */
  release(): void {
    this.computed = undefined;
  }

  get visibility(): string {
    return (this.knownVisibility ||= this.live.visibility);
  }

  get cursor(): string {
    return (this.knownCursor ||= this.live.cursor);
  }

  get textTransform(): string {
    return (this.knownTransform ||= this.live.textTransform);
  }

  get overflowY(): string {
    return (this.knownOverflow ||= this.live.overflowY);
  }

  get whiteSpaceCollapse(): string {
    return (this.knownCollapse ||= this.live.whiteSpaceCollapse);
  }

  get opacity(): string {
    return (this.knownOpacity ||= this.live.opacity);
  }

  get position(): string {
    return (this.knownPosition ||= this.live.position);
  }

  get textIndent(): string {
    return (this.knownIndent ||= this.live.textIndent);
  }

  get fontSize(): string {
    return (this.knownFontSize ||= this.live.fontSize);
  }

  get contentVisibility(): string {
    this.knownContentVisibility ||= this.live.contentVisibility;
    // The browser defers restyling its content, so its counters do not cover that.
    if (this.knownContentVisibility === 'auto') isReusable = false;
    return this.knownContentVisibility;
  }
}

const recentStyles = 16;
// In the order of the walk, which is the same while the page is.
const styleCache: CachedStyle[] = [];
let next = 0;
let isReusable = false;

/** Says whether the last walk's styles still hold. */
export function beginStyleReads(isUnchanged: boolean): boolean {
  const reuses = isUnchanged && isReusable;
  if (!reuses) styleCache.length = 0;
  isReusable = true;
  next = 0;
  return reuses;
}

export const areStylesReusable = (): boolean => isReusable;

export function cachedStyleOf(element: Element): CachedStyle {
  const known = next < styleCache.length ? styleCache[next] : undefined;
  return (styleCache[next++] = known?.element === element ? known : new CachedStyle(element));
}

/** For names, which are mostly made of what the walk has just been through. */
export function rereadStyle(element: Element): CachedStyle {
  for (let at = next - 1; at >= 0 && at >= next - recentStyles; at--) {
    if (styleCache[at]?.element === element) return styleCache[at] as CachedStyle;
  }
  return cachedStyleOf(element);
}

/** Makes the browser do what it has put off, so that its counts include it. */
export function layOut(): void {
  document.firstElementChild?.getBoundingClientRect();
}
