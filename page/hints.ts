// Words for a control that has no name: from its tooltip, its icon or its id.
import { ancestry, attribute, isHtml, styleOf, tagOf } from './dom';

const maxLength = 40;
const maxParts = 12;
const tooltips =
  'title data-tooltip data-tooltip-content data-original-title data-bs-original-title data-bs-title data-tip data-tippy-content data-title'.split(
    ' ',
  );
const iconClass =
  /^(?:fa|bi|mdi|ti|pi|ri|ph|lucide|octicon|codicon|glyphicon|ion|feather|dashicons|anticon|tabler-icon|(?:\w+-)?icon)[-_]+(.+)$|^(?:\w+-)?(\w+?)[-_]?icon$/i;
/** These say how an icon is drawn, or only that something is a control. */
const filler = new Set(
  (
    'solid regular light thin duotone brands outline outlined fill filled fw lg sm xs xl md small medium large spin ' +
    'svg png gif icon icons btn button link js ui root only wrapper container primary secondary default tabler mui'
  ).split(' '),
);
const switchWords = /switch|toggle|check/i;

function wordsOf(identifier: string | null | undefined): string {
  const words = (identifier ?? '').replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2').split(/[^\p{L}\p{N}]+/u);
  return words
    .map((word) => word.toLowerCase())
    .filter((word) => word !== '' && !filler.has(word))
    .join(' ');
}

/** What a framework has made up, such as ":r1:", "css-1x2y3z" or "ember412", says nothing. */
const isMadeUp = (identifier: string): boolean =>
  identifier.length < 3 ||
  /^[:«_]|^(css|sc|jsx|emotion|radix|headlessui|react-aria|mui|ng)-|\d{3}|\d[a-z]+\d/i.test(identifier);

const authored = (identifier: string | null | undefined): string =>
  identifier && !isMadeUp(identifier) ? wordsOf(identifier) : '';

/** A long id begins with its application and its panel. */
const lastWords = (words: string): string => words.split(' ').slice(-2).join(' ');

const fileStem = (address: string | null | undefined): string =>
  address?.includes('data:') ? '' : authored(/([^/?#"]+?)(?:\.\w{2,4})?\/?(?:\?[^#]*)?"?\)?$/.exec(address ?? '')?.[1]);

/** An icon font draws a word such as "delete" as one picture. */
export const isIconWord = (element: Element, text: string): boolean =>
  /^[a-z_\d]{2,40}$/.test(text) && /icon|symbol/i.test(styleOf(element).fontFamily);

function iconOf(part: Element): string {
  const tag = tagOf(part);
  const named = [...part.classList].map((name) => wordsOf(iconClass.exec(name)?.slice(1).join(''))).filter(Boolean);
  const text = part.childElementCount === 0 ? part.textContent.trim() : '';
  return (
    wordsOf(attribute(part, 'data-icon') ?? attribute(part, 'data-lucide') ?? attribute(part, 'icon')) ||
    (tag === 'title' || isIconWord(part, text) ? text.replaceAll('_', ' ') : '') ||
    (named.find((words) => !/^\d/.test(words)) ?? '') ||
    (tag === 'use' ? fileStem(attribute(part, 'href') ?? attribute(part, 'xlink:href')) : '') ||
    (tag === 'svg' ? authored(attribute(part, 'data-testid')) : '') ||
    (tag.endsWith('-icon') ? wordsOf(attribute(part, 'name')) : '') ||
    (tag === 'img' ? fileStem(attribute(part, 'src')) : '')
  );
}

function pictureOf(element: Element): string {
  const { content, backgroundImage } = styleOf(element);
  const address = [content, backgroundImage].find((value) => value.startsWith('url('));
  return address && !element.classList.length ? fileStem(address) : '';
}

// Utility classes, such as "px-2" and "hover:bg-red", only say how it looks.
const classesOf = (element: Element): string =>
  [...element.classList]
    .filter(
      (name) =>
        !/[\d:[]|hover|focus|^(flex|grid|block|inline|absolute|relative|hidden|rounded|border|(bg|text|items|justify|[wh]|cursor)-)/.test(
          name,
        ),
    )
    .slice(0, 3)
    .map((name) => (name === 'on' ? name : authored(name)))
    .join(' ');

function shapeOf(element: Element): string {
  if (isHtml(element) || tagOf(element) === 'svg' || tagOf(element) === 'g') return '';
  const colour = attribute(element, 'fill') ?? '';
  return `${/^[a-z]+$/.test(colour) && colour !== 'none' ? colour : ''} ${tagOf(element)}`;
}

export function hintOf(element: Element): string {
  const parts = [element, ...[...element.querySelectorAll('*')].slice(0, maxParts)];
  const first = (read: (part: Element) => string): string => {
    for (const part of parts) {
      const words = read(part);
      if (words) return words;
    }
    return '';
  };
  if (styleOf(element).cursor.endsWith('resize')) return 'resize';
  const isField = element.matches('input,select,textarea,[contenteditable],[role=textbox]');
  const address = attribute(element, 'href');
  if (address?.startsWith('#') && element.closest('h1,h2,h3,h4,h5,h6')) return 'anchor';
  const hint =
    first((part) => tooltips.map((name) => attribute(part, name)?.trim()).find(Boolean) ?? '') ||
    (isSwitch(element) ? classesOf(element) : '') ||
    (isField ? '' : (attribute(element, 'data-value') ?? attribute(element, 'data-color') ?? '')) ||
    [first(iconOf), lastWords(authored(attribute(element, 'data-testid') ?? attribute(element, 'id')))]
      .join(' ')
      .trim() ||
    authored(attribute(element, 'name') ?? attribute(element, 'data-action')) ||
    (address?.startsWith('javascript:') ? '' : fileStem(address)) ||
    (isField ? '' : pictureOf(element) || classesOf(element));
  const words = `${hint} ${shapeOf(element)}`.split(/\s+/).filter(Boolean);
  return [...new Set(words)].join(' ').slice(0, maxLength);
}

/** By its class, or by the shape of a pill that holds a knob. */
export function isSwitch(element: Element): boolean {
  if (!isHtml(element) || element.matches('a,input')) return false;
  if (switchWords.test(attribute(element, 'class') ?? '')) return true;
  const { offsetWidth: width, offsetHeight: height } = element;
  const isPill = height >= 12 && height <= 40 && width >= 1.4 * height && width <= 2.6 * height;
  return isPill && parseFloat(styleOf(element).borderTopLeftRadius) >= height / 2 - 1;
}

/** The first line of the text that stands beside a switch, in its row. */
export function labelBeside(element: Element): string {
  const firstLine = (node: Node | null): string =>
    ((node as Partial<HTMLElement> | null)?.innerText ?? node?.textContent ?? '').trim().split('\n')[0] ?? '';
  for (const part of ancestry(element).slice(0, 3)) {
    const siblings = [...(part.parentNode?.childNodes ?? [])].filter(
      (node) =>
        node === part ||
        (node.nodeType !== 8 && (node as Partial<Element>).checkVisibility?.() !== false && firstLine(node)),
    );
    if (siblings.length < 2) continue;
    const at = siblings.indexOf(part);
    // In a row of its own, its title comes first. In a run of labels and switches, its label is next to it.
    const isAlone = [...(part.parentElement?.children ?? [])].every(
      (other) => other === part || other.classList[0] !== part.classList[0] || other.textContent.trim() !== '',
    );
    const startsWithSwitch = part.parentElement?.firstElementChild?.textContent.trim() === '' && !isAlone;
    const label =
      isAlone && siblings.length <= 3
        ? siblings[at === 0 ? 1 : 0]
        : siblings[at === 0 || startsWithSwitch ? at + 1 : at - 1];
    return firstLine(label ?? null).slice(0, 80);
  }
  return '';
}
