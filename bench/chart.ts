// Groups of bars, as SVG.
const [left, width, step] = [180, 440, 24];

export function chartOf(groups: [title: string, bars: [name: string, ms: number][]][]): string {
  const most = Math.max(...groups.flatMap(([, bars]) => bars.map(([, ms]) => ms)));
  const parts: string[] = [];
  let y = 0;
  for (const [title, bars] of groups) {
    parts.push(`<text x="12" y="${(y += step + 8)}" font-weight="bold">${title}</text>`);
    for (const [name, ms] of bars) {
      const length = Math.round((ms / most) * width);
      parts.push(
        `<text x="${left - 8}" y="${(y += step)}" text-anchor="end">${name}</text>`,
        `<rect x="${left}" y="${y - 13}" width="${length}" height="16" fill="${name === 'handrail' ? '#1d5fbf' : '#a6adb8'}"/>`,
        `<text x="${left + length + 6}" y="${y}">${Math.round(ms)} ms</text>`,
      );
    }
  }
  const size = `width="${left + width + 80}" height="${y + 16}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="sans-serif" font-size="13" fill="#1b1f24">
<rect ${size} fill="#fff"/>
${parts.join('\n')}
</svg>
`;
}
