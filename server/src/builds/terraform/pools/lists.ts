// The lists of one pool.
import { groupBy } from "../../../base/collections";
import { memoizeByIdentity } from "../../../base/memoize";
import { fieldOf, isNull, itemsAt, write, type Field } from "../../../base/value";
import type { ByName, PoolList } from "../../../catalog/terraform/pool-row";
import { ItemsSyntax } from "../../../lang/hcl/edit/syntax";
import { otherUsersOf, unknown } from "../../../lang/hcl/evaluate/values";
import { gapOfValue, gapsAlong, type Gap } from "../../../model/gap";
import type { Entry } from "../../../model/lists/entry";
import { listSite, siteOfItems, together, type ListSite } from "../../../model/lists/list-site";
import { locate } from "../../../model/lists/locate";
import { Substring } from "../../../model/lists/substring";
import { readTaint, withEdits } from "../../../model/lists/taint-text";
import { settingOf } from "../../../model/pools/settings";
import { scalarText } from "../../../model/requirement";
import { gapsOfSites, isListSite, type MisplacedList, type Site } from "../../../model/site";
import {
  argumentForBlocks,
  attributeBehind,
  blockSites,
  isInBlocks,
  misplacedBlocks,
  setApart,
} from "../blocks/block-lists";
import { withEffectsAtUse, withLostFields } from "../entries";
import type { Plan } from "../plan";
import { mayBeOlder, type DeclaredPool, type PoolDeclaration } from "./declarations";
import { blocksForArgument, misplacedArgument, retiredSites } from "./miswritten-lists";

export interface PoolLists {
  /** Those that reach the pool's nodes, with the entries that are sure to. */
  readonly lists: readonly { readonly site: ListSite; readonly row?: PoolList }[];
  /** All else that there is to judge. */
  readonly others: readonly Site[];
  /** Why the nodes may get other taints from them. */
  readonly gaps: readonly Gap[];
}

export function listsOfPool(pool: DeclaredPool, plan: Plan): PoolLists {
  return pool.shape.byName ? listsUnder(pool, pool.shape.byName) : readPoolLists(pool, plan);
}

/** Undefined if it is unknown. */
export function writtenName(pool: DeclaredPool): string | undefined {
  const { name, defaultName } = pool.shape;
  return name ? scalarText(settingOf(pool, name)) : typeof defaultName === "string" ? defaultName : undefined;
}

/** For a pool with no `writtenName`. */
export function gapOfName(pool: DeclaredPool): Gap {
  const { name } = pool.shape;
  const written = name && settingOf(pool, name);
  return written ? gapOfValue(written) : { reason: "computed", at: pool.map.origin.span };
}

function listsUnder(pool: DeclaredPool, byName: ByName): PoolLists {
  const { declaration } = pool;
  const names = [byName.shared, writtenName(pool)];
  const sites = [...new Set(names)].flatMap((name) => listsByName(declaration)(byName).get(name) ?? []);
  const gaps = names.flatMap((name) =>
    name === undefined ? gapOfName(pool) : gapsAlong(declaration.object, [byName.taints, name]),
  );
  return { lists: sites.map((site) => ({ site })), others: [], gaps: [...gaps, ...gapsOfSites(sites)] };
}

/** Each pool of a module looks up its own in the same map. */
const listsByName = memoizeByIdentity((declaration: PoolDeclaration) =>
  memoizeByIdentity((byName: ByName) =>
    groupBy<string | undefined, ListSite>(namedLists(declaration, byName), ({ holder }) => holder.name),
  ),
);

function readPoolLists(pool: DeclaredPool, plan: Plan): PoolLists {
  const { declaration, shape, map } = pool;
  const rows = shape.lists ?? [];
  const located = shape.lists ? locateIn(pool, rows) : [];
  const read = rows.flatMap((row) => {
    const tags = row.tagged && fieldOf(map, row.path.at(-1) ?? "");
    const sites = tags
      ? [taggedSite(tags, row, row.tagged.lead, declaration.resourceKind)]
      : located.filter(isListSite).filter(({ holder }) => holder.name === row.path.at(-1));
    return sites.map((site) => {
      const [written, ...inputs] = tags ? [site] : asWritten({ ...site, earlier: undefined }, row, declaration, plan);
      const [certain, ...twins] = asTaken(written, row);
      return { row, site: certain, others: [...twins, ...inputs] };
    });
  });
  const joint = together(read.filter(({ site }) => site.dialect.joint).map(({ site }) => site));
  const lost = located.flatMap((site) =>
    site.kind === "misnamed" || site.kind === "misplaced" ? asMisplaced(site, pool, plan) : [],
  );
  return {
    lists: read.map(({ row, site }) => ({ row, site: joint.find(({ holder }) => holder === site.holder) ?? site })),
    others: [...read.flatMap(({ others }) => others), ...lost],
    gaps: [
      ...gapsOfSites([...lost, ...read.map(({ site }) => site)]),
      ...rows.flatMap(({ path }) => gapsAlong(map, path)),
    ],
  };
}

/** A resource has a schema, so any other list in it is misplaced. A module may ignore what it does not know. */
function locateIn({ declaration, shape, map }: DeclaredPool, rows: readonly PoolList[]): Site[] {
  const { planned, shapes, resourceKind } = declaration;
  const inner = shape.each ? [] : shapes.flatMap(({ each }) => each?.[0] ?? []);
  const own = { ...map, fields: map.fields.filter(({ name }) => !inner.includes(name)) };
  const lists = rows.filter(({ tagged }) => !tagged);
  // A label may have any name.
  const isReal = (site: Site): boolean => site.kind !== "misplaced" || site.field.origin.syntax instanceof ItemsSyntax;
  const sites = locate(own, { lists, complete: planned.block.type === "resource" }, resourceKind).filter(isReal);
  const retired = shape.retired && fieldOf(map, shape.retired.name);
  // Terraform refuses an argument that it does not know, even if it is null.
  if (!retired || !isNull(retired.value)) return sites;
  return [...sites, { kind: "misplaced", resourceKind, field: retired, holds: "taints" }];
}

/** Checks that the list is blocks or an argument, as its row wants. */
function asWritten(site: ListSite, row: PoolList, declaration: PoolDeclaration, plan: Plan): [ListSite, ...Site[]] {
  if (isInBlocks(site.holder))
    return row.isBlocks ? blockSites(site, declaration.planned.module) : [blocksForArgument(site)];
  const attribute = attributeBehind(site.holder);
  if (!attribute || !row.isBlocks) return [asArgument(site)];
  if (!mayBeOlder(declaration, row.isAssignableBefore, plan)) return [argumentForBlocks(site, attribute)];
  return [asArgument({ ...site, dialect: { ...site.dialect, unknownFieldFate: { is: "dropped", by: "Terraform" } } })];
}

function asMisplaced(site: MisplacedList, pool: DeclaredPool, plan: Plan): MisplacedList[] {
  const { retired, lists = [] } = pool.shape;
  if (retired) return retiredSites(site, retired, pool, plan);
  const row = lists.find(({ path }) => path === site.expected?.path);
  return [row?.isBlocks ? misplacedBlocks(site) : misplacedArgument(site)];
}

/** The lists under each name of a module's map. The shared one comes first. */
export function namedLists({ object, resourceKind }: PoolDeclaration, { taints, shared, dialect }: ByName): ListSite[] {
  const holder = fieldOf(object, taints);
  if (!holder || holder.value.kind === "unknown" || isNull(holder.value)) return [];
  const siteOf = (field: Field): ListSite => asArgument(listSite(undefined, field, dialect, resourceKind));
  const { value } = holder;
  if (value.kind !== "map") {
    const wrongSyntax = { is: "not-by-name", type: value.kind === "list" ? "list" : value.type, shared } as const;
    return [{ ...siteOf({ ...holder, value: unknown(holder.origin) }), wrongSyntax }];
  }
  const earlier = value.fields.filter(({ name }) => name === shared).map(siteOf);
  const own = value.fields.filter(({ name }) => name !== shared);
  return [...earlier, ...own.map((field) => ({ ...siteOf(field), earlier }))];
}

/** For a list that is a value, and not blocks. */
function asArgument(site: ListSite): ListSite {
  const judged = withLostFields(withEffectsAtUse(site, site.holder.value));
  // A field that nobody could take for a taint's may be there for another reader of the same value.
  const entries = judged.entries.map((entry) => ({
    ...entry,
    extras: entry.extras.filter(({ field, meant }) => meant !== undefined || otherUsersOf(field.origin).length === 0),
  }));
  return { ...judged, entries };
}

/** With the provider's defaults filled in. A set merges equal entries, so each repeat is split off as a list of its own. */
function asTaken(site: ListSite, list: PoolList): [ListSite, ...ListSite[]] {
  const entries = site.entries.map((entry) => completed(entry, list));
  const collapsed = list.isSet ? twinsIn(entries) : new Set();
  return setApart({ ...site, entries }, (entry) => collapsed.has(entry));
}

function completed(entry: Entry, { defaultEffect, takesNullValue }: PoolList): Entry {
  const { value, effect } = entry;
  const lacksEffect = effect.text === "" && (!effect.field || isNull(effect.field.value));
  return {
    ...entry,
    value: takesNullValue && isNull(value.field?.value) ? { ...value, text: undefined } : value,
    effect: defaultEffect && lacksEffect ? { ...effect, text: defaultEffect } : effect,
  };
}

/** The entries that may equal an earlier one. */
function twinsIn(entries: readonly Entry[]): Set<Entry> {
  const twins = new Set<Entry>();
  for (const group of groupBy(entries, ({ key, effect }) => JSON.stringify([key.text, effect.text])).values()) {
    const values = new Set<string | undefined>();
    for (const entry of group) {
      const { text } = entry.value;
      const isTwin = values.has(text) || values.has(undefined) || (text === undefined && values.size > 0);
      if (isTwin && entry.key.text !== undefined) twins.add(entry);
      else values.add(text);
    }
  }
  return twins;
}

/** The taints among a list of tags. */
function taggedSite(holder: Field, { dialect }: PoolList, lead: RegExp, resourceKind: string): ListSite {
  const items = itemsAt(holder.value).flatMap((tag) => {
    const text = Substring.of(tag);
    const [found] = lead.exec(text?.text ?? "") ?? [];
    const origin = withEdits(tag.origin, (edit) => (edit.op === "remove" ? write(tag, edit) : undefined));
    return text && found ? readTaint(text.slice(found.length), origin, dialect) : [];
  });
  const value = { kind: "list", items: [], origin: holder.value.origin } as const;
  return siteOfItems({ ...holder, value }, items, dialect, resourceKind);
}
