// The pools of a root module, for placement. One that is left out, or wrongly taken as closed, causes false warnings.
import { uniqueBy } from "../../../base/collections";
import { stringOf } from "../../../base/pieces";
import { spanKey, type Span } from "../../../base/span";
import type { Value } from "../../../base/value";
import { ROOT, type Path } from "../../../catalog/resource";
import { CLUSTER_TAG, isPoolLike, isPoolLikeModule, JOINS_CLUSTER } from "../../../catalog/terraform/nodes";
import { findPoolResource } from "../../../catalog/terraform/pool-resources";
import { isWhollyKnown } from "../../../lang/hcl/evaluate/values";
import { addressOf } from "../../../lang/hcl/modules/downloads";
import type { Block } from "../../../lang/hcl/syntax/ast";
import { labelOf, nameOf, spanOf, textOf } from "../../../lang/hcl/syntax/walk";
import { piecesOf } from "../../../lang/hcl/text/pieces";
import type { Gap, GapReason } from "../../../model/gap";
import type { ListSite } from "../../../model/lists/list-site";
import { meets, settingOf } from "../../../model/pools/additions";
import { kubeletLabelsIn } from "../../../model/pools/node-labels";
import { openPool, taintsOf, unreadPool, type Pool, type Taint } from "../../../model/pools/pool";
import { readPool } from "../../../model/pools/read-pools";
import { gapsOfSites } from "../../../model/reading";
import { label, type Requirements } from "../../../model/requirement";
import { isLive, textsIn } from "../arguments";
import type { Plan, Planned } from "../plan";
import { isInKnownModule, isKnownModule } from "./module-rows";
import { gapOfName, listsOfPool, writtenName } from "./pool-lists";
import { decoded, machines, namedIn, type Machine } from "./user-data";
import { hasUnseenPools, poolMakers, poolsOf, type Maker, type WrittenPool } from "./written";

export function poolMembers(plan: Plan): Pool[] {
  return [
    ...madeBy(liveMakers(plan), plan),
    ...plan.once(machines).filter(isNode).map(machinePool),
    ...unreadPools(strangers(plan), "unknown-pool-kind"),
  ];
}

/** Those of the blocks that make none only because a variable is left blank, for a value that we cannot see. */
export function awaitedPools(plan: Plan, withoutBlanks: () => Plan): Pool[] {
  const making = liveMakers(plan).filter((maker) => mayMakeOthers(maker) || createdBy(maker).length > 0);
  const busy = new Set(making.map(({ planned }) => planned.block));
  const isIdle = (block: Block): boolean => !busy.has(block);
  const blocks = [
    ...plan.declarations("resource").filter((block) => findPoolResource(labelOf(block))),
    ...plan.declarations("module").filter(isKnownModule),
  ];
  if (!blocks.some(isIdle)) return [];
  const open = withoutBlanks();
  return madeBy(
    liveMakers(open).filter(({ planned }) => isIdle(planned.block)),
    open,
  );
}

function liveMakers(plan: Plan): Maker[] {
  return plan.once(poolMakers).filter(({ planned }) => isLive(planned));
}

function createdBy(maker: Maker): WrittenPool[] {
  return poolsOf(maker).filter((pool) => meets(pool, pool.shape.when) !== false);
}

function madeBy(makers: readonly Maker[], plan: Plan): Pool[] {
  const unread = unreadPools(
    makers.filter(mayMakeOthers).map(({ planned }) => planned),
    "unknown-pools",
  );
  return [...makers.flatMap(createdBy).map((pool) => poolOf(pool, plan)), ...unread];
}

function unreadPools(makers: readonly Planned[], reason: GapReason): Pool[] {
  return uniqueBy(makers, ({ block }) => spanKey(headOf(block))).map(({ block }) =>
    unreadPool(ownerOf(block), { reason, at: headOf(block) }),
  );
}

function poolOf(pool: WrittenPool, plan: Plan): Pool {
  const { maker, shape } = pool;
  const { block } = maker.planned;
  const { lists, gaps } = listsOfPool(pool, plan);
  // The arguments of a whole module are those of its other pools too.
  const flags = shape.scripts || shape.open === true ? flagsIn(pool.map, maker.resourceKind) : [];
  const taints = lists.flatMap(({ site, row }) =>
    taintsOf(site, row?.isStartup).map((taint) => withPrefix(taint, row?.tagged?.keyPrefix)),
  );
  const written = {
    taints: [...taints, ...flags.flatMap((site) => taintsOf(site))],
    taintGaps: [...gaps, ...gapsOfSites(flags)],
    lists: [...lists.map(({ site }) => site), ...flags].map(({ holder }) => holder),
  };
  const setupGaps = (shape.scripts ?? [])
    .flatMap((path) => settingOf(pool, path) ?? [])
    .filter(mayLabel)
    .map(({ origin }): Gap => ({ reason: "node-setup", at: origin.span }));
  const shared = sharedLabels(pool);
  const labels = [...shape.labels, ...(shared ?? [])];
  const read = openPool(readPool(pool, { ...shape, labels }, written, ownerOf(block)), [
    ...setupGaps,
    ...(shared ? [] : [gapOfName(pool)]),
  ]);
  const isNamedInText = shape.name ? settingOf(pool, shape.name) !== undefined : false;
  return { ...read, at: shape.each || isNamedInText ? read.at : headOf(block), labels: inForce(read.labels, pool) };
}

function withPrefix(taint: Taint, prefix = ""): Taint {
  return taint.key === undefined ? taint : { ...taint, key: prefix + taint.key };
}

/** The autoscaler's tags only repeat what the nodes get in another way. */
function flagsIn(settings: Value, resourceKind: string): ListSite[] {
  return namedIn(settings, resourceKind).filter(({ dialect }) => dialect.ignoredBy === undefined);
}

function mayLabel(script: Value): boolean {
  return !isWhollyKnown(script) || speaksOf(/label|taint/i, script);
}

function speaksOf(words: RegExp, settings: Value): boolean {
  return textsIn(decoded(settings)).some((text) => words.test(stringOf(piecesOf(text))));
}

/** Where a module keeps the labels of this pool. Undefined if that is unknown. */
function sharedLabels(pool: WrittenPool): Path[] | undefined {
  const [{ byName }, name] = [pool.shape, writtenName(pool)];
  if (!byName) return [];
  return name === undefined ? undefined : [byName.shared, name].map((key) => [ROOT, byName.labels, key]);
}

/** Of two maps with one label the later wins, and a name that gets a suffix is unknown to the platform's label. */
function inForce({ known, gaps }: Requirements, pool: WrittenPool): Requirements {
  const { keepsName, platform } = pool.shape;
  const unknown = meets(pool, keepsName) === true ? [] : (platform?.nameLabels ?? []);
  const last = new Map(
    known.map((each) => [
      each.key,
      unknown.includes(each.key) ? label(each.key, { reason: "platform-choice", at: each.at.span }, each.at) : each,
    ]),
  );
  return { known: [...last.values()], gaps };
}

function mayMakeOthers(maker: Maker): boolean {
  const { hasUnknownSiblings, isCertain, calls } = maker.planned;
  // One that stands in for unknown instances is as unknown as they are.
  const isOneOfMore = hasUnknownSiblings || calls.some(({ block, caller }) => caller.hasUnknownInstances(block));
  return (isCertain && isOneOfMore) || maker.shapes.some((shape) => hasUnseenPools(maker, shape));
}

/** Resources and modules that have no row in the catalog, and seem to make nodes. */
function strangers(plan: Plan): Planned[] {
  const isGroup = (block: Block): boolean =>
    labelOf(block) === "aws_autoscaling_group" && textOf(block).includes(CLUSTER_TAG);
  const resources = plan.instances(
    "resource",
    (block) => !findPoolResource(labelOf(block)) && (isPoolLike(labelOf(block)) || isGroup(block)),
  );
  const modules = plan.instances(
    "module",
    (block, caller) =>
      !isKnownModule(block) &&
      !caller.moduleOf(block) &&
      isPoolLikeModule(addressOf(block).module, block.items.map(nameOf)),
  );
  return [...resources, ...modules].filter((each) => isLive(each) && !isInKnownModule(each));
}

function isNode(machine: Machine): boolean {
  const { block, given } = machine;
  const isPool = block.type === "module" || findPoolResource(labelOf(block)) !== undefined;
  return !isPool && !isInKnownModule(machine) && speaksOf(JOINS_CLUSTER, given);
}

function machinePool({ block, given }: Machine): Pool {
  const flags = flagsIn(given, labelOf(block));
  const gap: Gap = { reason: "node-setup", at: headOf(block) };
  return {
    ...unreadPool(labelOf(block), gap, labelOf(block, 1)),
    unread: undefined,
    labels: { ...kubeletLabelsIn(decoded(given)), gaps: [gap] },
    taints: flags.flatMap((site) => taintsOf(site)),
    lists: flags.map(({ holder }) => holder),
  };
}

function ownerOf(block: Block): string {
  return block.type === "module" ? `module.${labelOf(block)}` : labelOf(block);
}

function headOf(block: Block): Span {
  return spanOf(block, block.labels.at(-1));
}
