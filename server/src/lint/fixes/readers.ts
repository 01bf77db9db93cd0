// Finds the builds that read the edited files, and groups the fixes that can affect each other through them.
import { groupBy, uniqueBy } from "../../base/collections";
import { attempt, NotChecked } from "../../base/limits";
import { indexAt } from "../../base/lines";
import { BUILD_FINDERS } from "../../builds";
import { findBuilds, loadParsers } from "../../project/find-builds";
import type { Scope } from "../../project/scope";
import { linkedNamesOf, type Workspace } from "../../project/workspace";
import type { Fix } from "../../rules/rule";
import type { Output } from "./compare";
import { isGenerated } from "./editable";

type Outputs = ReadonlyMap<string, Output>;

/** Fixes that have to be tried together, and that no other fix can affect. */
export interface FixGroup {
  readonly fixes: readonly Fix[];
  readonly files: readonly string[];
  /** Set where they lie in one document of a file that is read only as plain manifests. */
  readonly part?: number;
  readonly before: Outputs;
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

/** For one state of the files. */
export class Readers {
  private readonly known = new Map<string, { all: Outputs; parts: Map<number | undefined, Output[]> } | NotChecked>();

  constructor(private readonly workspace: Workspace) {}

  /** By their ids, those of every build that reads one of these files under any name. */
  outputsOf(files: readonly string[], part?: number): Outputs | NotChecked {
    const key = files.join("\0");
    const known = this.known.get(key) ?? attempt(() => this.evaluate(files));
    this.known.set(key, known);
    if (known instanceof NotChecked) return known;
    return part === undefined ? known.all : byId(known.parts.get(part) ?? []);
  }

  private evaluate(files: readonly string[]): { all: Outputs; parts: Map<number | undefined, Output[]> } {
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
    const outputs = uniqueBy(readers, ({ build, root }) => `${root} ${build.id}`).flatMap(({ build, root }) =>
      build
        .evaluate({ edited: names })
        .objects.map((object) => ({ ...object, ...object.delivery(), id: `${root} ${object.id}` })),
    );
    return { all: byId(outputs), parts: groupBy(outputs, ({ document }) => document?.index) };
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
    const before = isWrittenByHand ? readers.outputsOf(files) : undefined;
    return !before || before instanceof NotChecked ? [] : [{ fixes: own, files, before }];
  });
  return mergeOverlapping(groups).flatMap((group) => byDocument(group, readers));
}

/** Groups that share an output become one. */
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
    const outputs = readers.outputsOf(files, part);
    return outputs instanceof NotChecked ? [] : [{ fixes: own, files, part, before: outputs }];
  });
}

function byId(outputs: readonly Output[]): Outputs {
  return new Map(outputs.map((output) => [output.id, output]));
}

export function filesOf({ changes }: Fix): string[] {
  return [...new Set(changes.map(({ file }) => file))].sort();
}
