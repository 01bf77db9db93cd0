// Taints that a cloud adds to a pool, which then keep the plan from emptying.
import lt from "semver/functions/lt";
import type { Patch } from "../../../base/edit";
import { contains } from "../../../base/span";
import { isNull, valueAt, write, type Origin, type Value } from "../../../base/value";
import { spanOf } from "../../../lang/hcl/syntax/walk";
import type { DriftingPool } from "../../../model/facts/drift";
import { meets, settingOf } from "../../../model/pools/settings";
import { ignoreChangesFor, isInBlocks } from "../blocks/block-lists";
import type { Plan } from "../plan";
import type { DeclaredPool } from "./declarations";
import type { PoolLists } from "./lists";

/** A taint that the platform adds and the provider reads back. At most one, since its fix ends the others too. */
export function* driftSites(pool: DeclaredPool, { lists, gaps }: PoolLists, plan: Plan): Iterable<DriftingPool> {
  const { declaration, shape } = pool;
  const { block, isCertain } = declaration.planned;
  const entries = lists.flatMap(({ site }) => site.entries);
  const isSeen = gaps.length === 0 && entries.every(({ key }) => key.text !== undefined);
  if (!shape.drifts || !isCertain || !isSeen || meets(pool, shape.when) !== true) return;

  const path = [...(shape.each ?? []), ...(shape.lists?.[0]?.path ?? [])];
  const exemption = block.type === "resource" ? ignoreChangesFor(block, path, indexesOf(pool)) : undefined;
  const provider = declaration.provider && plan.versions.of(declaration.provider);
  const added = shape.drifts.find(
    ({ when, taint, since, endsIn, onChange }) =>
      meets(pool, [when]) === true &&
      (since === undefined || (provider && !lt(provider.version, since))) &&
      (endsIn === undefined || (provider && lt(provider.version, endsIn))) &&
      (onChange === "update" || entries.length > 0) &&
      !entries.some(({ key }) => taint.startsWith(`${key.text ?? ""}=`)),
  );
  const cause = added && settingOf(pool, added.when.path)?.origin;
  if (!added || !cause || (exemption && exemption.ignored !== "none")) return;

  const list = lists.at(-1)?.site;
  // A module sets its own bounds on the provider, and a later provider takes only blocks.
  const raise = provider && list && isInBlocks(list.holder) ? provider.raise : () => undefined;
  yield {
    kind: "drifting-pool",
    at: added.onChange === "replace" && list ? list.holder.origin : cause,
    cause,
    added,
    platform: shape.platform?.name ?? declaration.resourceKind,
    provider: provider && { ...provider, name: declaration.provider.name, raise },
    exemption,
    listing: added.canBeListed ? listing(pool, list?.holder.value, added.taint, cause) : undefined,
  };
}

/** Where a pool is one of several blocks, its place among them. */
function indexesOf({ map, object, shape }: DeclaredPool): number[] {
  const siblings = shape.each && valueAt(object, shape.each[0] ?? "");
  return siblings?.kind === "list" ? [siblings.items.indexOf(map)] : [];
}

/** Writes the added taint into the pool's list, which is `value` if it has one. */
function listing(pool: DeclaredPool, value: Value | undefined, taint: string, cause: Origin): Patch | undefined {
  const { block, scope } = pool.declaration.planned;
  // Text that also serves pools of another kind would give them the taint too.
  const isOwn = (origin: Origin): boolean => contains(spanOf(block), origin.span);
  if ((scope?.repeated || scope?.called) && !isOwn(cause) && isOwn((value ?? pool.map).origin)) return undefined;
  if (value) return write(value, isNull(value) ? { op: "set", to: [taint] } : { op: "append", entries: [taint] });
  return write(pool.map, { op: "add-field", name: pool.shape.lists?.[0]?.path.at(-1) ?? "", value: [taint] });
}
