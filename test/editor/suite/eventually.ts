import { setTimeout as delay } from "node:timers/promises";

/** Long, as it only costs time when a test fails. */
export const PATIENCE_MS = 30_000;

/** Repeats a check until it stops throwing. The editor promises no moment at which anything is shown. */
export async function eventually<Result>(check: () => Result | PromiseLike<Result>): Promise<Result> {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await delay(100);
    }
  }
}
