// The pools that a plan's resources and module calls describe, each as one map of settings.
import gte from "semver/functions/gte";
import lt from "semver/functions/lt";
import valid from "semver/functions/valid";
import { groupBy, uniqueBy } from "../../../base/collections";
import { memoizeByText } from "../../../base/memoize";
import type { Question } from "../../../base/question";
import type { Span } from "../../../base/span";
import { causeIn, childValuesOf, fieldOf, isNull, isPartial, type MapValue } from "../../../base/value";
import { place, showPath, type Addition, type Conditional } from "../../../catalog/row";
import { findPoolModules } from "../../../catalog/terraform/pool-modules";
import { findPoolResource, POOL_RESOURCES } from "../../../catalog/terraform/pool-resources";
import {
  ANY_NAME,
  listsOf,
  OWN_KEY,
  settingsOf,
  type PoolModule,
  type TerraformPool,
} from "../../../catalog/terraform/pool-row";
import type { Provider } from "../../../catalog/terraform/providers";
import { withoutBlanks } from "../../../lang/hcl/evaluate/placeholders";
import { questionOf } from "../../../lang/hcl/evaluate/terms";
import { string } from "../../../lang/hcl/evaluate/values";
import { addressOf, isCurrent } from "../../../lang/hcl/modules/downloads";
import { allows, newestAllowed, parseConstraint, providerOf, type Clause } from "../../../lang/hcl/modules/versions";
import type { Block } from "../../../lang/hcl/syntax/ast";
import { attributeOf, labelOf, spanOf, stringLiteralOf } from "../../../lang/hcl/syntax/walk";
import { gapsAlong, settingAt } from "../../../model/gap";
import { mapsAt } from "../../../model/lists/locate";
import { meets, type PoolSettings } from "../../../model/pools/settings";
import { isLive, remoteCalls, type RemoteCall } from "../arguments";
import { readResource } from "../blocks/resource-body";
import { downloadsOf } from "../files/module-files";
import type { Plan, PlannedInstance } from "../plan";

/** One instance of a resource or module call that has a row in the catalog. */
export interface PoolDeclaration {
  readonly planned: PlannedInstance;
  readonly resourceKind: string;
  readonly provider: Provider | undefined;
  readonly object: MapValue;
  readonly shapes: readonly TerraformPool[];
}

export interface DeclaredPool extends PoolSettings {
  readonly declaration: PoolDeclaration;
  readonly shape: TerraformPool;
}

const MOST_CONSTRAINTS = 100;

export function poolDeclarations(plan: Plan): PoolDeclaration[] {
  const resources = plan.resources(POOL_RESOURCES.map(({ type }) => type));
  const declarations = [
    ...resources.filter((each) => !isInKnownModule(each)).flatMap((each) => declaredByResource(each, plan)),
    ...plan.once(remoteCalls).flatMap((call) => declaredByModule(call, plan)),
  ];
  const inCluster = fitToCluster(declarations.filter(({ planned }) => isLive(planned)).flatMap(poolsOf));
  return declarations.map((declaration) => ({ ...declaration, shapes: declaration.shapes.map(inCluster) }));
}

function declaredByResource(planned: PlannedInstance, plan: Plan): PoolDeclaration[] {
  const { block, module, scope } = planned;
  const row = findPoolResource(labelOf(block));
  if (!row) return [];
  const lists = listsOf(row).filter(({ tagged }) => !tagged);
  const read = readResource(block, { lists }, module, scope, settingsOf(row));
  const provider = row.providers?.find(({ address }) => address === providerOf(block, module.module));
  const shapes = row.pools.map((shape) => beforeRetirement(shape, provider, plan) ?? shape);
  return [{ planned, resourceKind: row.type, provider, object: withoutBlankSettings(read), shapes }];
}

/** The shape with its retired list, unless the provider is known to refuse that. */
function beforeRetirement(shape: TerraformPool, provider: Provider | undefined, plan: Plan): TerraformPool | undefined {
  const { retired } = shape;
  if (!retired || !provider) return undefined;
  const version = plan.versions.of(provider)?.version;
  if (version !== undefined && gte(version, retired.refusedIn)) return undefined;
  return { ...shape, retired: undefined, lists: [place(retired.name, retired.dialect)] };
}

function declaredByModule(call: RemoteCall, plan: Plan): PoolDeclaration[] {
  const rows = catalogRowsOf(call, plan);
  const [first] = rows;
  if (!first) return [];
  const shapes = uniqueBy(
    rows.flatMap(({ pools }) => pools),
    ({ each = [], defaultName }) => JSON.stringify([showPath(each), defaultName]),
  );
  const { resourceKind, providers } = first;
  const object = withoutBlankSettings(call.given);
  const inForce = shapes.map((shape) =>
    shape.bootstrap ? inVersions(shape, (constraint) => hasVersion(call, constraint, plan)) : shape,
  );
  return [{ planned: call, resourceKind, provider: providers?.[0], object, shapes: inForce }];
}

/** Whether the version that a call gets surely meets a constraint. */
export function hasVersion(call: PlannedInstance, constraint: string, plan: Plan): boolean {
  return testOfVersion(versionOf(call, plan) ?? "")(constraint);
}

/** For the constraint of a call: whether the version that it gets surely meets another constraint. */
const testOfVersion = memoizeByText((written) => {
  const versions = newestAllowed(parseConstraint(written) ?? []);
  const isMet = (clauses: readonly Clause[] = []): boolean => versions.every((version) => allows(clauses, version));
  return memoizeByText((constraint) => versions.length > 0 && isMet(parseConstraint(constraint)), MOST_CONSTRAINTS);
}, MOST_CONSTRAINTS);

/** Leaves out what does not hold in every version of the module that may be in force. */
function inVersions(shape: TerraformPool, meetsConstraint: (constraint: string) => boolean): TerraformPool {
  const { bootstrap, fromZero } = shape;
  const holds = (fact: Conditional): boolean => fact.versions === undefined || meetsConstraint(fact.versions);
  const losses = bootstrap?.losses?.filter(holds).map((loss) => ({ ...loss, repairs: loss.repairs?.filter(holds) }));
  return { ...shape, bootstrap: bootstrap && { ...bootstrap, losses }, fromZero: fromZero?.filter(holds) };
}

function withoutBlankSettings(object: MapValue): MapValue {
  return { ...object, fields: object.fields.map((field) => ({ ...field, value: withoutBlanks(field.value) })) };
}

export function poolsOf(declaration: PoolDeclaration): DeclaredPool[] {
  const { object } = declaration;
  return declaration.shapes.flatMap((shape) =>
    mapsOf(object, shape).map((map) => ({ declaration, shape, object, map: withDefaults(map, object, shape) })),
  );
}

/** Where it is decided which other pools a declaration makes, that cannot be seen. Undefined if it makes no others. */
export function unseenPoolsAt({ planned, object, shapes: all }: PoolDeclaration): Span | undefined {
  const shapes = all.filter(({ isVirtual }) => !isVirtual);
  if (shapes.length === 0) return undefined;
  const { block, hasUnknownSiblings, isCertain, calls } = planned;
  // One that is not certain already stands in for the unknown instances.
  const call = isCertain ? calls.find((each) => each.caller.hasUnknownInstances(each.block)) : undefined;
  const repeated = isCertain && hasUnknownSiblings ? block : call?.block;
  if (repeated)
    return spanOf(attributeOf(repeated, "for_each")?.value ?? attributeOf(repeated, "count")?.value ?? repeated);
  return shapes.map((shape) => unknownGroupsAt(object, shape)).find((span) => span !== undefined);
}

/** What would tell which pools the arguments of a declaration make. */
export function questionsOfGroups({ object, shapes }: PoolDeclaration): (Question | undefined)[] {
  const holders = shapes.flatMap(({ each = [], isVirtual }) =>
    isVirtual ? [] : (settingAt(object, each.slice(0, -1)) ?? []),
  );
  return holders.flatMap((holder) => [holder, ...(holder === object ? [] : childValuesOf(holder))].map(questionOf));
}

function unknownGroupsAt(object: MapValue, { each = [] }: TerraformPool): Span | undefined {
  if (each.at(-1) !== ANY_NAME) return gapsAlong(object, each)[0]?.at;
  const groups = settingAt(object, each.slice(0, -1));
  if (groups?.kind !== "map" || isPartial(groups)) return groups?.origin.span;
  return groups.fields.find(({ value }) => value.kind !== "map" && !isNull(value))?.value.origin.span;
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
  if (defaults?.kind !== "map") return defaults ? { ...pool, partial: true, cause: causeIn(defaults) } : pool;
  const inherited = defaults.fields.filter((field) => !fieldOf(pool, field.name) && field.name !== "name");
  return { ...pool, fields: [...pool.fields, ...inherited], partial: defaults.partial, cause: defaults.cause };
}

/**
 * GKE taints a pool with GPUs only if the cluster already has a plain pool. A default pool comes first, and so never gets
 * that taint. If the root module makes the cluster and no plain pool, the taint depends on pools that cannot be seen.
 */
function fitToCluster(pools: readonly DeclaredPool[]): (shape: TerraformPool) => TerraformPool {
  const hasDefaultPool = ({ declaration }: DeclaredPool): boolean => declaration.shapes.some((each) => each.isDefault);
  const inDoubt = [...groupBy(pools, ({ shape }) => shape.platform?.name)]
    .filter(([, peers]) => peers.some(hasDefaultPool) && !peers.some(isPlain))
    .map(([platform]) => platform);
  return (shape) => (shape.isDefault || inDoubt.includes(shape.platform?.name) ? withoutPlainPool(shape) : shape);
}

function withoutPlainPool(shape: TerraformPool): TerraformPool {
  const taints = dependentIn(shape).flatMap((addition) => addition.taints ?? []);
  return {
    ...shape,
    additions: shape.additions?.flatMap((addition) =>
      !addition.needsPlainPool ? addition : shape.isDefault ? [] : { ...addition, dependsOnMore: true },
    ),
    drifts: shape.drifts?.filter(({ taint }) => !taints.includes(taint)),
  };
}

function dependentIn({ additions = [] }: TerraformPool): Addition[] {
  return additions.filter(({ needsPlainPool }) => needsPlainPool);
}

function isPlain(pool: DeclaredPool): boolean {
  return isCreated(pool) && dependentIn(pool.shape).every(({ when }) => meets(pool, when) !== true);
}

export function isCreated(pool: DeclaredPool): boolean {
  return meets(pool, pool.shape.when) !== false;
}

/** A commit may be all digits, but has neither the "v" nor a dot. */
const RELEASE_TAG = /^(?:refs\/tags\/)?(?=v|\d+\.)v?(\d+(?:\.\d+){0,2})$/;

export function isKnownModule(call: Block): boolean {
  return findPoolModules(addressOf(call).module).length > 0;
}

/** Whether it is part of a public module of the catalog. That is judged by its arguments, not by its resources. */
export function isInKnownModule({ calls }: PlannedInstance): boolean {
  return calls.some(({ block }) => isKnownModule(block));
}

/** The catalog's rows for a public module, one for each version that may be in force. */
function catalogRowsOf(call: PlannedInstance, plan: Plan): PoolModule[] {
  const rows = findPoolModules(addressOf(call.block).module);
  const clauses = rows.length > 1 ? parseConstraint(versionOf(call, plan) ?? "") : undefined;
  const allowed = clauses ? rows.filter((row) => allowsRow(clauses, row)) : [];
  return allowed.length > 0 ? allowed : rows;
}

function versionOf({ block, module }: PlannedInstance, { root, project }: Plan): string | undefined {
  const key = module.keyOf(block);
  const download = downloadsOf(root, project).find((each) => each.key === key && isCurrent(each, block));
  const tag = RELEASE_TAG.exec(addressOf(block).ref ?? "")?.[1];
  return valid(download?.version) ?? tag ?? stringLiteralOf(attributeOf(block, "version")?.value);
}

function allowsRow(clauses: readonly Clause[], { majors: [first, last] = [0, Infinity] }: PoolModule): boolean {
  // If any version of the row is allowed, so is its first, or one at or just after a bound.
  const nextPatch = (version: string): string => version.replace(/\d+$/, (patch) => `${Number(patch) + 1}`);
  const bounds = clauses.flatMap(({ version }) => [version, nextPatch(version)]);
  return [`${first}.0.0`, ...bounds].some(
    (version) => parseInt(version) >= first && parseInt(version) <= last && allows(clauses, version),
  );
}

/** Whether the provider may be older than this. Where nothing pins it, a module that is not on disk may hold it back. */
export function mayBeOlder({ provider }: PoolDeclaration, version: string | undefined, plan: Plan): boolean {
  if (version === undefined) return false;
  const inForce = provider && plan.versions.of(provider);
  if (!inForce || lt(inForce.version, version)) return true;
  const hasUnseenModule = plan.once(remoteCalls).some(({ block, module }) => !module.moduleOf(block));
  return hasUnseenModule && inForce.alsoAllowed.some((older) => lt(older, version));
}
