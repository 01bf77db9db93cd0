// Long work runs on the one thread that also answers keystrokes, so it is cut into slices.

/** Background work gives way to waiting messages this often. */
const SLICE_MS = 8;

/** Called after each pause. It cancels the work by throwing. */
export type OnProgress = (done: number, total: number) => void;

/** Lets waiting messages be handled. A timer does that anywhere, but costs a millisecond that Node's own way does not. */
export function yieldToEvents(): Promise<void> {
  const { setImmediate: later = setTimeout } = globalThis as { setImmediate?: (callback: () => void) => unknown };
  return new Promise((resolve) => later(resolve));
}

export async function inSlices<T>(
  items: readonly T[],
  work: (item: T) => unknown,
  onProgress?: OnProgress,
): Promise<void> {
  let since = performance.now();
  for (const [index, item] of items.entries()) {
    work(item);
    if (performance.now() - since < SLICE_MS) continue;
    await yieldToEvents();
    onProgress?.(index + 1, items.length);
    since = performance.now();
  }
}
