// The kubelet's flag, the autoscaler's tags and Bottlerocket's table, known by their names in whatever makes a machine.
import { once } from "../../../base/memoize";
import { stringOf } from "../../../base/pieces";
import { isNull, type Field, type MapValue, type Value } from "../../../base/value";
import { EKS } from "../../../catalog/pools/platforms";
import { BOTTLEROCKET_TAINTS, MACHINE_TYPES } from "../../../catalog/terraform/documents";
import {
  JOINS_CLUSTER,
  JOINS_EKS,
  LAUNCH_TEMPLATE,
  NAMES_TAINTS,
  NODE_GROUP,
  SCRIPT_SOURCE,
  TAGGED_TYPES,
  USER_DATA,
} from "../../../catalog/terraform/nodes";
import { findPoolResource } from "../../../catalog/terraform/pool-resources";
import { withoutBase64 } from "../../../lang/hcl/evaluate/functions/encoding";
import type { HclScope } from "../../../lang/hcl/evaluate/scope";
import { list, map } from "../../../lang/hcl/evaluate/values";
import { localSourceOf } from "../../../lang/hcl/modules/module";
import type { Block, Expression, Item } from "../../../lang/hcl/syntax/ast";
import { attributeOf, labelOf, nameOf, spanOf, textOf } from "../../../lang/hcl/syntax/walk";
import { piecesOf } from "../../../lang/hcl/text/pieces";
import { NO_ITEMS, type Gap } from "../../../model/gap";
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
import type { Plan, PlannedObject } from "../plan";
import { isInKnownModule } from "./declarations";
import { launchTemplatesOf } from "./launch-templates";
import { decoded, flagAndTagSites, reachesNodes, scriptsMention, withUserData } from "./user-data";

const SELF_MANAGED_EKS = { ...EKS, nameLabels: [] };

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
      const isPool = (): boolean => isNode(machine) && !plan.once(templatesOfNodeGroups).has(machine.id);
      return { resource: machine, sites, clusterObjects: () => (isPool() ? [poolOf(machine, sites())] : []) };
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
  const named = { ...unreadPool(labelOf(block), gap, labelOf(block, 1)), at: labelSpanOf(block), unread: undefined };
  if (labelOf(block) === LAUNCH_TEMPLATE && script && scriptsMention(JOINS_EKS, script.value))
    return withUserData(
      { ...named, platform: SELF_MANAGED_EKS, labels: NO_ITEMS, taintGaps: [] },
      script.value,
      gap.at,
    );
  return {
    ...named,
    labels: { ...kubeletLabelsIn(decoded(given)), gaps: [gap] },
    taints: flags.flatMap((site) => taintsOf(site)),
    lists: flags.map(({ holder }) => holder),
  };
}

/** The ids of the launch templates whose nodes are those of a node group. */
function templatesOfNodeGroups(plan: Plan): ReadonlySet<string> {
  const groups = plan.resources([NODE_GROUP]).filter(isLive);
  return new Set(groups.flatMap((group) => launchTemplatesOf(group, plan) ?? []).map(({ id }) => id));
}

/** Undefined for a launch template that has none. */
export function userDataOf({ block, scope }: LiveBlock, argument = "user_data"): Value | undefined {
  const written = attributeOf(block, argument)?.value;
  const value = written && evaluateOnce(unzipped(written), scope);
  return isNull(value) ? undefined : value;
}

/** Whether the machines of an Auto Scaling group are a pool already, by their launch templates. */
export function hasKnownMachines(group: LiveInstance, plan: Plan): boolean {
  const joins = (userData: Value | undefined): boolean =>
    userData !== undefined && scriptsMention(JOINS_CLUSTER, userData);
  return (
    launchTemplatesOf(group, plan)
      ?.map((template) => userDataOf(template))
      .every(joins) ?? false
  );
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
