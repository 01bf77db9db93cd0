import { getOrSet } from "../base/collections";
import { isDeepEqual } from "../base/equal";
import { once } from "../base/memoize";
import { Paused, rethrowPause } from "../base/pause";
import { Cell, Failure, NOT_COMPUTED, RELEASED, type CellKind } from "./cell";
import { Retention } from "./retention";

/** The results of one sort, such as the texts of files, by their keys. */
export type Table = Map<string, Cell>;

/** A result that no other needs is dropped when nobody has asked for it during this many changes. */
const LIFETIME = 1000;

/**
 * Results that know what they were computed from. A change only marks the results that depend on it as maybe stale.
 * The next request checks those that it needs, and computes again only where an input has come out different.
 */
export class Cache {
  private readonly tables = new Map<string, Table>();
  private readonly expired = new Set<Cell>();
  private revision = 0;
  /** Changes with no request between them make one revision. */
  private isRevisionUsed = false;
  private changes = 0;
  private reader?: Cell;
  /** The files whose content was released, and was another when it was read again. */
  readonly unsteady = new Set<string>();

  constructor(private readonly retention = new Retention()) {}

  table(name: string): Table {
    return getOrSet(this.tables, name, () => new Map());
  }

  get<T>(
    table: Table,
    key: string,
    compute: (previous: T | undefined, key: string) => T,
    kind: CellKind = "object",
  ): T {
    const cell = this.upToDate(table, key, compute as Cell["compute"], kind);
    if (cell.value === RELEASED) this.restore(cell);
    const { value } = cell;
    if (value === NOT_COMPUTED) throw new Error(`${key} depends on itself`);
    if (value instanceof Failure) throw value.error;
    return value as T;
  }

  /** Like `get`, but gives a number that changes whenever the content does, and so need not read released content again. */
  versionOf(table: Table, key: string, load: Cell["compute"]): number {
    return this.upToDate(table, key, load, "content").changedAt;
  }

  /**
   * Puts off a part of the result that is being computed. Whoever asks for that part first, what `work` reads counts
   * as read by that result, and so every later user of the part follows a change.
   */
  lazy<T>(work: () => T): () => T {
    const owner = this.reader;
    if (owner?.kind === "object") this.retention.holds(owner);
    return once(() => {
      const outer = this.reader;
      this.reader = owner;
      try {
        return work();
      } finally {
        this.reader = outer;
        // Otherwise an input that is first computed now would seem to have changed since.
        if (owner && !owner.mayBeStale) this.markVerified(owner);
      }
    });
  }

  /** For content that is being read: a number that changes whenever the file on the disk does. */
  readonly noteStamp = (stamp: number): void => {
    if (this.reader?.kind === "content") this.reader.stamp = stamp;
  };

  /** Computes a result again, whether or not an input has changed. */
  renew<T>(table: Table, key: string, compute: () => T, kind: CellKind): T {
    const cell = table.get(key);
    if (cell) [cell.value, cell.mayBeStale] = [NOT_COMPUTED, true];
    return this.get(table, key, compute, kind);
  }

  /** Stands for the result that is being computed. */
  get computing(): object | undefined {
    return this.reader;
  }

  /** What `work` reads is no input of the result that is being computed. That result may still hold on to it. */
  untracked<T>(work: () => T): T {
    const outer = this.reader;
    if (outer?.kind === "object") this.retention.holds(outer);
    this.reader = undefined;
    try {
      return work();
    } finally {
      this.reader = outer;
    }
  }

  /** One step of long work, which deals with these files. Its trees are let go once the next steps do without them. */
  inStep<T>(files: readonly string[], work: () => T): T {
    return this.retention.inStep(files, work);
  }

  /** Splits the current step in two, between computations. The first half has dealt with the build of this id. */
  nextStep(done: string): void {
    this.retention.nextStep(done);
  }

  /** The result is never let go to save memory. */
  keep(table: Table, key: string): void {
    const cell = table.get(key);
    if (cell) this.retention.keep(cell);
  }

  /** Marks results that came from outside the cache as out of date. */
  expire(table: Table, keys: Iterable<string>): void {
    if (this.isRevisionUsed && ++this.revision % LIFETIME === 0) this.sweep();
    this.isRevisionUsed = false;
    const cells = [...keys].flatMap((key) => table.get(key) ?? []);
    for (const cell of cells) this.expired.add(cell);
    markStale(cells);
  }

  /** How often a result from outside has come out different. Those that are out of date are fetched again to see. */
  countChanges(): number {
    for (const cell of this.expired) this.refresh(cell);
    return this.changes;
  }

  /** Every result, released or not. */
  cells(): Cell[] {
    return [...this.tables.values()].flatMap((table) => [...table.values()]);
  }

  private upToDate(table: Table, key: string, compute: Cell["compute"], kind: CellKind): Cell {
    const { reader, retention } = this;
    let cell = table.get(key);
    if (!cell) table.set(key, (cell = new Cell(table, key, kind, compute)));
    cell.compute = compute;
    cell.askedAt = this.revision;
    this.isRevisionUsed = true;
    retention.used(cell);
    this.refresh(cell);
    if (reader?.addInput(cell) && reader.kind === "object" && cell.isBulky) retention.holds(reader, cell);
    return cell;
  }

  /** It goes round again only if a file has turned out to be unsteady meanwhile. */
  private refresh(cell: Cell): void {
    while (cell.mayBeStale) {
      const since = cell.verifiedAt;
      cell.mayBeStale = false;
      this.markVerified(cell);
      try {
        const isDue = cell.value === NOT_COMPUTED || cell.isUnfinished || this.expired.has(cell);
        if (isDue || this.hasChangedInput(cell, since)) this.run(cell);
      } catch (pause) {
        [cell.mayBeStale, cell.verifiedAt] = [true, since];
        throw pause;
      }
    }
  }

  private markVerified(cell: Cell): void {
    cell.verifiedAt = this.revision;
    this.isRevisionUsed = true;
  }

  private hasChangedInput(cell: Cell, since: number): boolean {
    for (const input of cell.inputs) {
      this.refresh(input);
      if (input.changedAt > since) return true;
    }
    return false;
  }

  private run(cell: Cell): void {
    const wasExpired = this.expired.delete(cell);
    cell.clearInputs();
    cell.isUnfinished = true;
    // A released object has changed, and need not be computed to tell.
    const isEqual = cell.compute !== undefined && this.comesOutEqual(cell);
    cell.isUnfinished = false;
    if (isEqual) return;
    cell.changedAt = this.revision;
    if (wasExpired) this.changes++;
  }

  /** Its inputs stay, since its readers may depend on some that only its lazy parts have read. */
  private restore(cell: Cell): void {
    // With no stamp it comes from no disk, and every change to it is announced.
    const isSteady = cell.stamp === undefined;
    const isEqual = this.comesOutEqual(cell);
    this.markVerified(cell);
    if (isEqual || isSteady) return;
    cell.changedAt = ++this.revision;
    this.changes++;
    this.unsteady.add(cell.key);
    markStale([...cell.readers]);
  }

  /** Computes its value. An object never counts as equal. */
  private comesOutEqual(cell: Cell): boolean {
    const [outer, previous, hadValue] = [this.reader, cell.value, cell.hasValue];
    const { stamp } = cell;
    let value: unknown;
    cell.stamp = undefined;
    this.reader = cell;
    if (!hadValue) cell.value = NOT_COMPUTED;
    try {
      value = cell.compute?.(hadValue && !(previous instanceof Failure) ? previous : undefined, cell.key);
    } catch (error) {
      if (error instanceof Paused) [cell.value, cell.stamp] = [previous, stamp];
      rethrowPause(error);
      value = new Failure(error);
    } finally {
      this.reader = outer;
    }
    const isEqual =
      cell.kind !== "object" &&
      (previous === RELEASED ? stamp !== undefined && stamp === cell.stamp : isDeepEqual(previous, value));
    // Content may have been released by what its own computation read.
    const isMissing = !cell.hasValue;
    cell.value = isEqual && hadValue ? previous : value;
    if (isMissing) this.retention.computed(cell);
    return isEqual;
  }

  /** Drops unused results. They pile up, since typing a path asks about each prefix of it, and files come and go. */
  private sweep(): void {
    const candidates = this.cells();
    for (const cell of candidates) {
      if (cell.isRead || cell.askedAt >= this.revision - LIFETIME || cell.value === NOT_COMPUTED) continue;
      this.expired.delete(cell);
      for (const input of cell.inputs) candidates.push(input);
      cell.remove();
    }
  }
}

/** These cells, and all that depend on them. */
function markStale(cells: Cell[]): void {
  for (const cell of cells) {
    if (!cell.mayBeStale) for (const reader of cell.readers) cells.push(reader);
    cell.mayBeStale = true;
  }
}
