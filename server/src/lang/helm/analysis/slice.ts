// Extends the relevant nodes of a template to all that they depend on: the assignments of their variables, the changes
// to the maps that they read, and the controls around those.
import { isAction, type Action, type Nodes } from "../syntax/ast";
import type { Marks } from "./pruning";
import { WHOLE, type Names } from "./writes";

/** `namesReadBy` gives the fields and keys that an action may read, with those of the defines that it includes. */
export function extendSlice(body: Nodes, marks: Marks, namesReadBy: (action: Action) => Iterable<string>): void {
  const { relevant, needed, inlined, writes, traits } = marks;
  const wanted = new Set([WHOLE]);
  const isWanted = (names: Iterable<string>): boolean => [...names].some((name) => wanted.has(name));
  let isFirstPass = true;
  // It goes backwards, so that `wanted` has what is read further down.
  const visit = (nodes: Nodes): boolean => {
    let isAny = false;
    for (const node of nodes.toReversed()) {
      if (!isAction(node)) continue;
      const [inOtherwise, inBody] = [visit(node.otherwise), visit(node.body)];
      const isAssigned = traits.lists && node.code.variables.some((name) => name !== "$_" && wanted.has(name));
      const written: Names | undefined = writes?.byAction.get(node);
      const isWritten = written !== undefined && isWanted(written);
      // The pruned define would keep only the changes that its own lists need.
      if (isWritten && isFirstPass && isWanted([...written].filter((name) => name !== WHOLE))) inlined.delete(node);
      if (inOtherwise || inBody || isAssigned || isWritten) relevant.add(node);
      if (writes && (relevant.has(node) || needed.has(node))) for (const name of namesReadBy(node)) wanted.add(name);
      if (!relevant.has(node)) continue;
      for (const name of node.code.reads) wanted.add(name);
      isAny = true;
    }
    return isAny;
  };
  visit(body);
  isFirstPass = false;
  // A map keeps a change for the next round of a loop, and for a reader that an earlier pass has only just added.
  for (let size = 0; writes && size < relevant.size; visit(body)) size = relevant.size;
}
