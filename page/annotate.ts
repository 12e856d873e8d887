// Labels drawn over the page for a screenshot.

interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Mark {
  label: string;
  box: Box;
  /** Where the label goes. */
  tag: Box;
  colour: string;
}

let layer: HTMLElement | undefined;

/** Replaces the marks on show. */
export function annotate(marks: Mark[]): void {
  layer?.remove();
  layer = undefined;
  if (marks.length === 0) return;
  const styled = (style: string): HTMLElement => {
    const element = document.createElement('div');
    element.style.cssText = `all:initial;position:absolute;box-sizing:border-box;${style}`;
    return element;
  };
  layer = styled(`left:${scrollX}px;top:${scrollY}px;pointer-events:none`);
  const shadow = layer.attachShadow({ mode: 'closed' });
  const place = ({ x, y, width, height }: Box): string => `left:${x}px;top:${y}px;width:${width}px;height:${height}px`;
  for (const { box, colour } of marks) shadow.append(styled(`${place(box)};border:1px solid ${colour}`));
  for (const { label, tag, colour } of marks) {
    const text = `font:bold 11px/${tag.height}px monospace;text-align:center;color:#fff;background:${colour}`;
    shadow.append(Object.assign(styled(`${place(tag)};${text}`), { textContent: label }));
  }
  // A popover is drawn above modal dialogs too.
  layer.popover = 'manual';
  document.documentElement.append(layer);
  layer.showPopover();
}
