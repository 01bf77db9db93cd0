// Taints that a platform adds to a pool and the provider reads back, so that every plan tries to remove them.
import lt from "semver/functions/lt";
import type { Patch } from "../../../base/edit";
import { contains } from "../../../base/span";
import { isNull, write, type Origin } from "../../../base/value";
import type { AddedTaint } from "../../../catalog/terraform/pool";
import { spanOf } from "../../../lang/hcl/syntax/walk";
import type { DriftingPool } from "../../../model/facts/drift";
import type { ListSite } from "../../../model/lists/list-site";
import { meets, settingOf } from "../../../model/pools/read-pools";
import { ignoreChangesFor } from "../blocks/block-lists";
import type { Plan } from "../plan";
import type { DeclaredPool } from "./declarations";
import type { PoolLists } from "./lists";
import { blocksBehind } from "./miswritten-lists";

/** At most one, since the fix for the first ends the others too. */
export function driftSites(pool: DeclaredPool, { lists, gaps }: PoolLists, plan: Plan): DriftingPool[] {
  const { declaration, shape } = pool;
  const { block, isCertain } = declaration.planned;
  const entries = lists.flatMap(({ site }) => site.entries);
  const isSeen = gaps.length === 0 && entries.every(({ key }) => key.text !== undefined);
  if (!shape.drifts || !isCertain || !isSeen || meets(pool, shape.when) !== true) return [];

  const path = [...(shape.each ?? []), ...(shape.lists?.[0]?.path ?? [])];
  const exemption = block.type === "resource" ? ignoreChangesFor(block, { path }, indexesOf(pool)) : undefined;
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
  if (!added || !cause || (exemption && exemption.ignored !== "none")) return [];

  const list = lists.at(-1)?.site;
  // A module sets its own bounds on the provider, and a later provider takes only blocks.
  const canRaise = list && blocksBehind(list.holder);
  return [
    {
      kind: "drifting-pool",
      at: added.onChange === "replace" && list ? list.holder.origin : cause,
      cause,
      added,
      platform: shape.platform?.name ?? declaration.resourceKind,
      provider: provider && {
        ...provider,
        name: declaration.provider.name,
        raise: canRaise ? provider.raise : () => undefined,
      },
      exemption,
      listing: added.canBeListed ? listing(pool, list, added, cause) : undefined,
    },
  ];
}

/** Where a pool is one of several blocks, its place among them. */
function indexesOf({ map, object, shape }: DeclaredPool): number[] {
  const siblings = shape.each && object.fields.find(({ name }) => name === shape.each?.[0])?.value;
  return siblings?.kind === "list" ? [siblings.items.indexOf(map)] : [];
}

/** Writes the added taint into the pool's list. */
function listing(
  pool: DeclaredPool,
  list: ListSite | undefined,
  { taint }: AddedTaint,
  cause: Origin,
): Patch | undefined {
  const { block, scope } = pool.declaration.planned;
  const value = list?.holder.value;
  // Text that also serves pools of another kind would give them the taint too.
  const isOwn = (origin: Origin): boolean => contains(spanOf(block), origin.span);
  if ((scope?.repeated || scope?.called) && !isOwn(cause) && isOwn((value ?? pool.map).origin)) return undefined;
  if (value) return write(value, isNull(value) ? { op: "set", to: [taint] } : { op: "append", entries: [taint] });
  return write(pool.map, { op: "add-field", name: pool.shape.lists?.[0]?.path.at(-1) ?? "", value: [taint] });
}
