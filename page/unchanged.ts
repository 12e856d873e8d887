// Whether the last walk still holds. The driver sees restyles and layouts by the browser's counts, and the observer sees
// mutations. This is all the rest that a walk reads: what can change with none of those.
import { catchUp, hasMutated, liveAnimations } from './changes';
import { focusedElement } from './dom';
import { editContextOf } from './editors';
import { pinned } from './registry';
import { hasCopied } from './selection';
import { scrollers } from './sight';
import { areStylesReusable, layOut } from './style_cache';
import { isTextField } from './values';

let scopes: (Document | ShadowRoot)[] = [];
let lastState: unknown[] | undefined;

/** Undefined while something is on the move. */
function stateNow(): unknown[] | undefined {
  if (scopes.some((scope) => liveAnimations(scope).length > 0)) return undefined;
  const [focused, selection] = [focusedElement(), getSelection()];
  const state: unknown[] = [location.href, document.designMode, innerWidth, innerHeight, scrollX, scrollY, pinned.size];
  state.push(focused, selection?.anchorNode, selection?.anchorOffset, selection?.focusNode, selection?.focusOffset);
  const editing = focused && (isTextField(focused) ? focused : editContextOf(focused));
  if (editing) state.push(editing.selectionStart, editing.selectionEnd, 'text' in editing && editing.text);
  for (const scroller of scrollers) state.push(scroller.scrollLeft, scroller.scrollTop);
  for (const scope of scopes) {
    for (const field of scope.querySelectorAll<HTMLInputElement>('input,textarea'))
      state.push(field.value, field.files?.length);
    for (const marked of scope.querySelectorAll(':checked')) state.push(marked);
    for (const marked of scope.querySelectorAll('input:indeterminate')) state.push(marked, 'mixed');
    for (const marked of scope.querySelectorAll(':user-invalid')) state.push(marked, 'invalid');
  }
  return state;
}

/** Called at the end of a walk, with the shadow roots that it went through. */
export function rememberState(roots: ShadowRoot[], mayHold: boolean): void {
  scopes = [document, ...roots];
  lastState = mayHold && areStylesReusable() ? stateNow() : undefined;
}

export function isAsLastRead(): boolean {
  layOut();
  catchUp();
  const state = hasMutated() || hasCopied() ? undefined : lastState && stateNow();
  return (
    state !== undefined && state.length === lastState?.length && state.every((each, at) => each === lastState?.[at])
  );
}
