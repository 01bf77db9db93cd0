// Long work runs on the one thread that also answers keystrokes, so it is cut into slices.
import { oneTurn, Paused, TURN_MS } from "../base/pause";

/** Background work gives way to waiting messages this often. */
const SLICE_MS = 8;

/** A request that takes longer is long work itself. */
const RIGHT_OF_WAY_MS = 50;

/** Those that are being answered. */
const requests = new Set<{ readonly until: number }>();

let lastToWait = Promise.resolve();

/** Called after each pause. It cancels the work by throwing. */
export type OnProgress = (done: number, total: number) => void;

/** Lets waiting messages be handled. A timer does that anywhere, but costs a millisecond that Node's own way does not. */
export function yieldToEvents(): Promise<void> {
  const { setImmediate: later = setTimeout } = globalThis as { setImmediate?: (callback: () => void) => unknown };
  return new Promise((resolve) => later(resolve));
}

/** `work` may be paused, and is then begun again with the same item. */
export async function inSlices<T>(
  items: readonly T[],
  work: (item: T) => unknown,
  onProgress?: OnProgress,
): Promise<void> {
  let since = performance.now();
  for (let done = 0; done < items.length;) {
    const isDone = unlessPaused(() => [work(items[done] as T)]) !== undefined;
    if (isDone) done++;
    const took = performance.now() - since;
    if (isDone && took < SLICE_MS) continue;
    await (!isDone || (took > TURN_MS / 2 && requests.size > 0) ? giveWay() : yieldToEvents());
    onProgress?.(done, items.length);
    since = performance.now();
  }
}

/** One turn of some work. Undefined if it needs more. */
export function unlessPaused<T extends object>(work: () => T): T | undefined {
  try {
    return oneTurn(work);
  } catch (error) {
    if (error instanceof Paused) return undefined;
    throw error;
  }
}

/** Gives work as many turns as it needs. Of an async function, only the part before its first `await` can be paused. */
export async function inTurns<T>(work: () => T): Promise<Awaited<T>> {
  for (;;) {
    try {
      return await oneTurn(work);
    } catch (error) {
      if (!(error instanceof Paused)) throw error;
    }
    await giveWay();
  }
}

/** For the answer to a request. It may wait for events several times, and long work would take a turn at each. */
export async function withRightOfWay<T>(answer: () => Promise<T>): Promise<T> {
  const request = { until: performance.now() + RIGHT_OF_WAY_MS };
  requests.add(request);
  return answer().finally(() => requests.delete(request));
}

/**
 * Waits between two turns, until the messages that have come are read and the new requests answered. Those who wait do
 * so one after another. Else the timer of one would always be due after the turn of the other, and Node reads no input
 * while a timer is due.
 */
export function giveWay(): Promise<void> {
  return (lastToWait = lastToWait.then(async () => {
    // A message takes a few rounds of events to get from the pipe to its handler.
    for (let round = 0; round < 4; round++) await yieldToEvents();
    do await new Promise((resolve) => setTimeout(resolve, 1));
    while ([...requests].some(({ until }) => performance.now() < until));
  }));
}
