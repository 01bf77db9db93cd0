import type { HclNode } from "./ast";
import { childrenOf, stepsOf } from "./walk";

export interface Reference {
  readonly node: HclNode;
  /** The name, and the constant keys that follow it. */
  readonly steps: readonly string[];
}

export function referencesIn(nodes: readonly HclNode[]): Reference[] {
  const references: Reference[] = [];
  const pending = [...nodes];
  for (let node = pending.pop(); node; node = pending.pop()) {
    const steps = node.kind === "name" || node.kind === "access" ? stepsOf(node) : undefined;
    if (steps) references.push({ node, steps });
    else for (const child of childrenOf(node)) pending.push(child);
  }
  return references;
}
