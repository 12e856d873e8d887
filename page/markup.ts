// Classifies an element by its tag and attributes, so that most need no further checks.
import { attributeNames } from './dom';

export const enum Tag {
  unrendered = 1,
  /** Its children are not content. */
  childless = 2,
  shape = 4,
  /** HTML gives it a name other than through ARIA or its content. */
  named = 8,
  /** Drawn as one box, apart from the text around it. */
  replaced = 16,
  /** Can never have a role of its own, or host a shadow root. */
  phrase = 32,
  /** The walk has a rule just for it. */
  special = 64,
}

const tags = new Map<string, number>();
for (const [kind, names] of [
  [
    Tag.unrendered,
    'script style noscript template head title desc metadata defs symbol datalist annotation annotation-xml',
  ],
  [Tag.childless, 'input textarea img iframe frame video audio progress meter option hr'],
  [Tag.shape, 'path circle rect line polygon polyline ellipse use'],
  [Tag.named, 'img area fieldset table optgroup option svg progress meter output input select textarea'],
  [Tag.replaced, 'img input select textarea svg iframe video audio canvas progress meter'],
  [Tag.phrase, 'b i u em strong code tt kbd samp var small cite abbr dfn mark time font sub tspan'],
  [Tag.special, 'br dialog body html label sup select slot details rt'],
] as const) {
  for (const name of names.split(' ')) tags.set(name, (tags.get(name) ?? 0) | kind);
}

export const kindOfTag = (tag: string): number => tags.get(tag) ?? 0;

export const enum Has {
  title = 1,
  /** A role, an ARIA attribute, or another that bears on what the element is. */
  aria = 2,
}

const semanticAttributes = new Set(['role', 'tabindex', 'inert', 'contenteditable', 'onclick', 'draggable']);

export function kindOfAttributes(element: Element): number {
  let kind = 0;
  for (const name of attributeNames(element)) {
    if (name === 'class' || name === 'href' || name === 'id') continue;
    if (name === 'title') kind |= Has.title;
    else if (name.startsWith('aria-') || semanticAttributes.has(name)) kind |= Has.aria;
  }
  return kind;
}
