/** The median time of `measured`, in milliseconds. */
export async function median(
  count: number,
  measured: (run: number) => Promise<unknown>,
  before?: (run: number) => Promise<unknown>,
): Promise<number> {
  const times: number[] = [];
  // The first run warms up.
  for (let run = 0; run <= count; run++) {
    await before?.(run);
    const start = performance.now();
    await measured(run);
    if (run > 0) times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b)[count >> 1] ?? NaN;
}
