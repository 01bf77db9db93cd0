// Pools whose files are still there, though a change has taken them out of what is deployed.
import { groupBy } from "../../base/collections";
import type { Pool } from "../../model/pools/pool";
import { destinationOf, provenanceOf, topOf } from "../../model/provenance";
import { sourceKeyOf } from "../clusters/sources";

/**
 * With one commit alone, such a pool may be applied by hand. The other shows that Flux, Argo CD or a kustomization had
 * it, and that it was dropped from there or went with its cluster.
 */
export function abandonedAmong(before: readonly Pool[], after: readonly Pool[], lost: readonly Pool[]): Set<Pool> {
  const textOf = ({ resourceKind, name, at }: Pool): string => JSON.stringify([resourceKind, name, at.file]);
  const sourceOf = (pool: Pool): string => sourceKeyOf(provenanceOf(pool));
  const isSynced = (pool: Pool): boolean => destinationOf(provenanceOf(pool)) !== undefined;
  const isLoose = (pool: Pool): boolean => topOf(provenanceOf(pool)).path === pool.at.file;
  const [twins, sources, gone] = [groupBy(before, textOf), new Set(after.map(sourceOf)), new Set(lost)];
  // A source that has no pool left may have moved to another repository.
  const isDropped = (old: Pool, pool: Pool): boolean =>
    isSynced(old)
      ? sources.has(sourceOf(old)) || gone.has(old)
      : sources.has(sourceOf(old)) && isLoose(pool) && !isLoose(old);
  return new Set(
    after.filter((pool) => !isSynced(pool) && twins.get(textOf(pool))?.every((old) => isDropped(old, pool))),
  );
}
