// How the rules that compare workloads with pools name them.
import { type Pool, showTaint, type Taint } from "../placement/pool";
import type { Workload } from "../placement/workload";
import type { Related } from "../values/span";
import { quote } from "../values/spelling";
import { allOf } from "./wording";

/** Such as `the NodePool "gpu"`, or `the pool "gpu" of module.eks`. */
export function theOne({ owner, name }: Pool | Workload): string {
  if (owner.startsWith("module.")) return `${name === undefined ? "a pool" : `the pool ${quote(name)}`} of ${owner}`;
  return name === undefined ? `the ${owner}` : `the ${owner} ${quote(name)}`;
}

export function taintList(taints: readonly Taint[]): string {
  return allOf(taints.map((taint) => quote(showTaint(taint))));
}

export function taintPlace(taint: Taint, pool: Pool): Related {
  const { at, addedBy } = taint;
  const message = addedBy ? `${addedBy} gives ${theOne(pool)} the taint` : `Here ${theOne(pool)} gets the taint`;
  return { at, message: `${message} ${taintList([taint])}.` };
}
