// Taints written as a table from each key to `"value:Effect"`. Each is read into a map, whose edits rewrite the row.
import type { Edit, Patch } from "../../base/edit";
import { surelyMeant } from "../../base/spelling";
import { fieldOf, write, type Field, type Value } from "../../base/value";
import type { Dialect } from "../../catalog/dialects";
import { Substring } from "./excerpt";
import { PLAIN, taintField, withEdits, type Item } from "./taint-string";

const FORM = '"value:Effect"';

export function readRow(row: Field, dialect: Dialect): Item[] {
  const { name, value } = row;
  // An order to whoever merges a patch.
  if (name === "$patch" || fieldOf(value, "$patch")) return [];
  const isListed = dialect.tableTakes === "lists" && value.kind === "list" && (value.items.length > 0 || value.partial);
  return (isListed ? value.items : [value]).map((written) => readCell(keyOfRow(row), written, dialect));
}

export function readCell(key: Field, written: Value, { tableTakes, effects }: Dialect): Item {
  const cell = Substring.of(written);
  if (!cell && written.kind !== "unknown")
    return { written, fault: "type", wanted: tableTakes === "lists" ? `${FORM}, or a list of one or more` : FORM };

  const edit = (edit: Edit): Patch | undefined => {
    if (edit.op !== "add-field" || typeof edit.value !== "string")
      return edit.op === "remove" ? write(written, edit) : undefined;
    return edit.name === "effect"
      ? cell?.replace(`:${edit.value}`, cell.text.length)
      : cell?.replace(`${edit.value}:`, 0, 0);
  };
  const origin = withEdits(written.origin, edit);
  const entry = (parts: readonly Field[], partial = false): Item => ({
    kind: "map",
    fields: [key, ...parts],
    partial,
    origin,
  });
  const [value = "", effect, ...others] = cell?.text.split(":") ?? [];
  if (cell && effect !== undefined && others.length === 0 && (cell.isKnown || PLAIN.test(cell.text)))
    return entry([
      taintField("value", cell.slice(0, value.length), origin),
      taintField("effect", cell.slice(value.length + 1), origin),
    ]);
  if (!cell?.isKnown) return entry([], true);
  if (effect !== undefined) return { written, fault: "text", wanted: FORM };

  const meant = surelyMeant(value, effects);
  if (meant === undefined) return entry([taintField("value", cell, origin)]);
  if (tableTakes === "bare-effect") return entry([taintField("effect", cell, origin)]);
  return { written, fault: "text", wanted: FORM, meant: `:${meant}` };
}

/** What follows `prefix` in the name of a row. */
export function keyOfRow(row: Field, prefix = ""): Field {
  const origin = withEdits(row.origin, (edit) =>
    edit.op === "set" && typeof edit.to === "string" ? write(row, { op: "rename", name: prefix + edit.to }) : undefined,
  );
  return {
    name: "key",
    origin,
    value: { kind: "scalar", type: "string", text: row.name.slice(prefix.length), origin },
  };
}
