import { setImmediate } from "node:timers/promises";

/** Background work gives way to waiting messages this often. */
const SLICE_MS = 8;

export async function inSlices(files: readonly string[], work: (file: string) => unknown): Promise<void> {
  let since = performance.now();
  for (const file of files) {
    work(file);
    if (performance.now() - since < SLICE_MS) continue;
    await setImmediate();
    since = performance.now();
  }
}
