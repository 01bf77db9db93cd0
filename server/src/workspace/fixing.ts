import type { Fix } from "../rules/rule";
import { indexAt } from "../values/lines";
import { applyChanges, type TextChange } from "../values/span";
import { Draft, type Rewrites } from "./draft";
import type { Finding } from "./finding";
import type { Report, Workspace } from "./workspace";

export interface Fixed {
  readonly count: number;
  readonly rewrites: Rewrites;
}

/** A repair can bring the next fault to light, but only fixes that undo each other need this many rounds. */
const MOST_ROUNDS = 50;

/**
 * Applies the fix that `choose` takes for each finding in these files, again and again until nothing changes. The
 * workspace is left as it was, and the caller writes the result.
 */
export function fixUntilSettled(
  workspace: Workspace,
  files: readonly string[],
  choose: (finding: Finding) => Fix | undefined,
): Fixed {
  const draft = new Draft(workspace);
  const broken = new Set<string>();
  const named = new Set(files);
  let count = 0;
  try {
    let report = workspace.check(files, named);
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const offered = files
        .flatMap((file) => report.files.get(file)?.findings ?? [])
        .flatMap((finding) => choose(finding) ?? []);
      const batch = new Batch(offered.filter(({ changes }) => !changes.some(({ file }) => broken.has(file))));
      if (batch.count === 0) break;

      const before = new Map([...batch.changes.keys()].map((file) => [file, workspace.textOf(file)]));
      for (const [file, text] of before) draft.write(file, applyChanges(text, batch.changes.get(file)?.changes ?? []));
      const next = workspace.check(files, named);
      const spoilt = [...before.keys()].filter((file) => skipsIn(next, file) > skipsIn(report, file));
      if (spoilt.length === 0) [report, count] = [next, count + batch.count];
      // Whatever the fixes meant, a file that no longer parses is worse than one with findings.
      for (const file of spoilt) broken.add(file);
      for (const [file, text] of spoilt.length > 0 ? before : []) draft.write(file, text);
    }
    return { count, rewrites: draft.rewrites() };
  } finally {
    draft.discard();
  }
}

export function firstSafeFix({ fixes }: Finding): Fix | undefined {
  return fixes.find(({ safe }) => safe);
}

function skipsIn(report: Report, file: string): number {
  return report.files.get(file)?.skipped.length ?? 0;
}

/** As many of the fixes as can be applied together. One that touches another waits for the next round. */
class Batch {
  /** For each file, in the order of the text. */
  readonly changes = new Map<string, { starts: number[]; changes: TextChange[] }>();
  count = 0;

  constructor(fixes: readonly Fix[]) {
    for (const { changes } of fixes) {
      if (changes.some((change) => this.touches(change))) continue;
      // Of two that start together the longer must come last, since `touches` looks only at that one.
      for (const change of changes.toSorted((a, b) => a.end - b.end)) this.add(change);
      this.count++;
    }
  }

  private touches({ file, start, end }: TextChange): boolean {
    const taken = this.changes.get(file);
    const before = taken?.changes[indexAt(taken.starts, end)];
    return before !== undefined && before.start <= end && before.end >= start;
  }

  private add(change: TextChange): void {
    const taken = this.changes.get(change.file) ?? { starts: [], changes: [] };
    const before = indexAt(taken.starts, change.start);
    const index = (taken.starts[before] ?? Infinity) <= change.start ? before + 1 : before;
    taken.starts.splice(index, 0, change.start);
    taken.changes.splice(index, 0, change);
    this.changes.set(change.file, taken);
  }
}
