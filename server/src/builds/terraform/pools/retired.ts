// A list in a pool that once had one and now has a switch, as the default pool of AKS does.
import lt from "semver/functions/lt";
import { quote } from "../../../base/display";
import { combine, type Patch } from "../../../base/edit";
import {
  fieldOf,
  isNull,
  isPartial,
  isString,
  isTrue,
  itemsAt,
  stringAt,
  write,
  type Field,
  type MapValue,
  type Value,
} from "../../../base/value";
import type { RetiredList } from "../../../catalog/terraform/pool";
import type { ProviderInForce } from "../../../model/facts/managed-list";
import type { MisplacedList, RetiredListEdit } from "../../../model/site";

interface Context {
  readonly pool: MapValue;
  readonly provider: ProviderInForce | undefined;
  /** Whether the provider may still know the list's name. */
  readonly isTolerated: boolean;
}

export function retiredSites(site: MisplacedList, { name, successor }: RetiredList, context: Context): MisplacedList[] {
  const { field } = site;
  const { pool, provider, isTolerated } = context;
  const items = itemsAt(field.value);
  if (field.name === name && isTolerated && items.length === 0) return [];
  if (isNull(field.value) || (field.value.kind === "list" && !isPartial(field.value) && items.length === 0)) {
    const repair = repairOf({ kind: "remove-list" }, write(field, { op: "remove" }));
    return [{ ...site, advice: "the provider refuses it, even empty. Remove it", repair }];
  }

  const isTooOld = provider !== undefined && lt(provider.version, successor.since);
  const setting = `${successor.name} = true`;
  const advice = `the provider refuses it. Set ${setting} in its place${isTooOld ? `, which needs provider ${successor.since},` : ""} to get the taint ${quote(successor.taint)}. Any other taint needs a pool of its own`;
  // No fix drops a taint, since every pod could then land on the pool.
  const isReplaceable =
    items.length > 0 && !isPartial(field.value) && items.every((item) => keyOf(item) === keyIn(successor.taint));
  const patches = [...switching(field, successor.name, pool), ...(isTooOld ? [provider.raise(successor.since)] : [])];
  const edit = {
    kind: "use-switch",
    name: successor.name,
    providerVersion: isTooOld ? successor.since : undefined,
  } as const;
  return [{ ...site, advice, repair: isReplaceable ? repairOf(edit, combine(patches)) : undefined }];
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

function repairOf(edit: RetiredListEdit, patch: Patch | undefined): MisplacedList["repair"] {
  return patch && { edit, patch };
}
