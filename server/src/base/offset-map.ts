import { indexAt } from "./lines";
import type { Range } from "./span";

interface Stretch extends Range {
  /** How far it has moved. */
  readonly distance: number;
}

/** Where the parts of a text lie after an edit. */
export class OffsetMap {
  private readonly stretches: Stretch[] = [];
  private readonly starts = new Map<number, number>();
  private readonly ends = new Map<number, number>();
  private sortedStarts?: readonly number[];

  /** For text that is the same, and starts at `to`. Such ranges must not overlap. */
  keep({ start, end }: Range, to: number): void {
    this.stretches.push({ start, end, distance: to - start });
    this.sortedStarts = undefined;
  }

  /** For a part that is still there, though what is inside it has changed. */
  keepEnds(before: Range, after: Range): void {
    this.starts.set(before.start, after.start);
    this.ends.set(before.end, after.end);
  }

  /** The same object if it has not moved. Undefined if an end of it lies in no part that is kept. */
  move<T extends Range>(range: T): T | undefined {
    const start = this.starts.get(range.start) ?? this.moved(range.start, range.start);
    const end = range.end === range.start ? start : (this.ends.get(range.end) ?? this.moved(range.end, range.end - 1));
    if (start === undefined || end === undefined) return undefined;
    return start === range.start && end === range.end ? range : { ...range, start, end };
  }

  /** The offset goes along with this character. */
  private moved(offset: number, character: number): number | undefined {
    this.sortedStarts ??= this.stretches.sort((a, b) => a.start - b.start).map(({ start }) => start);
    const stretch = this.stretches[indexAt(this.sortedStarts, character)];
    return stretch && stretch.start <= character && character < stretch.end ? offset + stretch.distance : undefined;
  }
}
