// Lists that a pool has in a wrong place, as blocks where it wants an argument, or where its provider takes none any more.
import lt from "semver/functions/lt";
import { combine, type Data, type Edit, type Patch } from "../../../base/edit";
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
import { EACH } from "../../../catalog/resource";
import type { RetiredList } from "../../../catalog/terraform/pool";
import { blocksToAttribute } from "../../../lang/hcl/edit/blocks";
import { patchOf } from "../../../lang/hcl/edit/patch";
import { ItemsSyntax } from "../../../lang/hcl/edit/syntax";
import { unknown } from "../../../lang/hcl/evaluate/values";
import type { Item } from "../../../lang/hcl/syntax/ast";
import { isConstant } from "../../../lang/hcl/syntax/walk";
import type { ProviderInForce } from "../../../model/facts/drift";
import { looksLikeEntry } from "../../../model/lists/entry";
import type { ListSite } from "../../../model/lists/list-site";
import { parseTaintString, printTaintString } from "../../../model/lists/key-syntax";
import { withEdits } from "../../../model/lists/taint-text";
import type { MisplacedList } from "../../../model/site";

export function blocksBehind({ origin: { syntax } }: Field): readonly Item[] | undefined {
  return syntax instanceof ItemsSyntax && syntax.items[0]?.kind === "block" ? syntax.items : undefined;
}

/** Blocks, where an argument is wanted. */
export function blocksForArgument(site: ListSite): ListSite {
  const { holder, dialect } = site;
  return {
    ...site,
    holder: { ...holder, value: unknown(holder.origin) },
    entries: [],
    malformed: [],
    wrongSyntax: { is: "block", repair: toArgument(holder, holder.name, dialect) },
  };
}

/** For a list that belongs in an argument. The new name alone would not do for blocks, or for a lone entry. */
export function misplacedArgument(site: MisplacedList): MisplacedList {
  const { field, expected } = site;
  if (!expected) return site;
  const edit = (edit: Edit): Patch | undefined => {
    if (blocksBehind(field)) return edit.op === "rename" ? toArgument(field, edit.name, expected.dialect) : undefined;
    if (edit.op !== "rename" || !looksLikeEntry(field.value, expected.dialect)) return write(field, edit);
    const value = listOf([field.value], expected.dialect);
    const patch = value === undefined ? undefined : write(field, { ...edit, value });
    // The entry's references give way to their values.
    return patch && { ...patch, risky: true };
  };
  return {
    ...site,
    field: { ...field, origin: withEdits(field.origin, edit) },
    expected: { ...expected, path: expected.path.filter((step) => step !== EACH) },
  };
}

function toArgument(field: Field, name: string, dialect: Dialect): Patch | undefined {
  const blocks = blocksBehind(field) ?? [];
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

interface Context {
  readonly pool: MapValue;
  /** The name of the nested block that the pool is, if it is one. */
  readonly block: string | undefined;
  readonly provider: ProviderInForce | undefined;
  /** Whether the provider may still know the list's name. */
  readonly isTolerated: boolean;
}

/** For a pool that has a switch in place of the list that it once had, as the default pool of AKS does. */
export function retiredSites(site: MisplacedList, { name, successor }: RetiredList, context: Context): MisplacedList[] {
  const { field } = site;
  const { pool, block, provider, isTolerated } = context;
  const items = itemsAt(field.value);
  if (field.name === name && isTolerated && items.length === 0) return [];
  const isWhole = field.value.kind === "list" && !isPartial(field.value);
  const isEmpty = isNull(field.value) || (isWhole && items.length === 0);
  const needsUpgrade = provider !== undefined && lt(provider.version, successor.since);
  const replacement = (): Patch | undefined =>
    // No fix drops a taint, since every pod could then land on the pool.
    isWhole && items.every((item) => keyOf(item) === keyIn(successor.taint))
      ? combine([...switching(field, successor.name, pool), ...(needsUpgrade ? [provider.raise(successor.since)] : [])])
      : undefined;
  const repair = isEmpty ? write(field, { op: "remove" }) : replacement();
  return [{ ...site, retired: { block, isEmpty, successor, needsUpgrade, repair } }];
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
