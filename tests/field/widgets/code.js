/** What the code editors start with: more lines than they show. */
export const code = Array.from({ length: 30 }, (_, n) => `def f${n}(x):\n    return x + ${n}\n`).join('\n');
