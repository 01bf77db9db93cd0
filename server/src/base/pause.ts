// Lets long synchronous work give way to an editor's requests. The work is cut off by an exception, and begun again
// later. That loses little, since all that it has parsed and rendered is kept.

/** How long work runs before it is cut off. */
export const TURN_MS = 25;
/** After this many, turns get twice as long. So work ends even if a cache is too small to keep its gains. */
const LONG_STREAK = 200;

/** Whoever catches every error must throw this one on. */
export class Paused extends Error {}

interface Turn {
  readonly start: number;
  /** When it came to the first thing that was not kept from an earlier turn. */
  resumed?: number;
}

/** Absent where nobody waits for an answer, as on the command line. */
let clock: (() => number) | undefined;
let turn: Turn | undefined;
/** How many turns in a row have been cut off. */
let streak = 0;

export function allowPauses(now: (() => number) | undefined): void {
  clock = now;
}

/** Runs one turn of some work. Throws `Paused` if that is not enough. */
export function oneTurn<T>(work: () => T): T {
  if (!clock || turn) return work();
  turn = { start: clock() };
  streak++;
  try {
    const result = work();
    streak = 0;
    return result;
  } finally {
    turn = undefined;
  }
}

/** To be called before a piece of work whose result will be kept. The first piece of a turn is always done. */
export function mayPause(): void {
  if (!clock || !turn) return;
  const now = clock();
  turn.resumed ??= now;
  // A turn gains at least the time that it took to get back to where it was, so pauses at most double the work.
  const length = Math.max(TURN_MS * 2 ** Math.floor(streak / LONG_STREAK), 2 * (turn.resumed - turn.start));
  if (now - turn.start > length) throw new Paused();
}

export function rethrowPause(error: unknown): void {
  if (error instanceof Paused) throw error;
}
