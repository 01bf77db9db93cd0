// Decides which cached values to let go, so that a check of many builds needs the memory of only a few. A released cell
// keeps its place in the graph: what was computed from it stays valid, and it is computed again if it is asked for.
import { getOrSet } from "../base/collections";
import { RELEASED, type Cell } from "./cell";

/** How much is held before anything is let go, in characters. A small repository is read and parsed only once. */
export interface Allowance {
  /** The first texts that are read stay. */
  readonly firstTexts: number;
  /** So do the latest. */
  readonly latestTexts: number;
  /** What is made from this much text stays. Trees and values take some fifty times the size of their text. */
  readonly parsedTexts: number;
}

const ALLOWANCE: Allowance = { firstTexts: 48e6, latestTexts: 4e6, parsedTexts: 5e5 };
/** A check goes over all files a few times. A text that is needed more often than this stays. */
const MOST_READS = 16;
/** Each time that an object is given up and then needed again, it is held for this many times as long. */
const PATIENCE = 4;

/**
 * Long work goes in steps, such as one for each build. An object that a step makes from files is released once a step
 * has done without it, unless another object holds it. So a chart's templates go, and those of its library chart stay.
 */
export class Retention {
  private step = 0;
  private depth = 0;
  private hasParsed = false;
  /** The cells to look at after each step. */
  private readonly due = new Map<number, Cell[]>();
  /** Cells that the current step has computed. */
  private fresh: Cell[] = [];
  /** The latest texts, the oldest first, each with its size. */
  private readonly texts = new Map<Cell, number>();
  private readonly left: Record<keyof Allowance, number>;

  /** In a one-off run no file is checked twice, so even the small results about a step's files go with that step. */
  constructor(
    private readonly isOneOff = false,
    allowance = ALLOWANCE,
  ) {
    this.left = { ...allowance };
  }

  /** Objects go only between steps, since a computation may count on getting the same one twice. */
  inStep<T>(files: readonly string[], work: () => T): T {
    this.depth++;
    try {
      return work();
    } finally {
      if (--this.depth === 0) this.endStep(files);
    }
  }

  nextStep(done: string): void {
    if (this.depth === 1) this.endStep([done]);
  }

  /** An editor will ask again for whatever it asks for outside of a step. */
  used(cell: Cell): void {
    if (cell.usedInStep < this.step) cell.usedInStep = this.step;
    if (this.depth === 0 && !this.isOneOff && cell.kind === "object") this.keep(cell);
  }

  keep(cell: Cell): void {
    cell.usedInStep = Infinity;
  }

  /** For a cell that had no value before. */
  computed(cell: Cell): void {
    if (cell.kind === "content") this.addText(cell);
    else if (this.depth > 0 && (cell.kind === "object" || this.isOneOff)) this.fresh.push(cell);
  }

  /** For an object that has read something bulky. */
  holds(cell: Cell, input?: Cell): void {
    cell.isBulky = true;
    if (this.depth === 0) return;
    this.hasParsed = true;
    this.left.parsedTexts -= input?.size ?? 0;
  }

  private addText(cell: Cell): void {
    const { texts, left } = this;
    const { size } = cell;
    if (size === 0 || cell.lapses >= MOST_READS || (left.firstTexts -= size) >= 0) return;
    left.latestTexts -= size;
    for (const [oldest, oldSize] of texts) {
      // However large a text is, it stays until that much has been read after it.
      if (left.latestTexts + oldSize >= 0) break;
      left.latestTexts += oldSize;
      texts.delete(oldest);
      if (oldest.size === 0) continue;
      oldest.value = RELEASED;
      oldest.lapses++;
    }
    texts.set(cell, size);
  }

  /** A result is about one of the `subjects` if its key ends with that. */
  private endStep(subjects: readonly string[]): void {
    const mayRelease = this.left.parsedTexts < 0;
    // A cell is computed after its inputs, so this meets each after its readers.
    for (const cell of this.fresh.reverse()) {
      if (cell.isBulky && !mayRelease) continue;
      if (this.isOneOff && !cell.isRead && subjects.some((subject) => cell.key.endsWith(subject))) cell.remove();
      else if (cell.isBulky) this.schedule(cell);
    }
    this.fresh = [];
    // The files of a chart lead to one build, and those after the first must not count as doing without its library.
    if (!this.hasParsed) return;
    this.hasParsed = false;
    const due = this.due.get(this.step) ?? [];
    this.due.delete(this.step);
    for (const cell of due) {
      if (lastStepOf(cell) > this.step) this.schedule(cell);
      else this.giveUp(cell);
    }
    this.step++;
  }

  private schedule(cell: Cell): void {
    const step = Math.max(lastStepOf(cell), this.step);
    if (step < Infinity) getOrSet(this.due, step, () => []).push(cell);
  }

  /** Then its inputs have lost a holder. */
  private giveUp(first: Cell): void {
    const cells = [first];
    for (const cell of cells) {
      if (cell.kind !== "object" || !cell.isBulky || !cell.hasValue) continue;
      if (lastStepOf(cell) > this.step || isHeld(cell)) continue;
      release(cell);
      for (const input of cell.inputs) cells.push(input);
    }
  }
}

/** The step after which it goes, if it is not used until then. */
function lastStepOf({ usedInStep, lapses }: Cell): number {
  return usedInStep + PATIENCE ** lapses;
}

/** Releasing it would free nothing, and a second copy could be taken for another thing. */
function isHeld({ readers }: Cell): boolean {
  for (const reader of readers) if (reader.kind === "object" && reader.hasValue) return true;
  return false;
}

function release(cell: Cell): void {
  cell.value = RELEASED;
  cell.compute = undefined;
  cell.lapses++;
}
