// Taints that a platform adds only beside a plain pool, as GKE does for GPUs.
import { groupBy } from "../../../base/collections";
import type { Addition } from "../../../catalog/resource";
import type { TerraformPool } from "../../../catalog/terraform/pool";
import { meets, type PoolSettings } from "../../../model/pools/additions";

interface Pool extends PoolSettings {
  readonly shape: TerraformPool;
  readonly maker: { readonly shapes: readonly TerraformPool[] };
}

/**
 * Fits shapes to the `pools` of a root module. A default pool comes first, and so never gets such a taint. Where the
 * module makes the cluster and no plain pool, it depends on pools that cannot be seen.
 */
export function amongPools(pools: readonly Pool[]): (shape: TerraformPool) => TerraformPool {
  const inDoubt = [...groupBy(pools, ({ shape }) => shape.platform?.name ?? "")].flatMap(([platform, peers]) =>
    peers.some(({ maker }) => maker.shapes.some(({ isDefault }) => isDefault)) && !peers.some(isPlain) ? platform : [],
  );
  return (shape) => (shape.isDefault || inDoubt.includes(shape.platform?.name ?? "") ? withoutPlainPool(shape) : shape);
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

function isPlain(pool: Pool): boolean {
  return (
    meets(pool, pool.shape.when) !== false && dependentIn(pool.shape).every(({ when }) => meets(pool, when) !== true)
  );
}
