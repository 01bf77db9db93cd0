// The tags that tell the cluster autoscaler which taints the nodes of an empty group will have.
import { isString, valueAt, type Field, type Value } from "../../base/value";
import { AUTOSCALER_TAG, AUTOSCALER_TAINTS } from "../../catalog/dialects";
import { Substring } from "./excerpt";
import type { ListSite } from "./list-site";
import { siteOfItems } from "./locate";
import { taintField } from "./taint-string";
import { keyOfRow, readCell } from "./taint-table";

/** One site for each such tag. `tags` is a map of them, or one tag with a `key` and a `value`. */
export function autoscalerTagSites(tags: Value, resourceKind: string): ListSite[] {
  if (tags.kind !== "map") return [];
  const siteOf = (holder: Field, key: Field): ListSite =>
    siteOfItems(holder, [readCell(key, holder.value, AUTOSCALER_TAINTS)], AUTOSCALER_TAINTS, resourceKind);

  const [key, value] = [valueAt(tags, "key"), valueAt(tags, "value")];
  const name = key && value && (!isString(key) || key.text.startsWith(AUTOSCALER_TAG)) ? Substring.of(key) : undefined;
  if (key && value && name?.text.startsWith(AUTOSCALER_TAG)) {
    const holder = { name: isString(key) ? key.text : AUTOSCALER_TAG, value, origin: key.origin };
    return [siteOf(holder, taintField("key", name.slice(AUTOSCALER_TAG.length), key.origin))];
  }
  return tags.fields
    .filter((tag) => tag.name.startsWith(AUTOSCALER_TAG))
    .map((tag) => siteOf(tag, keyOfRow(tag, AUTOSCALER_TAG)));
}
