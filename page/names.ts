// Accessible names and descriptions: https://www.w3.org/TR/accname-1.2/#computation-steps
import {
  attribute,
  flatChildren,
  isElement,
  isHidden,
  isHtml,
  isTag,
  keyword,
  nodeType,
  referenced,
  scopeOf,
  shadowOf,
  tagOf,
} from './dom';
import { generatedText, mayGenerate, transformed } from './generated';
import { type CachedStyle, rereadStyle } from './style_cache';
import { kindOfAttributes, kindOfTag, Tag } from './markup';
import { ownedBy, ownerOf } from './ownership';
import { isSummary, namedByContent, opaqueRoles, rangeRoles, roleOf } from './roles';
import { isSecret, isTextField, rangePosition, valueOf } from './values';

// Widgets put a space of no width into what is empty, to keep its height. An icon font's glyphs are for private use.
const needsCollapsing = /[\t\n\r\f\u200b\ue000-\uf8ff]| {2}/;
export const singleSpaced = (text: string): string =>
  needsCollapsing.test(text)
    ? text.replace(/[\u200b\ue000-\uf8ff]/g, '').replace(/[ \t\n\r\f]{2,}|[\t\n\r\f]/g, ' ')
    : text;
export const tidy = (text: string): string => singleSpaced(text).trim();
const isBlank = (text: string | null | undefined): boolean => !text || tidy(text) === '';

// An element's own `labels` searches the whole document each time.
const labelsByScope = new Map<Node, Map<Element, HTMLLabelElement[]>>();
export const forgetLabels = (): void => labelsByScope.clear();

export function labelsOf(element: Element): HTMLLabelElement[] {
  if (!('labels' in element) && !tagOf(element).includes('-')) return [];
  const scope = scopeOf(element);
  let byControl = labelsByScope.get(scope);
  if (!byControl) {
    labelsByScope.set(scope, (byControl = new Map<Element, HTMLLabelElement[]>()));
    for (const label of scope.querySelectorAll('label')) {
      if (label.control) byControl.set(label.control, [...(byControl.get(label.control) ?? []), label]);
    }
  }
  return byControl.get(element) ?? [];
}

export function labelledBy(element: Element): Element[] {
  return attribute(element, 'aria-labelledby') === ''
    ? [...(element.ariaLabelledByElements ?? [])]
    : referenced(element, 'aria-labelledby');
}

class Computation {
  usedTitle = false;
  private readonly visited = new Set<Element>();
  private inReference = false;
  private includesHidden = false;
  private inShadow: boolean;

  constructor(private readonly root: Element) {
    this.inShadow = scopeOf(root) !== document;
  }

  name(role: string): string {
    this.visited.add(this.root);
    const name = this.authored(this.root) || this.native(this.root, tagOf(this.root)) || this.ownContent(role);
    if (name) return tidy(name);
    const title = attribute(this.root, 'title');
    this.usedTitle = !isBlank(title);
    if (this.usedTitle) return tidy(title ?? '');
    return tidy(attribute(this.root, 'placeholder') ?? attribute(this.root, 'aria-placeholder') ?? '');
  }

  /** Step 2B: the text of the elements that a relation lists. A hidden one counts, with all that is in it. */
  references(elements: Element[]): string {
    this.inReference = true;
    const parts = elements.map((element) => {
      this.visited.delete(element);
      return this.direct(element);
    });
    this.inReference = false;
    return parts.join(' ');
  }

  private direct(element: Element): string {
    const { includesHidden, inShadow } = this;
    this.includesHidden = isHidden(element);
    this.inShadow = scopeOf(element) !== document;
    const text = this.descendant(element, true);
    Object.assign(this, { includesHidden, inShadow });
    return text;
  }

  private ownContent(role: string): string {
    if (!namedByContent.has(role)) return '';
    const text = this.content(this.root, rereadStyle(this.root));
    return isBlank(text) ? '' : text;
  }

  private authored(element: Element): string {
    const labels = this.inReference ? [] : labelledBy(element);
    const related = labels.length > 0 ? this.references(labels) : '';
    if (!isBlank(related)) return related;
    const label = attribute(element, 'aria-label');
    return isBlank(label) ? '' : (label ?? '');
  }

  /** Step 2C: inside another element's name, a control stands for its value. */
  private embeddedValue(element: Element, role: string): string | null {
    if (element === this.root && !this.inReference) return null;
    if (rangeRoles.has(role)) {
      const native = isTextField(element) ? element.value : '';
      return attribute(element, 'aria-valuetext') ?? (native || rangePosition(element, role) || null);
    }
    if (isSecret(element)) return '';
    if (isTag(element, 'select')) return [...element.selectedOptions].map((option) => option.label).join(' ');
    if (role === 'textbox' || role === 'searchbox' || isTextField(element)) return valueOf(element, role) || null;
    if (role !== 'combobox' && role !== 'listbox') return null;
    const chosen = [...element.querySelectorAll('[role=option][aria-selected=true]')];
    return chosen.map((option) => this.descendant(option, true)).join(' ') || valueOf(element, role) || null;
  }

  private firstOf(element: Element, childTag: string): string {
    const child = flatChildren(element).find((node) => isElement(node) && tagOf(node) === childTag);
    if (!child) return '';
    return childTag === 'title' ? (child.textContent ?? '') : this.descendant(child as Element, true);
  }

  private inputName(input: HTMLInputElement): string {
    const value = attribute(input, 'value');
    switch (input.type) {
      case 'button':
        return value ?? '';
      case 'submit':
        return value ?? 'Submit';
      case 'reset':
        return value ?? 'Reset';
      case 'image':
        return [attribute(input, 'alt'), value, attribute(input, 'title')].find((text) => text) ?? 'Submit';
      case 'file':
        return input.multiple ? 'Choose Files' : 'Choose File';
      default:
        return '';
    }
  }

  /** Step 2E: what HTML and SVG provide. */
  private native(element: Element, tag: string): string {
    const labelled = labelsOf(element)
      .map((label) => this.direct(label))
      .join(' ');
    if (!isBlank(labelled)) return labelled;
    switch (tag) {
      case 'input':
        return isTag(element, 'input') ? this.inputName(element) : '';
      case 'img':
      case 'area':
        return attribute(element, 'alt') ?? '';
      case 'option':
      case 'optgroup':
        return (element as HTMLOptionElement).label;
      case 'fieldset':
        return this.firstOf(element, 'legend').trim();
      case 'table':
        return this.firstOf(element, 'caption').trim() || (attribute(element, 'summary') ?? '');
      default:
        return !isHtml(element) ? this.firstOf(element, 'title') || (attribute(element, 'xlink:title') ?? '') : '';
    }
  }

  /** Step 2F. */
  private content(element: Element, style: CachedStyle): string {
    const wasInShadow = this.inShadow;
    this.inShadow ||= shadowOf(element) !== null;
    const generates = !this.includesHidden && (this.inShadow || mayGenerate(element));
    const showsText = this.includesHidden || style.visibility === 'visible';
    const isClosed = isTag(element, 'details') && !element.open && !this.includesHidden;
    let text = generates ? generatedText(element, '::before') : '';
    for (const child of flatChildren(element)) {
      if (isElement(child)) {
        if ((!isClosed || isSummary(child)) && !ownerOf.has(child)) text += this.descendant(child, false);
      } else if (nodeType(child) === 3 && showsText && !isClosed) {
        const { data } = child as Text;
        text += this.includesHidden ? ` ${data} ` : transformed(data, style.textTransform, child);
      }
    }
    this.inShadow = wasInShadow;
    for (const owned of ownedBy.get(element) ?? []) text += ` ${this.descendant(owned, false)}`;
    return generates ? text + generatedText(element, '::after') : text;
  }

  /** An element's part in another's name, with spaces around it where it stands apart. */
  private descendant(element: Element, isDirect: boolean): string {
    const tag = tagOf(element);
    if (tag === 'rt' || this.visited.has(element) || (kindOfTag(tag) & Tag.unrendered && !isDirect)) return '';
    if (tag === 'br') return ' ';
    this.visited.add(element);
    const style = rereadStyle(element);
    const display = style.display;
    const hasSemantics = kindOfAttributes(element) !== 0;
    if (!this.includesHidden && (display === 'none' || (hasSemantics && keyword(element, 'aria-hidden') === 'true')))
      return '';
    const isInline = display === 'inline' && !this.includesHidden && !(kindOfTag(tag) & Tag.replaced);
    if (!this.includesHidden && style.visibility !== 'visible')
      return isInline ? this.content(element, style) : ` ${this.content(element, style)} `;
    const role = roleOf(element, tag, hasSemantics);
    if (hasSemantics || role !== '' || !isInline) {
      const given =
        (element === this.root && attribute(element, 'aria-label') ? null : this.embeddedValue(element, role)) ??
        (tag === 'slot' || role === 'none' ? '' : this.authored(element) || this.native(element, tag));
      if (given) return ` ${given} `;
    }
    const isOpaque = opaqueRoles.has(role) && !this.inReference && !isDirect && tag !== 'details';
    const text = isOpaque || isTextField(element) || tag === 'select' ? '' : this.content(element, style);
    if (isBlank(text) && element !== this.root && role !== 'none' && (hasSemantics || isTextField(element))) {
      const hint =
        (role !== '' || isDirect || this.inReference ? attribute(element, 'title') : null) ??
        attribute(element, 'placeholder');
      if (hint) return ` ${hint} `;
    }
    return isInline || (role === 'none' && !text) ? text : ` ${text} `;
  }
}

export interface Naming {
  name: string;
  description: string;
  /** The description is text that the page shows anyway. */
  descriptionShown: boolean;
}

export function nameOf(element: Element, role: string, hasSemantics: boolean): Naming {
  const computation = new Computation(element);
  const name = computation.name(role);
  if (!hasSemantics) return { name, description: '', descriptionShown: false };
  const describers = referenced(element, 'aria-describedby');
  const related = describers.length > 0 ? tidy(new Computation(element).references(describers)) : '';
  if (related) return { name, description: related, descriptionShown: !describers.some(isHidden) };
  const description = tidy(
    attribute(element, 'aria-description') ?? (computation.usedTitle ? null : attribute(element, 'title')) ?? '',
  );
  return { name, description: description === name ? '' : description, descriptionShown: false };
}
