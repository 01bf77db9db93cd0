// The lists that a file takes part in, and the entries at a point of it.
import { contains, type Span } from "../base/span";
import { ROLES, type Entry } from "../model/lists/entry";
import type { ListSite } from "../model/lists/list-site";
import { taintsOf, type Taint } from "../model/pools/pool";
import { isListSite } from "../model/site";
import type { Workspace } from "../project/workspace";

/** An entry, in one of the lists that it reaches. */
export interface Listed {
  readonly entry: Entry;
  readonly list: ListSite;
}

/** Those about nodes. The file must be prepared. */
export function listsAround(workspace: Workspace, file: string): ListSite[] {
  const lists = workspace.inspectAround(file).sites.filter(isListSite);
  return lists.filter(({ dialect }) => !dialect.isOfDevices);
}

export function entriesIn(lists: readonly ListSite[]): Listed[] {
  return lists.flatMap((list) => list.entries.map((entry) => ({ entry, list })));
}

/**
 * The entries that are written closest around a point, and that text. One text makes several entries if a loop or a
 * second release reads it, and a part of an entry may be written far from the rest.
 */
export function entriesAt(workspace: Workspace, point: Span): { at: Span; found: Listed[] } | undefined {
  const hits = entriesIn(listsAround(workspace, point.file)).flatMap((listed) =>
    spansOf(listed.entry)
      .filter((span) => contains(span, point))
      .map((span) => ({ listed, span, size: span.end - span.start })),
  );
  const [closest] = hits.sort((a, b) => a.size - b.size);
  const found = new Set(hits.filter(({ size }) => size === closest?.size).map(({ listed }) => listed));
  return closest && { at: closest.span, found: [...found] };
}

export function taintOf({ entry, list }: Listed): Taint | undefined {
  return list.kind === "taints" ? taintsOf({ ...list, entries: [entry] })[0] : undefined;
}

export function keySpanOf({ key, written }: Entry): Span {
  return (key.field?.value ?? written).origin.span;
}

function spansOf(entry: Entry): Span[] {
  const parts = ROLES.flatMap((role) => entry[role].field?.value ?? []);
  return [entry.written, ...parts].map(({ origin }) => origin.span);
}
