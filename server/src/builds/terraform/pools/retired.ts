// A list in a pool that once had one and now has a switch, as the default pool of AKS does.
import lt from "semver/functions/lt";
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
import type { MisplacedList } from "../../../model/site";

interface Context {
  readonly pool: MapValue;
  /** The name of the nested block that the pool is, if it is one. */
  readonly block: string | undefined;
  readonly provider: ProviderInForce | undefined;
  /** Whether the provider may still know the list's name. */
  readonly isTolerated: boolean;
}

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
