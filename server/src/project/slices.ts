// Long work runs on the one thread that also answers keystrokes, so it is cut into slices.
import type { Cache } from "./cache";

/** Background work gives way to waiting messages this often. */
const SLICE_MS = 8;

/** Work that an edit has interrupted starts again once the files have been left alone for this long. */
const QUIET_MS = 250;

/** Called after each pause. It cancels the work by throwing. */
export type OnProgress = (done: number, total: number) => void;

class FilesChanged extends Error {}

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

/**
 * Repeats `work` until no file has changed during a run, so that the result fits the text as it is when the promise
 * settles. After a change, a run stops at its next pause. What it has computed stays in the cache for the next.
 */
export async function retryOnChange<T>(
  cache: Cache,
  work: (onProgress: OnProgress) => Promise<T>,
  onProgress?: OnProgress,
): Promise<T> {
  let progress: Parameters<OnProgress> = [0, 0];
  for (;;) {
    let changes = cache.countChanges();
    try {
      const result = await work((...now) => {
        onProgress?.(...(progress = now));
        if (cache.countChanges() !== changes) throw new FilesChanged();
      });
      if (cache.countChanges() === changes) return result;
    } catch (error) {
      if (!(error instanceof FilesChanged)) throw error;
    }
    do {
      changes = cache.countChanges();
      await new Promise((resolve) => setTimeout(resolve, QUIET_MS));
      onProgress?.(...progress);
    } while (cache.countChanges() !== changes);
  }
}
