// What stands in place of a grid that has no row or no column.
import { withoutControls } from "../../server/src/base/display";
import { clusterName } from "../../server/src/placement/grid";
import { EDITOR_ADVICE } from "../../server/src/placement/summary";
import { someOf } from "../../server/src/placement/why-words";
import type { Filters, LabelledGrid } from "../src/placement/messages";
import { passes } from "./axis";

const POOLS = "A pool is a Node, or a node pool in Terraform, Karpenter, eksctl and the like.";
const WORKLOADS =
  "A workload is a manifest, chart or Terraform resource that runs pods. Excluded and git-ignored ones are left out.";

/** `clusters` are all of the scope. */
export function whyEmpty(shown: LabelledGrid | undefined, clusters: readonly LabelledGrid[], filters: Filters): string {
  if (!shown) return `No pools or workloads were found in the open folders. ${POOLS} ${WORKLOADS}`;
  const where =
    shown.cluster === undefined ? shown.label : `${shown.label} for the cluster ${withoutControls(shown.cluster)}`;
  if (shown.pools.length === 0) return `No pools were found in ${where}. ${POOLS} ${EDITOR_ADVICE.addPools}`;
  if (shown.workloads.length === 0) return `No workloads were found in ${where}. ${WORKLOADS}`;
  const axis = shown.workloads.some(passes(filters.workloads)) ? "pools" : "workloads";
  const others = clusters.filter((grid) => grid[axis].some(passes(filters[axis]))).map(clusterName);
  const elsewhere = others.length > 0 ? ` There is one in ${withoutControls(someOf(others))}.` : "";
  return `No ${axis === "pools" ? "pool" : "workload"} has "${filters[axis].trim()}" in its name or file.${elsewhere}`;
}
