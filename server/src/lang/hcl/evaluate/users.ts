// Who else reads a value. An edit that suits one reader may break another.
import { groupBy } from "../../../base/collections";
import { memoizeByIdentity } from "../../../base/memoize";
import type { HclNode, Name } from "../syntax/ast";
import { childrenOf, stringLiteralOf } from "../syntax/walk";

/** The names in a piece of code, each with the constant keys that follow it. */
export class References {
  private readonly paths = new Map<Name, readonly string[]>();
  private readonly overlaps = new Map<Name, readonly Name[]>();
  /** By the name, and then by the first key. A module may have thousands of references that begin with `var`. */
  private readonly index = new Map<string, ReadonlyMap<string | undefined, readonly Name[]>>();

  constructor(nodes: readonly HclNode[]) {
    for (const node of nodes) this.collect(node, []);
    for (const [name, namesakes] of groupBy([...this.paths.keys()], (each) => each.name))
      this.index.set(
        name,
        groupBy(namesakes, (each) => this.pathOf(each)[0]),
      );
  }

  /** Two references overlap unless their keys part ways: `local.a.x` reads nothing of `local.a.y`. */
  overlapping(reference: Name): readonly Name[] {
    const others = this.overlaps.get(reference) ?? this.findOverlapping(reference);
    this.overlaps.set(reference, others);
    return others;
  }

  private findOverlapping(reference: Name): Name[] {
    const [path, byKey] = [this.pathOf(reference), this.index.get(reference.name)];
    const groups = path.length === 0 ? [...(byKey?.values() ?? [])] : [byKey?.get(path[0]), byKey?.get(undefined)];
    const agrees = (key: string, index: number): boolean => index >= path.length || key === path[index];
    return groups.flatMap((group = []) =>
      group.filter((other) => other !== reference && this.pathOf(other).every(agrees)),
    );
  }

  private pathOf(reference: Name): readonly string[] {
    return this.paths.get(reference) ?? [];
  }

  private collect(node: HclNode, keys: readonly string[]): void {
    const [of, key] = node.kind === "call" && node.name === "lookup" ? node.args : [];
    const looked = stringLiteralOf(key);
    if (node.kind === "name") this.paths.set(node, keys);
    else if (node.kind === "access" && node.key.kind === "literal") this.collect(node.of, [node.key.text, ...keys]);
    else
      for (const child of childrenOf(node)) this.collect(child, child === of && looked !== undefined ? [looked] : []);
  }
}

const referencesWithin = memoizeByIdentity((extent: HclNode): References => new References([extent]));

export function otherUsersWithin(extent: HclNode, reference: Name): readonly Name[] {
  return referencesWithin(extent).overlapping(reference);
}
