// A rule only says that it is sure of a repair. The fix is safe once every build that reads the text has been
// evaluated before and after it. That is costly, so it happens when a fix is asked for, and never on a keystroke.
import { getOrSet, uniqueBy } from "../../base/collections";
import { orUndefined } from "../../base/limits";
import { indexAt } from "../../base/lines";
import type { Span } from "../../base/span";
import { withOverlay } from "../../project/overlay";
import type { Workspace } from "../../project/workspace";
import type { Fix } from "../../rules/rule";
import { isOnlyRepaired } from "./compare";
import { EditedText } from "./edited-text";
import { ALL_AT_ONCE, byBuilds, groupByReaders, objectReader, type FixGroup, type FixSet, type Turn } from "./readers";

/** How often builds are evaluated to single out the harmful fixes among those that they share. */
const MOST_ATTEMPTS = 32;
/** Small builds are tried together, since each attempt has the indexes of the scope checked again. */
const OBJECTS_AT_ONCE = 64;

export interface VerifiedFix extends Fix {
  /** It is automatic, and every build that reads the text gives what it gave before, but for the repair. */
  readonly safe: boolean;
}

interface Verification {
  /** They are safe together. */
  readonly passed: Fix[];
  /** The attempts ran out before it was their turn. */
  readonly untried: Fix[];
}

/** The search among a group's fixes. It tries them all at once, and halves those that fail. */
interface Bisection extends FixGroup {
  readonly accepted: Fix[];
  /** The last is tried next. */
  readonly pending: (readonly Fix[])[];
}

/** Those of the fixes that are automatic, and after which every build that reads the text gives what it gave before. */
export function safeAmong(workspace: Workspace, fixes: readonly Fix[]): Set<Fix> {
  const automatic = fixes.filter(({ applicability }) => applicability === "automatic");
  const sets = byBuilds(automatic, workspace);
  const safe = new Set<Fix>();
  for (let start = 0; start < sets.length; start += OBJECTS_AT_ONCE) {
    const some = sets.slice(start, start + OBJECTS_AT_ONCE);
    const passed = new Set<string>();
    // The findings of one fault may share a fix.
    let left = some.map(({ fixes, turns }) => ({ fixes: uniqueBy(fixes, fixKey), turns }));
    while (left.length > 0) {
      const splits = left.map(({ fixes, turns }) => ({ ...nextBatch(fixes), turns }));
      const batches = splits.map(({ batch, turns }) => ({ fixes: batch, turns }));
      for (const fix of verifySets(workspace, batches).passed) passed.add(fixKey(fix));
      left = splits.flatMap(({ rest, turns }) => (rest.length > 0 ? { fixes: rest, turns } : []));
    }
    for (const fix of some.flatMap(({ fixes }) => fixes)) if (passed.has(fixKey(fix))) safe.add(fix);
  }
  return safe;
}

/** For fixes that do not touch each other. */
export function verify(workspace: Workspace, fixes: readonly Fix[]): Verification {
  return verifySets(workspace, byBuilds(fixes, workspace));
}

/** The sets share no build, so it holds the objects of only a few builds at a time. */
function verifySets(workspace: Workspace, sets: readonly FixSet[]): Verification {
  const waiting = sets.filter(({ turns }) => turns.length === 1).reverse();
  const results = sets.filter(({ turns }) => turns.length > 1).map((set) => inTurns(set, workspace));
  while (waiting.length > 0) {
    const files: string[] = [];
    workspace.inStep(files, () => {
      const groups: FixGroup[][] = [];
      for (let objects = 0; objects < OBJECTS_AT_ONCE && waiting.length > 0;) {
        const next = groupByReaders(waiting.pop()?.fixes ?? [], workspace, ALL_AT_ONCE);
        objects += next.reduce((sum, { before }) => sum + before.size, 1);
        groups.push(next);
      }
      for (const file of new Set(groups.flat().flatMap((group) => group.files))) files.push(file);
      results.push(bisect(groups.flat(), workspace, ALL_AT_ONCE));
    });
  }
  return { passed: results.flatMap(({ passed }) => passed), untried: results.flatMap(({ untried }) => untried) };
}

/** Goes round until every turn has passed the same fixes, since one may be safe only along with another that a later turn drops. */
function inTurns({ fixes, turns }: FixSet, workspace: Workspace): Verification {
  let [passed, untried]: [Fix[], Fix[]] = [[...fixes], []];
  for (let index = 0, agreed = 0; agreed < turns.length && passed.length > 0; index++) {
    const turn = turns[index % turns.length] ?? ALL_AT_ONCE;
    const result = workspace.inStep([], () => bisect(groupByReaders(passed, workspace, turn), workspace, turn));
    agreed = result.passed.length === passed.length ? agreed + 1 : 1;
    [passed, untried] = [result.passed, [...untried, ...result.untried]];
  }
  return { passed, untried };
}

/** The groups share no object, and are tried side by side. */
function bisect(groups: readonly FixGroup[], workspace: Workspace, turn: Turn): Verification {
  const searches = groups.map((group): Bisection => ({ ...group, accepted: [], pending: [group.fixes] }));
  for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    const open = searches.filter(({ pending }) => pending.length > 0);
    if (open.length > 0) tryNext(open, workspace, turn);
  }
  return {
    passed: searches.flatMap(({ accepted }) => accepted),
    untried: searches.flatMap(({ pending }) => pending.flat()),
  };
}

function tryNext(searches: readonly Bisection[], workspace: Workspace, turn: Turn): void {
  // On top of those that have passed, since two fixes may each be safe only without the other.
  const fixes = searches.flatMap(({ accepted, pending }) => [...accepted, ...(pending.at(-1) ?? [])]);
  const edit = new EditedText(fixes, workspace);
  withOverlay(workspace, (overlay) => {
    for (const [file, text] of edit.results) overlay.write(file, text);
    const objectsOf = objectReader(workspace, turn);
    const isHarmless = ({ files, part, before }: FixGroup): boolean => {
      const after = objectsOf(files, part);
      if (!after) return false;
      const { settings } = workspace.scopes.of(files[0] ?? "");
      const ids = [...new Set([...before.keys(), ...after.keys()])];
      return ids.every((id) => isOnlyRepaired(before.get(id), after.get(id), edit, settings));
    };
    for (const search of searches) {
      const tried = search.pending.pop() ?? [];
      const half = tried.length >> 1;
      // An object is read on request, and may be refused only then.
      if (orUndefined(() => isHarmless(search))) for (const fix of tried) search.accepted.push(fix);
      else if (half > 0) search.pending.push(tried.slice(half), tried.slice(0, half));
    }
  });
}

/** As many of some fixes as can be applied together. One that touches another is left for a later batch. */
export function nextBatch(fixes: readonly Fix[]): { batch: Fix[]; rest: Fix[] } {
  const [batch, rest]: [Fix[], Fix[]] = [[], []];
  /** The ranges that the batch changes in each file, in the order of the text. */
  const taken = new Map<string, { starts: number[]; ends: number[] }>();
  const touches = ({ file, start, end }: Span): boolean => {
    const { starts = [], ends = [] } = taken.get(file) ?? {};
    const last = indexAt(starts, end);
    return (starts[last] ?? Infinity) <= end && (ends[last] ?? 0) >= start;
  };
  const take = ({ file, start, end }: Span): void => {
    const { starts, ends } = getOrSet(taken, file, () => ({ starts: [], ends: [] }));
    const last = indexAt(starts, start);
    const index = (starts[last] ?? Infinity) <= start ? last + 1 : last;
    starts.splice(index, 0, start);
    ends.splice(index, 0, end);
  };
  for (const fix of fixes) {
    const isFree = !fix.changes.some(touches);
    (isFree ? batch : rest).push(fix);
    // Of two that start together the longer must come last, since `touches` looks only at that one.
    if (isFree) fix.changes.toSorted((a, b) => a.end - b.end).forEach(take);
  }
  return { batch, rest };
}

/** Equal for fixes that make the same changes. */
export function fixKey({ changes }: Fix): string {
  return JSON.stringify(changes.map(({ file, start, end, text }) => [file, start, end, text]));
}
