// Lists that a pool has under a wrong name, in a wrong place, or as blocks where it wants an argument.
import type { Data, Edit, Patch } from "../../../base/edit";
import { dataOf, itemsAt, sizeOf, stringAt, write, type Field, type Value } from "../../../base/value";
import type { Dialect } from "../../../catalog/dialects";
import { EACH } from "../../../catalog/resource";
import { blocksToAttribute } from "../../../lang/hcl/edit/blocks";
import { patchOf } from "../../../lang/hcl/edit/patch";
import { ItemsSyntax } from "../../../lang/hcl/edit/syntax";
import { unknown } from "../../../lang/hcl/evaluate/values";
import type { Item } from "../../../lang/hcl/syntax/ast";
import { isConstant } from "../../../lang/hcl/syntax/walk";
import { looksLikeEntry } from "../../../model/lists/entry";
import type { ListSite } from "../../../model/lists/list-site";
import { parseTaintString, printTaintString } from "../../../model/lists/names";
import { withEdits } from "../../../model/lists/taint-string";
import type { MisplacedList } from "../../../model/site";

export function blocksBehind({ origin: { syntax } }: Field): readonly Item[] | undefined {
  return syntax instanceof ItemsSyntax && syntax.items[0]?.kind === "block" ? syntax.items : undefined;
}

/** Blocks, where an argument is wanted. */
export function unassigned(site: ListSite): ListSite {
  const { holder, dialect } = site;
  return {
    ...site,
    holder: { ...holder, value: unknown(holder.origin) },
    entries: [],
    malformed: [],
    wrongSyntax: { is: "block", repair: toArgument(holder, holder.name, dialect) },
  };
}

/** For a stray whose home is an argument. The new name alone would not do for blocks, or for a lone entry. */
export function strayArgument(site: MisplacedList): MisplacedList {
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
