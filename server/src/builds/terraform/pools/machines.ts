// The kubelet's flag, the autoscaler's tags and Bottlerocket's table, known by their names in whatever makes a machine.
import { once } from "../../../base/memoize";
import { stringOf } from "../../../base/pieces";
import type { Field, MapValue, Value } from "../../../base/value";
import { BOTTLEROCKET_TAINTS, MACHINE_TYPES } from "../../../catalog/terraform/documents";
import { JOINS_CLUSTER, NAMES_TAINTS, SCRIPT_SOURCE, TAGGED_TYPES, USER_DATA } from "../../../catalog/terraform/nodes";
import { findPoolResource } from "../../../catalog/terraform/pool-resources";
import { withoutBase64 } from "../../../lang/hcl/evaluate/functions/encoding";
import { withoutBlanks } from "../../../lang/hcl/evaluate/placeholders";
import type { HclScope } from "../../../lang/hcl/evaluate/scope";
import { list, map } from "../../../lang/hcl/evaluate/values";
import { localSourceOf } from "../../../lang/hcl/modules/module";
import type { Block, Expression, Item } from "../../../lang/hcl/syntax/ast";
import { labelOf, nameOf, spanOf, textOf } from "../../../lang/hcl/syntax/walk";
import { piecesOf } from "../../../lang/hcl/text/pieces";
import type { Gap } from "../../../model/gap";
import { locateByName, valuesIn } from "../../../model/lists/by-name";
import { listSite, type ListSite } from "../../../model/lists/list-site";
import { taintsOf, unreadPool, type Pool } from "../../../model/pools/pool";
import { kubeletLabelsIn } from "../../../model/pools/read-pools";
import type { Site } from "../../../model/site";
import {
  argumentOf,
  evaluateOnce,
  expandNested,
  isLive,
  labelSpanOf,
  nameSpanOf,
  remoteCalls,
  textsIn,
  type LiveBlock,
  type LiveInstance,
} from "../arguments";
import { withEffectsAtUse } from "../entries";
import type { Plan, PlannedObject } from "../plan";
import { isInKnownModule } from "./declarations";

/** These have readers of their own. */
const DELIVERS_OBJECTS = /^(kubernetes|kubectl|helm)_/;

/** A resource, a data source or the call of a local module, with only those of its settings that a machine may get. */
interface Machine extends LiveInstance {
  readonly given: MapValue;
}

export function readMachines(plan: Plan): PlannedObject[] {
  return [...machines(plan), ...plan.once(remoteCalls)]
    .filter((machine) => !isInKnownModule(machine))
    .map((machine) => {
      const sites = once(() => flagAndTagSites(machine.given, labelOf(machine.block)));
      return { resource: machine, sites, clusterObjects: () => (isNode(machine) ? [poolOf(machine, sites())] : []) };
    });
}

/** Whether it joins a cluster, and is no pool that another reader knows better. */
function isNode({ block, given }: Machine): boolean {
  return block.type !== "module" && !findPoolResource(labelOf(block)) && scriptsMention(JOINS_CLUSTER, given);
}

function poolOf({ block, given }: Machine, sites: readonly ListSite[]): Pool {
  const flags = sites.filter(reachesNodes);
  const script = given.fields.find(({ value }) => scriptsMention(JOINS_CLUSTER, value));
  const gap: Gap = { reason: "node-setup", at: (script ?? given).origin.span };
  return {
    ...unreadPool(labelOf(block), gap, labelOf(block, 1)),
    at: labelSpanOf(block),
    unread: undefined,
    labels: { ...kubeletLabelsIn(decoded(given)), gaps: [gap] },
    taints: flags.flatMap((site) => taintsOf(site)),
    lists: flags.map(({ holder }) => holder),
  };
}

/** The autoscaler's tags only repeat what the nodes get in another way. */
export function reachesNodes({ dialect }: ListSite): boolean {
  return dialect.ignoredBy === undefined;
}

export function scriptsMention(words: RegExp, settings: Value): boolean {
  return textsIn(decoded(settings)).some((text) => words.test(stringOf(piecesOf(text))));
}

export function flagAndTagSites(given: Value, resourceKind: string): ListSite[] {
  const settings = decoded(given);
  return locateByName(settings, resourceKind).map((site) => withEffectsAtUse(site, settings));
}

/** The value, followed by what its strings in Base64 stand for. */
function decoded(given: Value): Value {
  const texts = valuesIn(given).flatMap((value) => (withoutBase64(value) === value ? [] : withoutBase64(value)));
  return withoutBlanks(list([given, ...texts], given.origin));
}

function machines(plan: Plan): Machine[] {
  return (["resource", "data", "module"] as const)
    .flatMap((type) => [...plan.instances(type, isMachine)])
    .filter(isLive)
    .map((live) => ({ ...live, given: settingsOf(live, (item) => isWanted(item, live.block)) }));
}

function isMachine(block: Block): boolean {
  const isRead = block.type === "module" ? localSourceOf(block) !== undefined : !DELIVERS_OBJECTS.test(labelOf(block));
  return isRead && block.items.some((item) => isWanted(item, block));
}

/** Whether an item is user data, a tag, or anything else that names the flag or the tag. */
function isWanted(item: Item, block: Block): boolean {
  const [name, type] = [nameOf(item), block.type === "module" ? "" : labelOf(block)];
  if (block.type === "data") return SCRIPT_SOURCE.test(type);
  if (TAGGED_TYPES.includes(type) && /^tags?$/.test(name)) return true;
  if (item.kind === "block") return item.items.some((inner) => isWanted(inner, block));
  return USER_DATA.test(name) || NAMES_TAINTS.test(textOf(item.value));
}

function settingsOf(live: LiveBlock, wants: (item: Item) => boolean): MapValue {
  const { block, scope } = live;
  const items = new Map(block.items.filter(wants).map((item) => [nameOf(item), item]));
  const fields = [...items].map(([name, item]): Field => {
    const origin = { span: nameSpanOf(item) };
    if (item.kind === "attribute") return { name, origin, value: evaluateOnce(unzipped(item.value), scope) };
    const blocks = expandNested(live, name).blocks.map((inner) =>
      settingsOf(inner, name === "tag" ? () => true : wants),
    );
    return { name, origin, value: list(blocks, origin) };
  });
  return map(fields, { span: spanOf(block) });
}

function unzipped(expression: Expression): Expression {
  const isZipped = expression.kind === "call" && expression.name === "base64gzip";
  return isZipped ? (expression.args[0] ?? expression) : expression;
}

/** A table in the TOML settings that a Bottlerocket machine gets as its user data. */
const TABLE = "node-taints";

/** The EKS module puts its extra settings below `[settings.kubernetes]`, so the table may have no such prefix. */
const SETTING = /^[ \t]*(\[[ \t]*)?(settings\.)?(kubernetes\.)?["']?node-taints["']?[ \t]*[\].=]/m;

/** Those in a remote module's arguments are found with its other documents. */
export function readBottlerocketSettings(plan: Plan): PlannedObject[] {
  const textsOf = (live: LiveInstance): (Value | undefined)[] => {
    if (live.block.type !== "module") return [argumentOf(live, "user_data"), argumentOf(live, "user_data_base64")];
    return live.block.items.flatMap((item) =>
      item.kind === "attribute" && textOf(item).includes(TABLE) ? textsIn(evaluateOnce(item.value, live.scope)) : [],
    );
  };
  return [...plan.instances("module", givesTable), ...plan.resources(MACHINE_TYPES)].filter(isLive).map((resource) => ({
    resource,
    sites: () => textsOf(resource).flatMap((text) => bottlerocketSites(text, resource.scope)),
  }));
}

/** A local module may take it through more than we can compute. */
function givesTable(call: Block): boolean {
  return localSourceOf(call) !== undefined && textOf(call).includes(TABLE);
}

/** The table is known by its name alone, in whatever string it is. */
export function bottlerocketSites(given: Value | undefined, { reader }: HclScope): Site[] {
  const text = given && withoutBase64(given);
  const table = text && SETTING.test(stringOf(piecesOf(text))) ? reader.table(text, TABLE) : undefined;
  return table ? [listSite(undefined, table, BOTTLEROCKET_TAINTS, "Bottlerocket's settings")] : [];
}
