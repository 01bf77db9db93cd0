// A toleration with the operator Exists and no key matches every key. A fix may offer that, but never prefers it.
import { nearest } from "../../base/spelling";
import { isString, type Field, type Value } from "../../base/value";
import type { Fix } from "../rule";

/** The same fix, for the user alone to choose if it `leavesKeyless` an entry with Exists. */
export function manualIf(leavesKeyless: boolean, fix: Fix | undefined): Fix | undefined {
  return fix && leavesKeyless ? { ...fix, safe: false, isManual: true } : fix;
}

export function isKeylessExists(entry: Value): boolean {
  return entry.kind === "map" && !entry.partial && areKeylessExists(entry.fields);
}

/** Whether one of the fields says Exists and none is a key, however they are spelt. */
export function areKeylessExists(fields: readonly Field[]): boolean {
  const saysExists = ({ name, value }: Field): boolean =>
    name.endsWith(":Exists") || (isString(value) && nearest(value.text, ["Exists"]) !== undefined);
  const isKey = ({ name, value }: Field): boolean =>
    nearest(name.replace(/:.*/, ""), ["key", "name"]) !== undefined && !(isString(value) && value.text === "");
  return fields.some(saysExists) && !fields.some(isKey);
}

/** For a string that spells out a list. */
export function spellsKeylessExists(text: string): boolean {
  const count = (word: RegExp): number => text.match(word)?.length ?? 0;
  return count(/\bExists\b/g) > count(/\bkey["']?:/g);
}
