// The forms that a list can have: a list of maps, a table, a string of comma-separated taints and so on.
import { fieldOf, isString, type Value } from "../../base/value";
import type { Dialect, Form } from "../../catalog/dialects";
import { looksLikeEntry } from "./entry";
import { Substring } from "./substring";
import { readJoined, readTaintItem, readTableRow, type WrittenEntry } from "./taint-text";

/** The form of the dialect that a value has, if it has one. */
export function formOf(value: Value, dialect: Dialect): Form | undefined {
  return [dialect.form, dialect.otherForm].find((form) => form && hasForm(value, form, dialect));
}

function hasForm(value: Value, form: Form, dialect: Dialect): boolean {
  switch (form) {
    case "list":
    case "strings":
      return value.kind === "list";
    case "single":
      return value.kind === "map";
    case "joined":
      return isString(value) || value.kind === "unknown";
    case "map": {
      // One entry with no name, or a table, is one fault and not one for each field.
      if (value.kind !== "map" || looksLikeEntry(value, dialect)) return false;
      return value.fields.length === 0 || !value.fields.every((field) => isString(field.value));
    }
    case "table":
      return value.kind === "map" && !(fieldOf(value, "key") && fieldOf(value, "effect"));
  }
}

/** The entries of a list as they are written; none if it has no form of the dialect. */
export function itemsIn(value: Value, dialect: Dialect): readonly WrittenEntry[] {
  const form = formOf(value, dialect);
  if (form === undefined) return [];
  if (form === "single") return [value];
  if (value.kind === "list")
    return form === "strings" ? value.items.flatMap((item) => readTaintItem(item, dialect)) : value.items;
  if (value.kind === "map")
    return value.fields.flatMap((row) => (form === "table" ? readTableRow(row, dialect) : row.value));
  const text = Substring.of(value);
  return text ? readJoined(text, dialect) : [];
}
