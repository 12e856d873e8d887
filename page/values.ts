// What fields hold. A secret's value never goes into a row.
import { attribute, isHtml, isTag, keyword } from './dom';
import { drawnText, editorOf, isCodeHost } from './editors';
import { PlainText } from './plain_text';
import { isEditingHost, rangeRoles } from './roles';

export type TextField = HTMLInputElement | HTMLTextAreaElement;

/** Input types whose text is picked, not typed. */
export const pickedTypes = new Set(['color', 'date', 'datetime-local', 'month', 'range', 'time', 'week']);
const valuelessTypes = new Set(['button', 'checkbox', 'file', 'hidden', 'image', 'radio', 'reset', 'submit']);

export const secretMask = '••••';

// "Show password" turns the field into a plain one; what it holds is a password all the same.
const secrets = new WeakSet<Element>();
// Some pages do that by putting another field in its place, which is known by its value.
const holders = new Map<string, Element>();
const maxHolders = 100;

export function isTextField(element: Element): element is TextField {
  return isTag(element, 'textarea') || (isTag(element, 'input') && !valuelessTypes.has(element.type));
}

const secretPurposes = /(-password|cc-number|cc-csc|one-time-code)$/;
const secretLabels =
  /\b(card ?(number|no)|cvc2?|cvv2?|csc|(security|verification|one.time|authentication|2fa) (pass)?code|otp|token|secret|(api|secret|access|private) key)\W*$/i;

/** By its length, its first digit and its check digit. */
function isCardNumber(text: string): boolean {
  const digits = text.replace(/[ -]/g, '');
  if (!/^(3[47]\d{13}|[456]\d{15})$/.test(digits)) return false;
  const weighed = digits
    .split('')
    .reverse()
    .map((digit, place) => Number(digit) * (1 + (place % 2)));
  return weighed.reduce((sum, each) => sum + (each > 9 ? each - 9 : each), 0) % 10 === 0;
}

function isLabelledSecret(field: TextField): boolean {
  const labels = [...(field.labels ?? [])].map(({ textContent }) => textContent);
  return (
    isTag(field, 'input') && [...labels, attribute(field, 'aria-label') ?? ''].some((label) => secretLabels.test(label))
  );
}

export function isSecret(element: Element): boolean {
  if (secrets.has(element)) return true;
  if (!isTextField(element)) return false;
  const masked = getComputedStyle(element).getPropertyValue('-webkit-text-security');
  const secret =
    element.type === 'password' ||
    secretPurposes.test(keyword(element, 'autocomplete')) ||
    isCardNumber(element.value) ||
    isLabelledSecret(element) ||
    !['', 'none'].includes(masked);
  const isStandIn = holders.get(element.value)?.checkVisibility() === false;
  if (secret || isStandIn) secrets.add(element);
  return secret || isStandIn;
}

export function markSecret(element: Element): void {
  secrets.add(element);
}

/** A card's number or a code may be put into groups. A password may not. */
export function holdsText(element: Element, text: string): boolean {
  if (!isTextField(element)) return false;
  const isCode = element.type !== 'password' && /^[\dA-Z -]*$/.test(text);
  const bare = (grouped: string): string => (isCode ? grouped.replace(/[ -]/g, '') : grouped);
  return bare(element.value) === bare(text);
}

function editorText(host: Element): string {
  const { text } = new PlainText(host);
  // Rich text keeps an empty last line for the caret.
  return isCodeHost(host) ? text : text.replace(/\n+$/, '');
}

/** What a box shows while its list is closed. */
function choiceIn(box: HTMLElement): string {
  if (box.querySelector('input:not([type=hidden])') || box.querySelector('[role=listbox]')?.checkVisibility())
    return '';
  return box.innerText.replaceAll('\u200b', '').trim();
}

export function rangePosition(element: Element, role: string): string {
  const now = attribute(element, 'aria-valuenow')?.trim();
  if (now) return Number.isNaN(Number(now)) ? '' : String(Number(now));
  if (isTag(element, 'progress')) return element.position < 0 ? '' : String(element.value);
  if (isTag(element, 'meter')) return String(element.value);
  if (role !== 'slider' && role !== 'scrollbar') return '';
  return String(
    (Number(attribute(element, 'aria-valuemin') ?? 0) + Number(attribute(element, 'aria-valuemax') ?? 100)) / 2,
  );
}

export function valueOf(element: Element, role: string): string {
  const editor = editorOf(element);
  if (editor) return drawnText(element, editor);
  if (isTextField(element)) {
    if (!isSecret(element) || element.value === '') return element.value;
    if (holders.size >= maxHolders) holders.clear();
    holders.set(element.value, element);
    return secretMask;
  }
  if (isTag(element, 'select')) return [...element.selectedOptions].map((option) => option.label).join(', ');
  if (isTag(element, 'option')) return element.value === element.label ? '' : element.value;
  if (isTag(element, 'input')) return [...(element.files ?? [])].map((file) => file.name).join(', ');
  if (rangeRoles.has(role)) return attribute(element, 'aria-valuetext') ?? rangePosition(element, role);
  if (!isHtml(element)) return '';
  if (role === 'textbox' || role === 'searchbox' || isEditingHost(element)) return editorText(element);
  // An older kind of combobox wraps its field and its list, which have their own values.
  return role === 'combobox' ? choiceIn(element) : '';
}
