// Finds the builds that read the edited files, and groups the fixes that can affect each other through them.
import { groupBy, uniqueBy } from "../../base/collections";
import { attempt, NotChecked } from "../../base/limits";
import { indexAt } from "../../base/lines";
import { BUILD_FINDERS } from "../../builds";
import { findBuilds, loadParsers } from "../../project/find-builds";
import type { Scope } from "../../project/scope";
import { linkedNamesOf, type Workspace } from "../../project/workspace";
import type { Fix } from "../../rules/rule";
import { stateOf, type ObjectState } from "./compare";
import { isGenerated } from "./editable";

type ObjectsById = ReadonlyMap<string, ObjectState>;

interface ReadObjects {
  readonly all: ObjectsById;
  /** By the index of the document that they are made from. */
  readonly parts: ReadonlyMap<number | undefined, ObjectState[]>;
}

/** Fixes that have to be tried together, and that no other fix can affect. */
export interface FixGroup {
  readonly fixes: readonly Fix[];
  readonly files: readonly string[];
  /** Set where they lie in one document of a file that is read only as plain manifests. */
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

/** Evaluates the builds that read some files, once. It must not be used after an edit. */
export class Readers {
  private readonly known = new Map<string, ReadObjects | NotChecked>();

  constructor(private readonly workspace: Workspace) {}

  /** The objects of every build that reads one of these files under any name. */
  objectsOf(files: readonly string[], part?: number): ObjectsById | NotChecked {
    const key = files.join("\0");
    const known = this.known.get(key) ?? attempt(() => this.evaluate(files));
    this.known.set(key, known);
    if (known instanceof NotChecked) return known;
    return part === undefined ? known.all : byId(known.parts.get(part) ?? []);
  }

  private evaluate(files: readonly string[]): ReadObjects {
    const { workspace } = this;
    const names = files.flatMap((file) => linkedNamesOf(file, workspace));
    const uses = names.flatMap((file) => {
      const scopes = [workspace.scopes.of(file), outermostScopeOf(file, workspace)];
      return uniqueBy(scopes, ({ root }) => root).map((scope) => ({ file, scope }));
    });
    const readers = uses.flatMap(({ file, scope }) => {
      const others = BUILD_FINDERS.flatMap((finder) => finder.otherReadersOf?.(file, scope) ?? []);
      return [...others, ...(findBuilds(file, scope)?.builds ?? [])].map((build) => ({ build, root: scope.root }));
    });
    const objects = uniqueBy(readers, ({ build, root }) => `${root} ${build.id}`).flatMap(({ build, root }) =>
      build.evaluate({ edited: names }).objects.map((object) => stateOf(object, `${root} ${object.id}`)),
    );
    return { all: byId(objects), parts: groupBy(objects, ({ document }) => document?.index) };
  }
}

/** A fix is in no group if its file is generated, or if a build that reads it cannot be evaluated. */
export function groupByReaders(fixes: readonly Fix[], workspace: Workspace): FixGroup[] {
  const readers = new Readers(workspace);
  const groups = [...groupBy(fixes, (fix) => filesOf(fix).join("\0"))].flatMap(([key, own]) => {
    const files = key.split("\0");
    const isWrittenByHand = !files
      .flatMap((file) => linkedNamesOf(file, workspace))
      .some((file) => isGenerated(file, workspace));
    const before = isWrittenByHand ? readers.objectsOf(files) : undefined;
    return !before || before instanceof NotChecked ? [] : [{ fixes: own, files, before }];
  });
  return mergeOverlapping(groups)
    .flatMap((group) => byDocument(group, readers))
    .filter(captureBefore);
}

/** An object works out its parts on request, and once an overlay is written it might do so from the edited files. */
function captureBefore({ before }: FixGroup): boolean {
  return !(attempt(() => before.forEach(({ content }) => content())) instanceof NotChecked);
}

/** Groups that share an object become one. */
function mergeOverlapping(groups: readonly FixGroup[]): FixGroup[] {
  const firstWith = new Map<string, number>();
  const leaders = groups.map((_, index) => index);
  const leaderOf = (index: number): number => (leaders[index] === index ? index : leaderOf(leaders[index] ?? index));
  for (const [index, { before, files }] of groups.entries()) {
    for (const id of [...before.keys(), ...files]) {
      const first = firstWith.get(id) ?? index;
      firstWith.set(id, first);
      leaders[leaderOf(index)] = leaderOf(first);
    }
  }
  return [...groupBy(groups.entries(), ([index]) => leaderOf(index)).values()].map((merged) => ({
    fixes: merged.flatMap(([, { fixes }]) => fixes),
    files: [...new Set(merged.flatMap(([, { files }]) => files))],
    before: new Map(merged.flatMap(([, { before }]) => [...before])),
  }));
}

/** So that a file of a thousand manifests takes no more attempts than one of them does. */
function byDocument(group: FixGroup, readers: Readers): FixGroup[] {
  const { fixes, files, before } = group;
  const documents = [...before.values()].flatMap(({ document }) => document ?? []);
  if (files.length > 1 || documents.length < before.size) return [group];
  const starts = uniqueBy(documents, ({ index }) => index).map(({ start }) => start);
  // A fix never reaches from one document into another.
  return [...groupBy(fixes, ({ changes }) => indexAt(starts, changes[0]?.start ?? 0))].flatMap(([part, own]) => {
    const objects = readers.objectsOf(files, part);
    return objects instanceof NotChecked ? [] : [{ fixes: own, files, part, before: objects }];
  });
}

function byId(objects: readonly ObjectState[]): ObjectsById {
  return new Map(objects.map((object) => [object.id, object]));
}

export function filesOf({ changes }: Fix): string[] {
  return [...new Set(changes.map(({ file }) => file))].sort();
}
