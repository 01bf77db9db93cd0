import { indexAt } from "../../base/lines";
import type { TextChange } from "../../base/span";
import type { Fix } from "../../rules/rule";

/** As many of some fixes as can be applied together. One that touches another is left for a later batch. */
export class Batch {
  readonly fixes: Fix[] = [];
  readonly left: Fix[] = [];
  /** For each file, in the order of the text. */
  private readonly taken = new Map<string, { starts: number[]; changes: TextChange[] }>();

  constructor(fixes: readonly Fix[]) {
    for (const fix of fixes) {
      if (fix.changes.some((change) => this.touches(change))) this.left.push(fix);
      else {
        // Of two that start together the longer must come last, since `touches` looks only at that one.
        for (const change of fix.changes.toSorted((a, b) => a.end - b.end)) this.add(change);
        this.fixes.push(fix);
      }
    }
  }

  private touches({ file, start, end }: TextChange): boolean {
    const taken = this.taken.get(file);
    const before = taken?.changes[indexAt(taken.starts, end)];
    return before !== undefined && before.start <= end && before.end >= start;
  }

  private add(change: TextChange): void {
    const taken = this.taken.get(change.file) ?? { starts: [], changes: [] };
    const before = indexAt(taken.starts, change.start);
    const index = (taken.starts[before] ?? Infinity) <= change.start ? before + 1 : before;
    taken.starts.splice(index, 0, change.start);
    taken.changes.splice(index, 0, change);
    this.taken.set(change.file, taken);
  }
}

export function filesOf({ changes }: Fix): string[] {
  return [...new Set(changes.map(({ file }) => file))].sort();
}

/** Equal for fixes that make the same changes. */
export function fixKey({ changes }: Fix): string {
  return JSON.stringify(changes.map(({ file, start, end, text }) => [file, start, end, text]));
}
