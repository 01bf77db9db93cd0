// A rule only says that it is sure of a repair. The fix is safe once every build that reads the text has been
// evaluated before and after it. That is costly, so it happens when a fix is asked for, and never on a keystroke.
import { uniqueBy } from "../../base/collections";
import { NotChecked } from "../../base/limits";
import { indexAt } from "../../base/lines";
import type { TextChange } from "../../base/span";
import type { Workspace } from "../../project/workspace";
import type { Fix } from "../../rules/rule";
import type { Finding } from "../finding";
import { isOnlyRepaired } from "./compare";
import { withOverlay } from "../../project/overlay";
import { EditedText } from "./edited-text";
import { groupByReaders, Readers, type FixGroup } from "./readers";

/** How often builds are evaluated to single out the harmful fixes among those that they share. */
const MOST_ATTEMPTS = 32;

export interface VerifiedFix extends Fix {
  /** It is automatic, and every build that reads the text gives what it gave before, but for the repair. */
  readonly safe: boolean;
}

interface VerifiedFinding extends Finding {
  readonly fixes: readonly VerifiedFix[];
}

interface Verification {
  /** They are safe together. */
  readonly passed: Fix[];
  /** The attempts ran out before it was their turn. */
  readonly untried: Fix[];
}

/** The same findings, with each fix marked as safe or not. */
export function withVerifiedFixes(workspace: Workspace, findings: readonly Finding[]): VerifiedFinding[] {
  const safe = new Set<string>();
  const isAutomatic = (fix: Fix): boolean => fix.applicability === "automatic";
  const automatic = findings.flatMap(({ fixes }) => fixes.filter(isAutomatic));
  // The findings of one fault may share a fix.
  for (let left = uniqueBy(automatic, fixKey); left.length > 0;) {
    const batch = new Batch(left);
    for (const fix of verify(workspace, batch.fixes).passed) safe.add(fixKey(fix));
    left = batch.left;
  }
  return findings.map((finding) => ({
    ...finding,
    fixes: finding.fixes.map((fix) => ({ ...fix, safe: isAutomatic(fix) && safe.has(fixKey(fix)) })),
  }));
}

/** For fixes that do not touch each other. Groups that share no object are tried side by side. */
export function verify(workspace: Workspace, fixes: readonly Fix[]): Verification {
  const searches = groupByReaders(fixes, workspace).map((group) => new Bisection(group));
  for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    const open = searches.filter(({ pending }) => pending.length > 0);
    if (open.length > 0) tryNext(open, workspace);
  }
  return {
    passed: searches.flatMap(({ accepted }) => accepted),
    untried: searches.flatMap(({ pending }) => pending.flat()),
  };
}

function tryNext(searches: readonly Bisection[], workspace: Workspace): void {
  const changes = searches.flatMap(({ next }) => next.flatMap((fix) => fix.changes));
  const edit = new EditedText(changes, workspace);
  withOverlay(workspace, (overlay) => {
    for (const [file, text] of edit.results) overlay.write(file, text);
    const readers = new Readers(workspace);
    for (const search of searches) {
      const { files, part, before } = search.group;
      const after = readers.objectsOf(files, part);
      const { settings } = workspace.scopes.of(files[0] ?? "");
      search.record(
        !(after instanceof NotChecked) &&
          [...new Set([...before.keys(), ...after.keys()])].every((id) =>
            isOnlyRepaired(before.get(id), after.get(id), edit, settings),
          ),
      );
    }
  });
}

/** Tries all fixes of a group at once, and halves those that fail. */
class Bisection {
  readonly accepted: Fix[] = [];
  /** The last is tried next. */
  readonly pending: (readonly Fix[])[];

  constructor(readonly group: FixGroup) {
    this.pending = [group.fixes];
  }

  /** On top of those that have passed, since two fixes may each be safe only without the other. */
  get next(): Fix[] {
    return [...this.accepted, ...(this.pending.at(-1) ?? [])];
  }

  record(hasPassed: boolean): void {
    const tried = this.pending.pop() ?? [];
    const half = tried.length >> 1;
    if (hasPassed) for (const fix of tried) this.accepted.push(fix);
    else if (half > 0) this.pending.push(tried.slice(half), tried.slice(0, half));
  }
}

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

/** Equal for fixes that make the same changes. */
export function fixKey({ changes }: Fix): string {
  return JSON.stringify(changes.map(({ file, start, end, text }) => [file, start, end, text]));
}
