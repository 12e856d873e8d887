// Dropdowns that no role describes.
import { ancestry, attribute } from './dom';
import { tidy } from './names';

const dropdownWords = /drop-?down|select|picker|combo|chooser|menu/i;

/** Whether a click on the element is likely to open a list, and so is safe to try in search of `option`. */
export function opensList(element: Element, option: string): boolean {
  const near = ancestry(element)
    .slice(0, 3)
    .filter((each) => each !== document.body && each !== document.documentElement);
  if (near.some((each) => (attribute(each, 'aria-haspopup') ?? 'false') !== 'false')) return true;
  const wanted = tidy(option).toLowerCase();
  const isClosedOption = (each: Element): boolean =>
    each.childElementCount <= 2 &&
    tidy(each.textContent).toLowerCase() === wanted &&
    !each.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  // A list that is built only as it opens leaves just the classes of its box, or its arrow, to go by.
  const words = (each: Element): string =>
    `${attribute(each, 'class') ?? ''} ${attribute(each, 'id') ?? ''}`.replace(/selected|select-(none|all|text)/g, '');
  const isItem = /item|option/i.test(words(element));
  const hasArrow =
    /[▾▼⌄⏷]/.test(element.textContent) ||
    element.querySelector('[class*=chevron],[class*=caret],[class*=arrow]') !== null;
  if (!isItem && (hasArrow || near.slice(0, 2).some((each) => dropdownWords.test(words(each))))) return true;
  return near.some((each) => [...each.querySelectorAll('*')].some(isClosedOption));
}

/** For an option with no role. "selected" and "active" would not do: they often mark only the highlighted one. */
export const looksChecked = (node: Node): boolean =>
  ancestry(node)
    .slice(0, 3)
    .some((each) => /(^|[\s-])checked(\s|$)/.test(attribute(each, 'class') ?? ''));
