// Under WebDriver, a browser starts a native drag and never drops it. This takes the drag over as it starts, and plays
// its events from the real pointer's.

const lifetimeMs = 10_000;

export function watchDrag(): void {
  const over = new AbortController();
  const dataTransfer = new DataTransfer();
  let source: EventTarget | undefined;
  let target: EventTarget | undefined;
  let takesDrop = false;

  /** Says whether the page has called preventDefault(). */
  const send = (
    to: EventTarget | undefined,
    type: string,
    { clientX, clientY, screenX, screenY }: MouseEvent,
  ): boolean =>
    to?.dispatchEvent(
      new DragEvent(type, {
        bubbles: true,
        cancelable: true,
        composed: true,
        clientX,
        clientY,
        screenX,
        screenY,
        dataTransfer,
      }),
    ) === false;

  function listen<Type extends keyof WindowEventMap>(
    type: Type,
    listener?: (event: WindowEventMap[Type]) => void,
  ): void {
    const onEvent = (event: WindowEventMap[Type]): void => {
      if (!event.isTrusted || (!source && type !== 'dragstart')) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      listener?.(event);
    };
    addEventListener(type, onEvent, { capture: true, signal: over.signal });
  }

  listen('dragstart', (event) => {
    const real = event.dataTransfer;
    for (const type of real?.types ?? []) dataTransfer.setData(type, real?.getData(type) ?? '');
    const [origin] = event.composedPath();
    if (!source && !send(origin, 'dragstart', event)) source = origin;
  });
  listen('mousemove', (event) => {
    const [next] = event.composedPath();
    send(source, 'drag', event);
    if (next !== target) {
      send(next, 'dragenter', event);
      send(target, 'dragleave', event);
    }
    target = next;
    takesDrop = send(target, 'dragover', event);
  });
  listen('keydown', () => (target = undefined));
  listen('mouseup', (event) => {
    send(target, takesDrop ? 'drop' : 'dragleave', event);
    send(source, 'dragend', event);
  });
  listen('click');
  addEventListener('pointerup', () => setTimeout(() => over.abort(), 50), { capture: true, signal: over.signal });
  setTimeout(() => over.abort(), lifetimeMs);
}
