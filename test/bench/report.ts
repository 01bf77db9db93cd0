export const median = (values: readonly number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;

export async function millisecondsOf(work: () => Promise<unknown>) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** A ratio over its target makes the run fail. */
export function printRatio(work: string, ours: number, other: number, unit: string, target: number) {
  const ratio = ours / other;
  const holds = other > 0 && ratio <= target;
  if (!holds) process.exitCode = 1;
  const figures = `${ours.toFixed(0)} / ${other.toFixed(0)} ${unit}`;
  console.log(`  ${work}: ${figures} = ${ratio.toFixed(2)} (${holds ? "at most" : "OVER"} ${target})`);
}
