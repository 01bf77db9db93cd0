// How the rules that compare workloads with pools name them.
import { quote } from "../../base/display";
import type { Related } from "../../base/span";
import { showTaint, type Pool, type Taint } from "../../model/pools/pool";
import type { Workload } from "../../model/workloads/workload";
import { allOf } from "../shared/wording";

/** Such as `the NodePool "gpu"`, or `the pool "gpu" of module.eks`. */
export function objectName({ resourceKind, name }: Pool | Workload): string {
  if (resourceKind.startsWith("module."))
    return `${name === undefined ? "a pool" : `the pool ${quote(name)}`} of ${resourceKind}`;
  return name === undefined ? `the ${resourceKind}` : `the ${resourceKind} ${quote(name)}`;
}

export function taintList(taints: readonly Taint[]): string {
  return allOf(taints.map((taint) => quote(showTaint(taint))));
}

export function taintPlace(taint: Taint, pool: Pool): Related {
  const { at, addedBy } = taint;
  const message = addedBy
    ? `${addedBy} gives ${objectName(pool)} the taint`
    : `Here ${objectName(pool)} gets the taint`;
  return { at, message: `${message} ${taintList([taint])}.` };
}
