// Labels drawn over the page for a screenshot.

export interface Mark {
  label: string;
  x: number;
  y: number;
  width: number;
  height: number;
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
  for (const { label, x, y, width, height } of marks) {
    const tag = styled(
      `left:${x}px;top:${Math.max(y - 13, -scrollY)}px;padding:0 2px;font:bold 11px/13px sans-serif;color:#fff;background:#c0006a`,
    );
    tag.textContent = label;
    shadow.append(styled(`left:${x}px;top:${y}px;width:${width}px;height:${height}px;border:1px solid #c0006a`), tag);
  }
  // A popover is drawn above modal dialogs too.
  layer.popover = 'manual';
  document.documentElement.append(layer);
  layer.showPopover();
}
