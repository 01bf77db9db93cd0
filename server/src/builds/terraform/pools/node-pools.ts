// Pools from the resources and public modules of the catalog. One that is left out, or is wrongly taken to have no
// other labels or taints, causes false warnings.
import { uniqueBy } from "../../../base/collections";
import { once } from "../../../base/memoize";
import { isString, type Value } from "../../../base/value";
import { ROOT, type Path } from "../../../catalog/resource";
import { CLUSTER_TAG, isPoolLike, isPoolLikeModule } from "../../../catalog/terraform/nodes";
import { findPoolResource } from "../../../catalog/terraform/pool-resources";
import { isBlankValue } from "../../../lang/hcl/evaluate/placeholders";
import { isWhollyKnown } from "../../../lang/hcl/evaluate/values";
import { addressOf } from "../../../lang/hcl/modules/downloads";
import type { Block } from "../../../lang/hcl/syntax/ast";
import { labelOf, nameOf, textOf } from "../../../lang/hcl/syntax/walk";
import type { Gap, GapReason } from "../../../model/gap";
import { openPool, taintsOf, unreadPool, type Pool, type Taint } from "../../../model/pools/pool";
import { meets, readPool, settingOf } from "../../../model/pools/read-pools";
import { gapsOfSites } from "../../../model/find-gaps";
import { label, type Requirements } from "../../../model/requirement";
import { isLive, labelSpanOf } from "../arguments";
import type { Plan, PlannedObject } from "../plan";
import { driftSites } from "./drift";
import { gapOfName, listsOfPool, namedLists, writtenName, type PoolLists } from "./lists";
import { namedIn, reachesNodes, speaksOf } from "./machines";
import {
  hasUnseenPools,
  isInKnownModule,
  isKnownModule,
  poolMakers,
  poolsOf,
  type Maker,
  type WrittenPool,
} from "./declarations";

export function readPools(plan: Plan): PlannedObject[] {
  return objectsOf(plan.once(poolMakers), plan);
}

/** The pools of blocks that make none only because a variable is left blank, for a value that we cannot see. */
export function readAwaitedPools(plan: Plan): PlannedObject[] {
  const making = liveMakers(plan).filter((maker) => mayMakeOthers(maker) || poolsOf(maker).some(isCreated));
  const busy = new Set(making.map(({ planned }) => planned.block));
  const isIdle = (block: Block): boolean => !busy.has(block);
  const blocks = [
    ...plan.declarations("resource").filter((block) => findPoolResource(labelOf(block))),
    ...plan.declarations("module").filter(isKnownModule),
  ];
  const open = blocks.some(isIdle) && plan.withUnknown((_, value) => isBlankValue(value) && !isString(value));
  return open
    ? objectsOf(
        liveMakers(open).filter(({ planned }) => isIdle(planned.block)),
        open,
      )
    : [];
}

function objectsOf(makers: readonly Maker[], plan: Plan): PlannedObject[] {
  const standIns = once(() => {
    const open = makers.filter((maker) => isLive(maker.planned) && mayMakeOthers(maker));
    return new Set(uniqueBy(open, ({ planned }) => planned.block));
  });
  return makers.map((maker) => {
    const { planned } = maker;
    const pools = poolsOf(maker).map((pool) => ({ pool, lists: once(() => listsOfPool(pool, plan)) }));
    return {
      resource: planned,
      *sites() {
        const maps = uniqueBy(
          maker.shapes.flatMap(({ byName }) => byName ?? []),
          ({ taints }) => taints,
        );
        yield* maps.flatMap((byName) => namedLists(maker, byName));
        for (const { pool, lists } of pools) {
          if (!pool.shape.byName) yield* [...lists().lists.map(({ site }) => site), ...lists().others];
          yield* driftSites(pool, lists(), plan);
        }
      },
      *clusterObjects() {
        if (!isLive(planned)) return;
        for (const { pool, lists } of pools) if (isCreated(pool)) yield poolOf(pool, lists());
        if (standIns().has(maker)) yield standInPool(planned.block, "unknown-pools");
      },
    };
  });
}

function liveMakers(plan: Plan): Maker[] {
  return plan.once(poolMakers).filter(({ planned }) => isLive(planned));
}

function isCreated(pool: WrittenPool): boolean {
  return meets(pool, pool.shape.when) !== false;
}

/** It stands for all the pools of a block that cannot be seen. */
function standInPool(block: Block, reason: GapReason): Pool {
  return unreadPool(resourceKindOf(block), { reason, at: labelSpanOf(block) });
}

function poolOf(pool: WrittenPool, { lists, gaps }: PoolLists): Pool {
  const { maker, shape } = pool;
  const { block } = maker.planned;
  // The arguments of a whole module are those of its other pools too.
  const flags = shape.scripts || shape.open === true ? namedIn(pool.map, maker.resourceKind).filter(reachesNodes) : [];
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
  const read = openPool(readPool(pool, { ...shape, labels }, written, resourceKindOf(block)), [
    ...setupGaps,
    ...(shared ? [] : [gapOfName(pool)]),
  ]);
  const isNamedInText = shape.name ? settingOf(pool, shape.name) !== undefined : false;
  return {
    ...read,
    at: shape.each || isNamedInText ? read.at : labelSpanOf(block),
    labels: inForce(read.labels, pool),
  };
}

function withPrefix(taint: Taint, prefix = ""): Taint {
  return taint.key === undefined ? taint : { ...taint, key: prefix + taint.key };
}

function mayLabel(script: Value): boolean {
  return !isWhollyKnown(script) || speaksOf(/label|taint/i, script);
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
export function readUnknownPools(plan: Plan): PlannedObject[] {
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
  const live = [...resources, ...modules].filter((each) => isLive(each) && !isInKnownModule(each));
  return uniqueBy(live, ({ block }) => block).map((resource) => ({
    resource,
    clusterObjects: () => [standInPool(resource.block, "unknown-pool-kind")],
  }));
}

function resourceKindOf(block: Block): string {
  return block.type === "module" ? `module.${labelOf(block)}` : labelOf(block);
}
