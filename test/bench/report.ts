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
  const figures = `${ours.toFixed(ours < 10 ? 1 : 0)} / ${other.toFixed(0)} ${unit}`;
  console.log(
    `  ${work}: ${figures} = ${ratio.toFixed(target < 0.05 ? 3 : 2)} (${holds ? "at most" : "OVER"} ${target})`,
  );
}

export function printFigure(work: string, figure: number, unit: string, target: number) {
  if (!(figure <= target)) process.exitCode = 1;
  console.log(`  ${work}: ${figure.toFixed(0)} ${unit} (${figure <= target ? "at most" : "OVER"} ${target})`);
}
