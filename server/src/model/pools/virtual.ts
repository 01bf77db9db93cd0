import { VIRTUAL_NODES, type VirtualNodes } from "../../catalog/pools/virtual";
import type { Pool } from "./pool";

/** Which kind of virtual nodes a pool has, be it a Fargate profile or a Node from the cluster. */
export function virtualNodesOf({ taints }: Pool): VirtualNodes | undefined {
  return VIRTUAL_NODES.find(({ taint }) =>
    taints.some(({ key, value }) => key === taint.key && (taint.value ?? value) === value),
  );
}

export function isVirtual(pool: Pool): boolean {
  return virtualNodesOf(pool) !== undefined;
}
