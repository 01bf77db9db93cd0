// Paths, trees and graphs, whatever they are made of.

/** For paths of names or steps. A path starts with itself. */
export function startsWith<Step>(path: readonly Step[], prefix: readonly Step[]): boolean {
  return prefix.every((step, index) => path[index] === step);
}

interface Nested {
  readonly outer?: Nested | undefined;
}

/** Whether a branch of a template is another, or inside it. All are inside none. */
export function isWithin(inner: Nested | undefined, outer: Nested | undefined): boolean {
  let branch = inner;
  while (branch && branch !== outer) branch = branch.outer;
  return branch === outer;
}

/** A node of a graph, and all that it leads to. The graph may have rings. */
export function reachable<Node>(from: Node, next: (node: Node) => readonly Node[]): Set<Node> {
  const reached = new Set([from]);
  for (const node of reached) for (const neighbour of next(node)) reached.add(neighbour);
  return reached;
}
