// The styles that the walk reads, each at most once. Reading them is half of a walk, so the next one may reuse them, if
// the driver has seen that the browser has neither restyled nor laid out anything in between.
import { styleOf } from './dom';

export class Look {
  private computed: CSSStyleDeclaration | undefined = undefined;
  private knownVisibility = '';
  private knownCursor = '';
  private knownTransform = '';
  private knownOverflow = '';
  private knownCollapse = '';
  private knownContentVisibility = '';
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

  get contentVisibility(): string {
    this.knownContentVisibility ||= this.live.contentVisibility;
    // The browser puts off restyling what is in it, so its counts say nothing of that.
    if (this.knownContentVisibility === 'auto') isReusable = false;
    return this.knownContentVisibility;
  }
}

const recentLooks = 16;
// In the order of the walk, which is the same while the page is.
const looks: Look[] = [];
let next = 0;
let isReusable = false;

/** Says whether the last walk's styles still hold. */
export function beginLooking(isUnchanged: boolean): boolean {
  const reuses = isUnchanged && isReusable;
  if (!reuses) looks.length = 0;
  isReusable = true;
  next = 0;
  return reuses;
}

export function lookOf(element: Element): Look {
  const known = next < looks.length ? looks[next] : undefined;
  return (looks[next++] = known?.element === element ? known : new Look(element));
}

/** For names, which are mostly made of what the walk has just been through. */
export function lookAgainAt(element: Element): Look {
  for (let at = next - 1; at >= 0 && at >= next - recentLooks; at--) {
    if (looks[at]?.element === element) return looks[at] as Look;
  }
  return lookOf(element);
}

/** Makes the browser do what it has put off, so that its counts include it. */
export function layOut(): void {
  document.firstElementChild?.getBoundingClientRect();
}
