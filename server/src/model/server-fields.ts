// Tells an object that a cluster has printed from one that someone has written.
import type { Value } from "../base/value";
import type { Path } from "../catalog/row";
import { settingAt } from "./gap";

/** A field that is null or unknown, as in a generated manifest, does not count. */
export function hasAnyOf(object: Value, fields: readonly Path[]): boolean {
  return fields.some((path) => ["scalar", "list"].includes(settingAt(object, path)?.kind ?? ""));
}
