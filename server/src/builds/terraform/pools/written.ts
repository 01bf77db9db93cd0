// The pools that a plan's resources and module calls describe, each as one map of settings.
import gte from "semver/functions/gte";
import { uniqueBy } from "../../../base/collections";
import { fieldOf, isNull, isPartial, type MapValue } from "../../../base/value";
import { place, showPath } from "../../../catalog/resource";
import { ANY_NAME, OWN_KEY, type TerraformPool } from "../../../catalog/terraform/pool";
import { listsOf, settingsOf } from "../../../catalog/terraform/pool-paths";
import { findPoolResource } from "../../../catalog/terraform/pool-resources";
import type { Provider } from "../../../catalog/terraform/providers";
import { withoutBlanks } from "../../../lang/hcl/evaluate/placeholders";
import { string } from "../../../lang/hcl/evaluate/values";
import { providerOf } from "../../../lang/hcl/modules/versions";
import { labelOf } from "../../../lang/hcl/syntax/walk";
import { mapsAt } from "../../../model/lists/locate";
import type { PoolSettings } from "../../../model/pools/additions";
import { gapsAlong, settingAt } from "../../../model/reading";
import { isLive, remoteCalls, type RemoteCall } from "../arguments";
import { readResource } from "../blocks/resource-body";
import type { Plan, Planned } from "../plan";
import { isInKnownModule, rowsOf } from "./module-rows";
import { amongPools } from "./plain-pools";

/** One instance of a resource or module call that has a row in the catalog. */
export interface Maker {
  readonly planned: Planned;
  readonly resourceKind: string;
  readonly provider: Provider | undefined;
  readonly object: MapValue;
  readonly shapes: readonly TerraformPool[];
}

export interface WrittenPool extends PoolSettings {
  readonly maker: Maker;
  readonly shape: TerraformPool;
}

export function poolMakers(plan: Plan): Maker[] {
  const resources = [...plan.instances("resource", (block) => findPoolResource(labelOf(block)) !== undefined)];
  const makers = [
    ...resources.filter((each) => !isInKnownModule(each)).flatMap((each) => resourceMaker(each, plan)),
    ...plan.once(remoteCalls).flatMap((call) => moduleMaker(call, plan)),
  ];
  const inCluster = amongPools(makers.filter(({ planned }) => isLive(planned)).flatMap(poolsOf));
  return makers.map((maker) => ({ ...maker, shapes: maker.shapes.map(inCluster) }));
}

function resourceMaker(planned: Planned, plan: Plan): Maker[] {
  const { block, module, scope } = planned;
  const row = findPoolResource(labelOf(block));
  if (!row) return [];
  const lists = listsOf(row).filter(({ tagged }) => !tagged);
  const read = readResource(block, { lists }, module, scope, settingsOf(row));
  const provider = row.providers?.find(({ address }) => address === providerOf(block, module.module));
  const shapes = row.pools.map((shape) => beforeRetirement(shape, provider, plan) ?? shape);
  return [{ planned, resourceKind: row.type, provider, object: known(read), shapes }];
}

/** The shape with its retired list, unless the provider is known to refuse that. */
function beforeRetirement(shape: TerraformPool, provider: Provider | undefined, plan: Plan): TerraformPool | undefined {
  const { retired } = shape;
  if (!retired || !provider) return undefined;
  const version = plan.versions.of(provider)?.version;
  if (version !== undefined && gte(version, retired.refusedIn)) return undefined;
  return { ...shape, retired: undefined, lists: [place(retired.name, retired.dialect)] };
}

function moduleMaker(call: RemoteCall, plan: Plan): Maker[] {
  const rows = rowsOf(call, plan);
  const [first] = rows;
  if (!first) return [];
  const shapes = uniqueBy(
    rows.flatMap(({ pools }) => pools),
    ({ each = [], defaultName }) => JSON.stringify([showPath(each), defaultName]),
  );
  return [
    {
      planned: call,
      resourceKind: first.resourceKind,
      provider: first.providers?.[0],
      object: known(call.given),
      shapes,
    },
  ];
}

function known(object: MapValue): MapValue {
  return { ...object, fields: object.fields.map((field) => ({ ...field, value: withoutBlanks(field.value) })) };
}

export function poolsOf(maker: Maker): WrittenPool[] {
  const { object } = maker;
  return maker.shapes.flatMap((shape) =>
    mapsOf(object, shape).map((map) => ({ maker, shape, object, map: withDefaults(map, object, shape) })),
  );
}

/** Whether there may be pools of this shape that cannot be seen. */
export function hasUnseenPools({ object }: Maker, { each = [] }: TerraformPool): boolean {
  if (each.at(-1) !== ANY_NAME) return gapsAlong(object, each).length > 0;
  const groups = settingAt(object, each.slice(0, -1));
  if (groups?.kind !== "map") return groups !== undefined;
  return isPartial(groups) || groups.fields.some(({ value }) => value.kind !== "map" && !isNull(value));
}

function mapsOf(object: MapValue, { each = [] }: TerraformPool): MapValue[] {
  if (each.at(-1) !== ANY_NAME) return mapsAt(object, each);
  return mapsAt(object, each.slice(0, -1))
    .flatMap(({ fields }) => fields)
    .flatMap(({ name, value, origin }) => {
      const key = { name: OWN_KEY, origin, value: string(name, { span: origin.span, trail: origin.trail }) };
      return value.kind === "map" ? { ...value, fields: [...value.fields, key] } : [];
    });
}

function withDefaults(pool: MapValue, object: MapValue, { defaults: name }: TerraformPool): MapValue {
  const defaults = name === undefined || pool.partial ? undefined : settingAt(object, [name]);
  if (defaults?.kind !== "map") return defaults ? { ...pool, partial: true } : pool;
  const inherited = defaults.fields.filter((field) => !fieldOf(pool, field.name) && field.name !== "name");
  return { ...pool, fields: [...pool.fields, ...inherited], partial: defaults.partial };
}
