// A template with many documents would be rendered whole for each of their lists. If none of the documents can affect
// another, each is rendered by itself instead, inside the `if` and `with` that it stands in.
import { startsWith } from "../../../base/collections";
import { slice, stringOf } from "../../../base/pieces";
import { Action, isAction, isControl, type Control, type Nodes, type TemplateNode } from "../syntax/ast";

/** A node, or a part of a text, with no `---` but at its very start. */
interface Segment {
  readonly node: TemplateNode;
  /** The controls around it, the outermost first. */
  readonly guards: readonly Control[];
  readonly isMarker: boolean;
}

const MARKER = /(\r?\n---(?=\s|$))/;

/** Bodies that print, one after the other, the documents of this one. Undefined if it cannot be cut. */
export function sectionsOf(body: Nodes, changesMaps: (body: Nodes) => boolean): TemplateNode[][] | undefined {
  const segments = segmentsOf(body, []);
  const start = segments.findIndex(({ node }) => prints(node));
  const prelude = segments.slice(0, Math.max(0, start));
  const runs: Segment[][] = [];
  for (const segment of segments.slice(prelude.length)) {
    if (segment.isMarker || runs.length === 0) runs.push([]);
    runs.at(-1)?.push(segment);
  }
  const isOpened = runs.slice(1).every((run) => isGuardedLike(run[0], run));
  const isClosed = runs.slice(1).every(([marker], index) => isGuardedLike(marker, runs[index] ?? []));
  if (runs.length < 2 || !(isOpened || isClosed) || shareVariables(runs)) return undefined;
  if (runs.slice(0, -1).some((run) => changesMaps(nested(run, 0)))) return undefined;
  return runs.map((run) => nested([...prelude, ...run], 0));
}

function segmentsOf(nodes: Nodes, guards: readonly Control[]): Segment[] {
  return nodes.flatMap((node): Segment[] => {
    if (isControl(node) && node.kind !== "range" && node.otherwise.length === 0) {
      const inner = segmentsOf(node.body, [...guards, node]);
      if (inner.some(({ isMarker }) => isMarker)) return inner;
    }
    if (node.kind !== "text") return [{ node, guards, isMarker: false }];
    let end = 0;
    return stringOf(node.text)
      .split(MARKER)
      .flatMap((part, index) => {
        const text = slice(node.text, end, (end += part.length));
        return part === "" ? [] : { node: { kind: "text", text }, guards, isMarker: index % 2 === 1 };
      });
  });
}

function prints(node: TemplateNode): boolean {
  if (node.kind === "text") return /^\s*[^\s#]/m.test(stringOf(node.text));
  if (isControl(node)) return node.body.some(prints) || node.otherwise.some(prints);
  return node.kind !== "print" || node.code.variables.length === 0;
}

/** Whether the `---` is printed whenever any of these segments is, so that they cannot run into another document. */
function isGuardedLike(marker: Segment | undefined, segments: readonly Segment[]): boolean {
  const guards = marker?.guards ?? [];
  return segments.every((segment) => segment.isMarker || !prints(segment.node) || startsWith(segment.guards, guards));
}

/** Whether a variable may carry a value from one of these to a later one. */
function shareVariables(runs: readonly (readonly Segment[])[]): boolean {
  const assigned = new Set<string>();
  return runs.some((run) => {
    const [free, own] = [new Set<string>(), new Set<string>()];
    const visit = (nodes: Nodes, outer: ReadonlySet<string>): void => {
      const declared = new Set(outer);
      for (const node of nodes.filter(isAction)) {
        const { reads, variables, declares } = node.code;
        for (const name of reads) if (!declared.has(name)) free.add(name);
        const scope = isControl(node) ? new Set(declared) : declared;
        for (const name of variables) if (declares) scope.add(name);
        for (const name of variables) own.add(name);
        if (isControl(node)) for (const branch of [node.body, node.otherwise]) visit(branch, scope);
      }
    };
    visit(nested(run, 0), new Set());
    const isShared = [...free].some((name) => assigned.has(name));
    for (const name of own) assigned.add(name);
    return isShared;
  });
}

/** Puts segments back inside their `if` and `with`, from this depth on. */
function nested(segments: readonly Segment[], depth: number): TemplateNode[] {
  const groups: Segment[][] = [];
  for (const segment of segments) {
    const [last, guard] = [groups.at(-1), segment.guards[depth]];
    if (guard && last?.[0]?.guards[depth] === guard) last.push(segment);
    else groups.push([segment]);
  }
  return groups.flatMap((group) => {
    const guard = group[0]?.guards[depth];
    if (!guard) return group.map(({ node }) => node);
    const { kind, source, enclosingBody, code, start, end } = guard;
    return new Action(kind, source, enclosingBody, code, start, end, nested(group, depth + 1));
  });
}
