// Whether a cluster is known to have no nodes but those of its pools.
import { KARPENTER } from "../../catalog/pools/platforms";
import { nodesOf, type Pool } from "../../model/pools/pool";
import { chainOf, provenanceOf, type Completeness } from "../../model/provenance";
import { hasPools, type Outline } from "./infer";
import type { PoolSource } from "./sources";

/** `signs` are what the other files that may go to it say: that they install Karpenter, for one. */
export function isComplete(outline: Outline, all: readonly Outline[], signs: () => readonly Completeness[]): boolean {
  if (outline.declared?.isComplete) return hasPools(outline);
  const sources = [...outline.sources];
  const others = all.filter((other) => other !== outline);
  const makers = sources.filter(({ isMaker }) => isMaker);
  // Saved nodes that may be those of another cluster prove nothing of this one.
  const isListed = sources.some((source) => listsNodes(source) && !others.some((each) => each.sources.has(source)));
  if (!isListed && (makers.length === 0 || !makers.every(({ pools }) => pools.some(speaksForCluster)))) return false;

  const pools = sources.flatMap((source) => source.pools);
  if (pools.some(({ unread }) => unread) || (!isListed && others.some((other) => mayAddPools(other, outline))))
    return false;
  const said = new Set([...pools.flatMap(nodesOf).map(completenessOf), ...signs()]);
  return !said.has("open") && (!said.has("karpenter") || pools.some(isKarpenterPool));
}

export function listsNodes({ pools }: PoolSource): boolean {
  return pools.some((pool) => pool.isLive && speaksForCluster(pool));
}

function speaksForCluster(pool: Pool): boolean {
  return completenessOf(pool) !== undefined;
}

function completenessOf(pool: Pool): Completeness | undefined {
  return (
    pool.completeness ??
    chainOf(provenanceOf(pool)).find(({ makesCluster }) => makesCluster)?.makesCluster?.completeness
  );
}

/** It may be this very cluster, or its pools name the same one. */
function mayAddPools(other: Outline, { sources }: Outline): boolean {
  const nameOf = ({ pools }: PoolSource): string | undefined => pools[0]?.cluster;
  const names = new Set([...sources].flatMap((source) => nameOf(source) ?? []));
  const isPart = (source: PoolSource): boolean =>
    names.has(nameOf(source) ?? "") && !source.pools.some(speaksForCluster);
  return hasPools(other) && (other.mayBe.some((source) => sources.has(source)) || [...other.sources].some(isPart));
}

function isKarpenterPool({ platform, isLive }: Pool): boolean {
  return platform?.name === KARPENTER.name && !isLive;
}
