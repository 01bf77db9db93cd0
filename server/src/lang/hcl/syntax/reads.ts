// Notes which parts of syntax trees some work reads, so that its result can outlast an edit to any other part.
import { getOrSet } from "../../../base/collections";
import { indexAt } from "../../../base/lines";
import { memoizeByIdentity } from "../../../base/memoize";
import type { Block } from "./ast";

/** Of an attribute: its expression, less the spaces and comments between the parts. */
export const VALUE = Symbol("value");
/** Of a block: which items it has, and in what order. */
export const ITEMS = Symbol("items");
/** Of any node: its text, character for character. */
export const TEXT = Symbol("text");

/** What is read of a node or a module. A string is a name that was looked up in it, found or not. */
export type Aspect = typeof VALUE | typeof ITEMS | typeof TEXT | string;

/** Picks blocks by their own text alone. It is kept and asked again after an edit, so it must hold on to nothing large. */
export type BlockTest = (block: Block) => boolean;

/** A search among the top-level blocks of one type. */
export interface Search {
  readonly type: string;
  readonly isWanted: BlockTest;
}

let current: Reads | undefined;

/** Hundreds of roots read the same parts of a module, so each part is given a number, and they keep only those. */
const numbersOf = memoizeByIdentity<object, Map<Aspect, number>>(() => new Map());
let parts = 0;

export function partOf(subject: object, aspect: Aspect): number {
  return getOrSet(numbersOf(subject), aspect, () => parts++);
}

export class Reads {
  private readonly noted = new Set<number>();
  private sorted: readonly number[] = [];
  private readonly searches = new Map<object, Search[]>();

  /** Notes all that `work` reads. */
  during<T>(work: () => T): T {
    try {
      return notingIn(this, work);
    } finally {
      this.sorted = [...this.sorted, ...this.noted].sort((a, b) => a - b);
      this.noted.clear();
    }
  }

  add(part: number): void {
    this.noted.add(part);
  }

  has(part: number): boolean {
    return this.sorted[indexAt(this.sorted, part)] === part;
  }

  searchesIn(module: object): Search[] {
    return getOrSet(this.searches, module, () => []);
  }
}

export function noteRead(subject: object, aspect: Aspect): void {
  current?.add(partOf(subject, aspect));
}

export function noteSearch(module: object, search: Search): void {
  const searches = current?.searchesIn(module);
  if (!searches?.some(({ type, isWanted }) => type === search.type && isWanted === search.isWanted))
    searches?.push(search);
}

/** For work whose result is followed in another way. */
export function unnoted<T>(work: () => T): T {
  return notingIn(undefined, work);
}

function notingIn<T>(reads: Reads | undefined, work: () => T): T {
  const outer = current;
  current = reads;
  try {
    return work();
  } finally {
    current = outer;
  }
}
