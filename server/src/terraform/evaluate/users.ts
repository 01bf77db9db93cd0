// Who else reads a value. An edit that suits one reader may break another.
import type { Name, Node } from "../syntax/ast";
import { childrenOf, stringOf } from "../syntax/walk";

/** The names in a piece of code, each with the constant keys that follow it. */
export class References {
  private readonly paths = new Map<Name, readonly string[]>();
  private readonly overlaps = new Map<Name, readonly Name[]>();

  constructor(nodes: readonly Node[]) {
    for (const node of nodes) this.collect(node, []);
  }

  /** Two references overlap unless their keys part ways: `local.a.x` reads nothing of `local.a.y`. */
  overlapping(reference: Name): readonly Name[] {
    const others = this.overlaps.get(reference) ?? this.findOverlapping(reference);
    this.overlaps.set(reference, others);
    return others;
  }

  private findOverlapping(reference: Name): Name[] {
    const path = this.paths.get(reference) ?? [];
    return [...this.paths]
      .filter(([other]) => other !== reference && other.name === reference.name)
      .filter(([, keys]) => keys.every((key, index) => index >= path.length || key === path[index]))
      .map(([other]) => other);
  }

  private collect(node: Node, keys: readonly string[]): void {
    const [of, key] = node.kind === "call" && node.name === "lookup" ? node.args : [];
    const looked = stringOf(key);
    if (node.kind === "name") this.paths.set(node, keys);
    else if (node.kind === "access" && node.key.kind === "literal") this.collect(node.of, [node.key.text, ...keys]);
    else
      for (const child of childrenOf(node)) this.collect(child, child === of && looked !== undefined ? [looked] : []);
  }
}

const referencesByExtent = new WeakMap<Node, References>();

export function otherUsersWithin(extent: Node, reference: Name): readonly Name[] {
  const references = referencesByExtent.get(extent) ?? new References([extent]);
  referencesByExtent.set(extent, references);
  return references.overlapping(reference);
}
