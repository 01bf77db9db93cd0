// Finds the builds that read the edited files, and groups the fixes that can affect each other through them.
import { getOrSet, groupBy, groupsOf, uniqueBy } from "../../base/collections";
import { attempt, NotChecked, orUndefined } from "../../base/limits";
import { indexAt } from "../../base/lines";
import { BUILD_FINDERS } from "../../builds";
import type { Build } from "../../builds/build";
import { findBuilds, loadParsers } from "../../project/find-builds";
import type { Scope } from "../../project/scope";
import { linkedNamesOf, type Workspace } from "../../project/workspace";
import type { Fix } from "../../rules/rule";
import { stateOf, type ObjectState } from "./compare";
import { isGenerated } from "./editable";

type ObjectsById = ReadonlyMap<string, ObjectState>;

/** The objects of every build that reads one of these files under any name. Undefined if a build is refused. */
type ObjectsOf = (files: readonly string[], part?: number) => ObjectsById | undefined;

/** Those of the builds that read some files which are evaluated at one time. */
export type Turn = (names: readonly string[], workspace: Workspace) => readonly Reader[];

export const ALL_AT_ONCE: Turn = readersOf;
const HEAVY_BUILDS_A_TURN = 4;

/** Fixes that have to be tried together, and that no other fix can affect. */
export interface FixGroup {
  readonly fixes: readonly Fix[];
  readonly files: readonly string[];
  /** The index of the one document that they lie in, if the file is read only as plain manifests. */
  readonly part?: number;
  readonly before: ObjectsById;
}

/** Loads the parsers that verifying the fixes in these files needs, beyond those of their check. */
export async function prepareReaders(files: readonly string[], workspace: Workspace): Promise<void> {
  await loadParsers(files, (file) => outermostScopeOf(file, workspace));
}

/** A folder with its own settings does not see the rest of the repository, which may read its files all the same. */
function outermostScopeOf(file: string, { scopes }: Workspace): Scope {
  const own = scopes.of(file);
  return own.root === own.top ? own : scopes.at(own.top);
}

/** Evaluates the builds for each set of files once. It must not be used after an edit. */
export function objectReader(workspace: Workspace, turn: Turn): ObjectsOf {
  const known = new Map<string, { all: ObjectsById; parts: Map<unknown, ObjectState[]> } | NotChecked>();
  const ofHeavy = new Map<string, ObjectState[]>();
  const statesOf = ({ build, root, id }: Reader, edited: readonly string[]): ObjectState[] => {
    const evaluate = (): ObjectState[] =>
      build.evaluate({ edited }).objects.map((object) => stateOf(object, `${root} ${object.id}`));
    return build.isHeavy ? getOrSet(ofHeavy, id, evaluate) : evaluate();
  };
  return (files, part) => {
    const objects = getOrSet(known, files.join("\0"), () =>
      attempt(() => {
        const edited = files.flatMap((file) => linkedNamesOf(file, workspace));
        const all = turn(edited, workspace).flatMap((reader) => statesOf(reader, edited));
        return { all: byId(all), parts: groupBy(all, ({ document }) => document?.index) };
      }),
    );
    if (objects instanceof NotChecked) return undefined;
    return part === undefined ? objects.all : byId(objects.parts.get(part) ?? []);
  };
}

interface Reader {
  readonly build: Build;
  readonly root: string;
  readonly id: string;
}

function readersOf(names: readonly string[], workspace: Workspace): Reader[] {
  const readers = names.flatMap((file) =>
    uniqueBy([workspace.scopes.of(file), outermostScopeOf(file, workspace)], ({ root }) => root).flatMap((scope) => {
      const { root } = scope;
      return readersIn(file, scope).map((build) => ({
        build,
        root,
        id: `${root} ${build.id}`,
      }));
    }),
  );
  return uniqueBy(readers, ({ id }) => id);
}

/** Every build of the scope that may read the file. Throws `NotChecked`. */
export function readersIn(file: string, scope: Scope): Build[] {
  const others = BUILD_FINDERS.flatMap((finder) => finder.otherReadersOf?.(file, scope) ?? []);
  return [...others, ...(findBuilds(file, scope)?.builds ?? [])];
}

/** Fixes that share files or builds. If many heavy builds read them, those take turns. */
export interface FixSet {
  readonly fixes: readonly Fix[];
  readonly turns: readonly Turn[];
}

/** Splits fixes into sets that share no file and no build, without evaluating any. */
export function byBuilds(fixes: readonly Fix[], workspace: Workspace): FixSet[] {
  const groups = groupsOf(fixes, (fix) => filesOf(fix).join("\0")).map((own) => {
    const files = filesOf(own[0]);
    return workspace.inStep(files, () => {
      const names = files.flatMap((file) => linkedNamesOf(file, workspace));
      const readers = orUndefined(() => readersOf(names, workspace)) ?? [];
      const heavy = readers.filter(({ build }) => build.isHeavy);
      return { own, names, heavy, keys: [...names, ...readers.map(({ id }) => id)] };
    });
  });
  return connected(groups, ({ keys }) => keys).map((set) => ({
    fixes: set.flatMap(({ own }) => own),
    turns: turnsFor(set),
  }));
}

/**
 * The first turn also has every other build, such as one that only the edit brings about. The later ones do not search
 * again, since after an edit that plans every root which may read the file.
 */
function turnsFor(groups: readonly { names: readonly string[]; heavy: readonly Reader[] }[]): Turn[] {
  const reads = groups.flatMap(({ names, heavy }) =>
    names.flatMap((name) => heavy.map((reader) => ({ name, reader }))),
  );
  const ids = [...new Set(reads.map(({ reader }) => reader.id))];
  const turnOf = new Map(ids.map((id, index) => [id, Math.floor(index / HEAVY_BUILDS_A_TURN)]));
  const first: Turn = (names, workspace) => readersOf(names, workspace).filter(({ id }) => !turnOf.get(id));
  const later = groupsOf(
    reads.filter(({ reader }) => turnOf.get(reader.id)),
    ({ reader }) => turnOf.get(reader.id),
  ).map((own): Turn => {
    const byName = groupBy(own, ({ name }) => name);
    return (names) =>
      uniqueBy(
        names.flatMap((name) => byName.get(name) ?? []).map(({ reader }) => reader),
        ({ id }) => id,
      );
  });
  return [first, ...later];
}

/** A fix is in no group if its file is generated, or if a build that reads it cannot be evaluated. */
export function groupByReaders(fixes: readonly Fix[], workspace: Workspace, turn: Turn): FixGroup[] {
  const objectsOf = objectReader(workspace, turn);
  const groups = [...groupBy(fixes, (fix) => filesOf(fix).join("\0"))].flatMap(([key, own]) => {
    const files = key.split("\0");
    const names = files.flatMap((file) => linkedNamesOf(file, workspace));
    const before = names.some((file) => isGenerated(file, workspace)) ? undefined : objectsOf(files);
    return before ? { fixes: own, files, before } : [];
  });
  return mergeOverlapping(groups)
    .flatMap((group) => byDocument(group, objectsOf))
    .filter(captureBefore);
}

/** An object works out its parts on request, and once an overlay is written it might do so from the edited files. */
function captureBefore({ before }: FixGroup): boolean {
  return !(attempt(() => before.forEach(({ content, document }) => document ?? content())) instanceof NotChecked);
}

/** Groups that share an object become one. */
function mergeOverlapping(groups: readonly FixGroup[]): FixGroup[] {
  return connected(groups, ({ before, files }) => [...before.keys(), ...files]).map((merged) => ({
    fixes: merged.flatMap(({ fixes }) => fixes),
    files: [...new Set(merged.flatMap(({ files }) => files))],
    before: new Map(merged.flatMap(({ before }) => [...before])),
  }));
}

/** Items that share a key end up together. */
function connected<Item>(items: readonly Item[], keysOf: (item: Item) => readonly string[]): Item[][] {
  const firstWith = new Map<string, number>();
  const leaders = items.map((_, index) => index);
  const leaderOf = (index: number): number => (leaders[index] === index ? index : leaderOf(leaders[index] ?? index));
  for (const [index, item] of items.entries())
    for (const key of keysOf(item)) leaders[leaderOf(index)] = leaderOf(getOrSet(firstWith, key, () => index));
  return groupsOf(items.entries(), ([index]) => leaderOf(index)).map((group) => group.map(([, item]) => item));
}

/** So that a file of a thousand manifests takes no more attempts than one of them does. */
function byDocument(group: FixGroup, objectsOf: ObjectsOf): FixGroup[] {
  const { fixes, files, before } = group;
  const documents = [...before.values()].flatMap(({ document }) => document ?? []);
  if (files.length > 1 || documents.length < before.size) return [group];
  const starts = uniqueBy(documents, ({ index }) => index).map(({ start }) => start);
  // A fix never reaches from one document into another.
  return [...groupBy(fixes, ({ changes }) => indexAt(starts, changes[0]?.start ?? 0))].flatMap(([part, own]) => {
    const objects = objectsOf(files, part);
    return objects ? { fixes: own, files, part, before: objects } : [];
  });
}

function byId(objects: readonly ObjectState[]): ObjectsById {
  return new Map(objects.map((object) => [object.id, object]));
}

export function filesOf({ changes }: Fix): string[] {
  return [...new Set(changes.map(({ file }) => file))].sort();
}
