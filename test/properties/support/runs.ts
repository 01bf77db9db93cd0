// Each property runs one round from a fixed seed. MINUTES gives it further rounds for that long, and SEED other inputs.
import { Script } from "node:vm";
import fc from "fast-check";

export const SEED = Number(process.env.SEED ?? 1);
const MINUTES = Number(process.env.MINUTES ?? 0);

export const IS_LONG = MINUTES > 0;

/** For a test that loops over `rounds`. */
export const PATIENCE = { timeout: (MINUTES + 10) * 60_000 };

/** No input here takes a hundredth of this. It is no measure of speed: it lets a hang name its input. */
const HANG_MS = 60_000;
const CALL = new Script("globalThis.watchedWork()");

export class Dice {
  private readonly numbers: Iterator<number>;

  constructor(readonly seed: number) {
    [this.numbers] = fc.sample(fc.infiniteStream(fc.noBias(fc.nat()), { noHistory: true }), { seed, numRuns: 1 });
  }

  below(limit: number): number {
    return this.numbers.next().value % limit;
  }

  oneIn(count: number): boolean {
    return this.below(count) === 0;
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length)];
  }
}

/** Round n of a long run is the first round of the seed n further on, so a fault can be had again quickly. */
export async function* rounds(): AsyncGenerator<Dice> {
  const end = Date.now() + MINUTES * 60_000;
  let seed = SEED;
  do {
    yield new Dice(seed++);
    // Lets the test runner hear from its worker.
    await new Promise(setImmediate);
  } while (Date.now() < end);
}

/** Throws if `work` never ends, which a test's own timeout cannot do to synchronous code. */
export function watched<T>(work: () => T): T {
  Object.assign(globalThis, { watchedWork: work });
  return CALL.runInThisContext({ timeout: HANG_MS, displayErrors: false });
}

/** A run goes on past a fault, and shows the shortest inputs for each kind. */
export class Faults {
  private readonly shortest = new Map<string, string[]>();

  note(fault: string, input: string): void {
    // The text in quotes and the numbers in a message vary with the input.
    const kind = fault.split("\n")[0].replace(/(["'`]).*?\1|\d+/g, "_");
    const reports = [...(this.shortest.get(kind) ?? []), `${fault}\n${input}`];
    this.shortest.set(kind, reports.sort((a, b) => a.length - b.length).slice(0, 4));
  }

  assertNone(): void {
    if (this.shortest.size > 0) throw new Error(`\n${[...this.shortest.values()].flat().join("\n\n========\n")}`);
  }
}

export function describeError(error: unknown): string {
  return error instanceof Error ? (error.stack ?? error.message).split("\n").slice(0, 5).join("\n") : String(error);
}

/** As short a text as can be had by cutting, that still `fails`. */
export function shrink(text: string, fails: (text: string) => boolean): string {
  let least = text;
  for (let size = Math.ceil(text.length / 2); size > 0; size = size > 8 ? size >> 1 : size - 1) {
    for (let at = 0; at < least.length;) {
      const shorter = least.slice(0, at) + least.slice(at + size);
      if (fails(shorter)) least = shorter;
      else at += size > 8 ? size : 1;
    }
  }
  return least;
}
