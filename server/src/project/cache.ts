import { isDeepEqual } from "../base/equal";
import { once } from "../base/memoize";

class Cell {
  outcome?: { readonly value: unknown } | { readonly error: unknown };
  /** The cells that the last computation read, in order. */
  readonly inputs = new Set<Cell>();
  readonly readers = new Set<Cell>();
  /** Something that it depends on, at any remove, has expired since it was last verified. */
  mayBeStale = true;
  changedAt = 0;
  verifiedAt = 0;
  askedAt = 0;

  constructor(
    readonly key: string,
    public compute: (previous: unknown) => unknown,
    readonly comparable: boolean,
  ) {}
}

/** A result that no other needs is dropped when nobody has asked for it during this many changes. */
const LIFETIME = 1000;

/**
 * Results that know what they were computed from. A change only marks the results that depend on it as maybe stale.
 * The next request checks those that it needs, and computes again only where an input has come out different.
 * A `comparable` result that comes out equal counts as unchanged, so nothing that depends on it is computed again.
 */
export class Cache {
  private readonly cells = new Map<string, Cell>();
  private readonly expired = new Set<Cell>();
  private revision = 0;
  private changes = 0;
  private reader?: Cell;

  get<T>(key: string, compute: (previous: T | undefined) => T, comparable = false): T {
    const untyped = compute as Cell["compute"];
    let cell = this.cells.get(key);
    if (!cell) this.cells.set(key, (cell = new Cell(key, untyped, comparable)));
    cell.compute = untyped;
    cell.askedAt = this.revision;
    this.refresh(cell);
    if (this.reader) {
      this.reader.inputs.add(cell);
      cell.readers.add(this.reader);
    }
    if (!cell.outcome) throw new Error(`${key} depends on itself`);
    if ("error" in cell.outcome) throw cell.outcome.error;
    return cell.outcome.value as T;
  }

  /**
   * Puts off a part of the result that is being computed. Whoever asks for that part first, what `work` reads counts
   * as read by that result, and so every later user of the part follows a change.
   */
  lazy<T>(work: () => T): () => T {
    const owner = this.reader;
    return once(() => {
      const outer = this.reader;
      this.reader = owner;
      try {
        return work();
      } finally {
        this.reader = outer;
        // Otherwise an input that is first computed now would seem to have changed since.
        if (owner && !owner.mayBeStale) owner.verifiedAt = this.revision;
      }
    });
  }

  /** Marks results that came from outside the cache as out of date. */
  expire(keys: Iterable<string>): void {
    if (++this.revision % LIFETIME === 0) this.sweep();
    const cells = [...keys].flatMap((key) => this.cells.get(key) ?? []);
    for (const cell of cells) this.expired.add(cell);
    for (const cell of cells) {
      if (!cell.mayBeStale) for (const reader of cell.readers) cells.push(reader);
      cell.mayBeStale = true;
    }
  }

  /** How often a result from outside has come out different. Those that are out of date are fetched again to see. */
  countChanges(): number {
    for (const cell of this.expired) this.refresh(cell);
    return this.changes;
  }

  has(key: string): boolean {
    return this.cells.has(key);
  }

  keys(): Iterable<string> {
    return this.cells.keys();
  }

  private refresh(cell: Cell): void {
    if (!cell.mayBeStale) return;
    const since = cell.verifiedAt;
    cell.mayBeStale = false;
    cell.verifiedAt = this.revision;
    if (!cell.outcome || this.expired.has(cell) || this.hasChangedInput(cell, since)) this.run(cell);
  }

  private hasChangedInput(cell: Cell, since: number): boolean {
    for (const input of cell.inputs) {
      this.refresh(input);
      if (input.changedAt > since) return true;
    }
    return false;
  }

  private run(cell: Cell): void {
    const [outer, previous] = [this.reader, cell.outcome];
    const wasExpired = this.expired.delete(cell);
    this.reader = cell;
    for (const input of cell.inputs) input.readers.delete(cell);
    cell.inputs.clear();
    try {
      cell.outcome = { value: cell.compute(previous && "value" in previous ? previous.value : undefined) };
    } catch (error) {
      cell.outcome = { error };
    }
    this.reader = outer;
    if (cell.comparable && previous && isDeepEqual(previous, cell.outcome)) cell.outcome = previous;
    else {
      cell.changedAt = this.revision;
      if (wasExpired) this.changes++;
    }
  }

  /** Drops unused results. They pile up, since typing a path asks about each prefix of it, and files come and go. */
  private sweep(): void {
    const candidates = [...this.cells.values()];
    for (const cell of candidates) {
      if (cell.readers.size > 0 || cell.askedAt >= this.revision - LIFETIME || !this.cells.delete(cell.key)) continue;
      this.expired.delete(cell);
      for (const input of cell.inputs) {
        input.readers.delete(cell);
        candidates.push(input);
      }
    }
  }
}
