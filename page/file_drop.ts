// Drops files on an element. The driver puts them into a field that is made for the purpose.
import type { Point } from './aim';
import { elementAt } from './dom';
import { idOf } from './registry';

let carrier: HTMLInputElement | undefined;

/** Returns the field's number. */
export function makeCarrier(): number {
  carrier?.remove();
  carrier = Object.assign(document.createElement('input'), { type: 'file', multiple: true, hidden: true });
  // The page must not take it for a field of its own.
  for (const type of ['input', 'change']) carrier.addEventListener(type, (event) => event.stopPropagation());
  return idOf(document.documentElement.appendChild(carrier));
}

/** Says whether the page took them. */
export function dropFiles({ x, y }: Point): boolean {
  const dataTransfer = new DataTransfer();
  for (const file of carrier?.files ?? []) dataTransfer.items.add(file);
  carrier?.remove();
  const isTaken = (type: string): boolean => {
    const event = new DragEvent(type, {
      bubbles: true,
      cancelable: true,
      composed: true,
      clientX: x,
      clientY: y,
      dataTransfer,
    });
    return elementAt(x, y)?.dispatchEvent(event) === false;
  };
  isTaken('dragenter');
  if (isTaken('dragover')) return isTaken('drop');
  isTaken('dragleave');
  return false;
}
