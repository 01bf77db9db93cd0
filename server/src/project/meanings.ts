// Results that outlast an edit which only moves text. The cache redoes a result whenever an input differs at all, and
// one letter typed at the top of a file gives everything below it another position.
import { rethrowPause } from "../base/pause";
import { Cache, type Table } from "./cache";
import type { CellKind } from "./cell";

/** Stands for an input. It gives the same answer for as long as that input differs only in its positions. */
type Meaning = () => unknown;

interface Result {
  /** Spares the cache a comparison of two results. */
  readonly id: symbol;
  readonly outcome: { readonly value: unknown } | { readonly error: unknown };
  /** What it read by meaning, with the answers at the time. */
  readonly inputs: readonly Input[];
}

type Input = readonly [Meaning, unknown];

/** Half-typed text goes back and forth between parsing and not, so the result before the last is kept too. */
type Slot = 0 | 1;

interface Choice {
  readonly slot: Slot;
  readonly result: Result;
}

const nothing = (): undefined => undefined;

/** By the cache's token for each result that is being computed by meaning. */
const inputsOf = new WeakMap<object, Input[]>();

/** See `Project.memoByMeaning`. */
export function memoByMeaning<T>(cache: Cache, table: Table, key: string, compute: () => T, kind: CellKind): T {
  // Once an ordinary input of a slot has changed, the cache computes it again, and so empties it.
  const keptIn = (slot: Slot): Result | undefined => cache.get(table, `${slot}\0${key}`, nothing, kind);
  const choose = (last: Choice | undefined): Choice => {
    const [recent, older]: [Slot, Slot] = last?.slot === 0 ? [0, 1] : [1, 0];
    for (const slot of [recent, older]) {
      const kept = table.has(`${slot}\0${key}`) ? keptIn(slot) : undefined;
      if (kept && "value" in kept.outcome && holds(kept)) return { slot, result: kept };
    }
    const slot = last && !keptIn(recent) ? recent : older;
    const fresh = cache.renew(table, `${slot}\0${key}`, () => run(cache, compute), kind);
    // The cache must ask again when one of them may have changed.
    holds(fresh);
    return { slot, result: fresh };
  };
  const { result } = cache.get(table, key, choose, kind);
  if ("error" in result.outcome) throw result.outcome.error;
  return result.outcome.value as T;
}

/** See `Project.readByMeaning`. */
export function readByMeaning<T>(cache: Cache, meaning: Meaning, read: () => T): T {
  const inputs = cache.computing && inputsOf.get(cache.computing);
  if (!inputs) return read();
  return cache.untracked(() => {
    inputs.push([meaning, answerOf(meaning)]);
    return read();
  });
}

function run(cache: Cache, compute: () => unknown): Result {
  const [token = {}, inputs]: [object | undefined, Input[]] = [cache.computing, []];
  inputsOf.set(token, inputs);
  try {
    return { id: Symbol(), outcome: { value: compute() }, inputs };
  } catch (error) {
    rethrowPause(error);
    return { id: Symbol(), outcome: { error }, inputs };
  } finally {
    inputsOf.delete(token);
  }
}

function holds({ inputs }: Result): boolean {
  return inputs.every(([meaning, answer]) => answerOf(meaning) === answer);
}

function answerOf(meaning: Meaning): unknown {
  try {
    return meaning();
  } catch (error) {
    rethrowPause(error);
    return error;
  }
}
