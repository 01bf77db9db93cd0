// Lists that a pool has in a wrong place, as blocks where it wants an argument, or where its provider takes none any more.
import lt from "semver/functions/lt";
import { combine, riskyIf, type Data, type Edit, type Patch } from "../../../base/edit";
import {
  dataOf,
  fieldOf,
  isNull,
  isPartial,
  isString,
  isTrue,
  itemsAt,
  sizeOf,
  stringAt,
  write,
  type Field,
  type MapValue,
  type Value,
} from "../../../base/value";
import type { Dialect } from "../../../catalog/dialects";
import { EACH } from "../../../catalog/row";
import type { RetiredList } from "../../../catalog/terraform/pool-row";
import { blocksToAttribute } from "../../../lang/hcl/edit/blocks";
import { patchOf } from "../../../lang/hcl/edit/patch";
import { isConstant } from "../../../lang/hcl/syntax/walk";
import { looksLikeEntry } from "../../../model/lists/entry";
import { parseTaintString, printTaintString } from "../../../model/lists/key-syntax";
import type { ListSite } from "../../../model/lists/list-site";
import { withEdits } from "../../../model/lists/taint-text";
import type { MisplacedList } from "../../../model/site";
import { inWrongSyntax, isInBlocks, itemsBehind } from "../blocks/block-lists";
import { Plan } from "../plan";
import { mayBeOlder, type DeclaredPool } from "./declarations";

/** Blocks, where an argument is wanted. */
export function blocksForArgument(site: ListSite): ListSite {
  const repair = toArgument(site.holder, site.holder.name, site.dialect);
  return { ...inWrongSyntax(site, { is: "block", repair }), malformed: [] };
}

/** For a list that belongs in an argument. The new name alone would not do for blocks, or for a lone entry. */
export function misplacedArgument(site: MisplacedList): MisplacedList {
  const { field, expected } = site;
  if (!expected) return site;
  const edit = (edit: Edit): Patch | undefined => {
    if (isInBlocks(field)) return edit.op === "rename" ? toArgument(field, edit.name, expected.dialect) : undefined;
    if (edit.op !== "rename" || !looksLikeEntry(field.value, expected.dialect)) return write(field, edit);
    const value = listOf([field.value], expected.dialect);
    // The entry's references give way to their values.
    return value === undefined ? undefined : riskyIf(true, write(field, { ...edit, value }));
  };
  return {
    ...site,
    field: { ...field, origin: withEdits(field.origin, edit) },
    expected: { ...expected, path: expected.path.filter((step) => step !== EACH) },
  };
}

function toArgument(field: Field, name: string, dialect: Dialect): Patch | undefined {
  const blocks = itemsBehind(field);
  const data = blocks.every(isConstant) ? listOf(itemsAt(field.value), dialect) : undefined;
  return data === undefined ? undefined : blocks[0] && patchOf(blocks[0].file, blocksToAttribute(blocks, name, data));
}

/** Entries, in the form of the dialect. */
function listOf(entries: readonly Value[], { form, effects }: Dialect): Data | undefined {
  const rows = entries.map((entry): [string, Data] | undefined => {
    const [key = "", value, effect] = ["key", "value", "effect"].map((name) => stringAt(entry, name));
    const taint = parseTaintString(printTaintString({ key, value, effect }), effects);
    const isWhole = taint && sizeOf(entry) === [key, value, effect].filter((part) => part !== undefined).length;
    const data = form === "strings" ? (isWhole ? printTaintString(taint) : undefined) : dataOf(entry);
    return data === undefined ? undefined : [key, data];
  });
  if (!rows.every((row) => row !== undefined)) return undefined;
  return form === "map" ? Object.fromEntries(rows) : rows.map(([, data]) => data);
}

/** For a pool that has a switch in place of the list that it once had, as the default pool of AKS does. */
export function retiredSites(
  site: MisplacedList,
  retired: RetiredList,
  pool: DeclaredPool,
  plan: Plan,
): MisplacedList[] {
  const { field } = site;
  const { name, successor, removedIn } = retired;
  const { declaration, shape, map } = pool;
  const provider = declaration.provider && plan.versions.of(declaration.provider);
  const isTolerated = mayBeOlder(declaration, removedIn, plan);
  const items = itemsAt(field.value);
  if (field.name === name && isTolerated && items.length === 0) return [];
  const isWhole = field.value.kind === "list" && !isPartial(field.value);
  const isEmpty = isNull(field.value) || (isWhole && items.length === 0);
  const needsUpgrade = provider !== undefined && lt(provider.version, successor.since);
  const replacement = (): Patch | undefined =>
    // No fix drops a taint, since every pod could then land on the pool.
    isWhole && items.every((item) => keyOf(item) === keyIn(successor.taint))
      ? combine([...switching(field, successor.name, map), ...(needsUpgrade ? [provider.raise(successor.since)] : [])])
      : undefined;
  const repair = isEmpty ? write(field, { op: "remove" }) : replacement();
  return [{ ...site, retired: { block: shape.each?.[0], isEmpty, successor, needsUpgrade, repair } }];
}

function switching(list: Field, name: string, pool: MapValue): (Patch | undefined)[] {
  const given = fieldOf(pool, name)?.value;
  if (!given) return [write(list, { op: "rename", name, value: true })];
  const isOn = given.kind === "scalar" && isTrue(given);
  return [write(list, { op: "remove" }), ...(isOn ? [] : [write(given, { op: "set", to: true })])];
}

function keyOf(entry: Value): string | undefined {
  return isString(entry) ? keyIn(entry.text) : stringAt(entry, "key");
}

function keyIn(taint: string): string | undefined {
  return taint.split(/[=:]/)[0];
}
