// Taints written as a table from each key to `"value:Effect"`, or to a list of such strings.
import type { Dialect } from "../catalog/dialects";
import type { Edit, Patch } from "../values/edit";
import { nearest } from "../values/spelling";
import { type Field, isString, type MapValue, type Scalar, type Value, write } from "../values/value";
import { listSite } from "./locate";
import type { ListSite, Malformed } from "./site";

const FORM = '"value:Effect"';

export function tableSite(holder: Field, dialect: Dialect, owner: string): ListSite {
  const { value: table } = holder;
  const [items, malformed]: [MapValue[], Malformed[]] = [[], []];
  if (table.kind !== "map" && table.kind !== "unknown")
    malformed.push({ written: table, fault: "type", wanted: `a table from each key to ${FORM}` });

  for (const field of table.kind === "map" ? table.fields : []) {
    const { value } = field;
    const isListed = value.kind === "list" && (value.items.length > 0 || value.partial);
    for (const written of isListed ? value.items : [value]) {
      if (written.kind === "unknown") continue;
      if (!isString(written)) malformed.push({ written, fault: "type", wanted: `${FORM}, or a list of one or more` });
      else if (/^[^:]*:[^:]+$/.test(written.text)) items.push(entryOf(field, written));
      else malformed.push({ written, fault: "text", wanted: FORM, meant: meantBy(written.text, dialect) });
    }
  }
  const list: Value = { kind: "list", items, partial: true, origin: table.origin };
  return { ...listSite(undefined, { ...holder, value: list }, dialect, owner), malformed };
}

function entryOf(field: Field, written: Scalar): MapValue {
  const [value = "", effect = ""] = written.text.split(":");
  const part = (name: string, text: string, at: Field | Scalar, set: (to: string) => Edit): Field => {
    const edit = (edit: Edit): Patch | undefined =>
      edit.op === "set" && typeof edit.to === "string" ? write(at, set(edit.to)) : undefined;
    const origin = { ...at.origin, syntax: { write: edit } };
    return { name, origin, value: { kind: "scalar", type: "string", text, origin } };
  };
  const fields = [
    part("key", field.name, field, (name) => ({ op: "rename", name })),
    part("value", value, written, (to) => ({ op: "set", to: `${to}:${effect}` })),
    part("effect", effect, written, (to) => ({ op: "set", to: `${value}:${to}` })),
  ];
  const remove = (edit: Edit): Patch | undefined => (edit.op === "remove" ? write(written, edit) : undefined);
  return { kind: "map", fields, origin: { ...written.origin, syntax: { write: remove } } };
}

/** An effect with no value before it still needs its colon. */
function meantBy(text: string, { effects }: Dialect): string | undefined {
  const effect = nearest(text, effects);
  return effect && `:${effect}`;
}
