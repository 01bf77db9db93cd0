// Prunes a template to what can matter to a list, by the marks that scan.ts and slice.ts give it. Most renderings are of the
// pruned template.
import { linesOf, stringOf } from "../../../base/pieces";
import { newPiece, unknownDatum, type Piece } from "../evaluate/datum";
import { partOf, printedBy } from "../evaluate/text";
import { isAction, isControl, type Nodes, type TemplateNode } from "../syntax/ast";
import { Marks, type PrunedTemplate } from "./marks";

/** The most that one level of YAML is taken to be indented. */
const WIDEST_STEP = 4;
const SKIPPED = newPiece("", unknownDatum("skipped"));

export function prune(marks: Marks): PrunedTemplate {
  const pruned = new Map<Nodes, Nodes>();
  const wanted = new Set<string>();
  // It goes backwards, so that `wanted` has the variables that are read further down.
  const visit = (nodes: Nodes): void => {
    const skippable = new Set<TemplateNode>();
    for (const node of nodes.toReversed()) {
      if (!isAction(node)) continue;
      if (isAwayFromLists(node, marks, wanted)) {
        skippable.add(node);
        continue;
      }
      for (const branch of [node.otherwise, node.body]) if (branch.length > 0) visit(branch);
      for (const name of node.code.reads) wanted.add(name);
    }
    pruned.set(nodes, shortened(nodes, skippable, marks));
  };
  visit(marks.body);
  return pruned;
}

function isLive(node: TemplateNode, { relevant, needed }: Marks, wanted: ReadonlySet<string>): boolean {
  if (!isAction(node) || relevant.has(node) || needed.has(node)) return true;
  const { variables, declares } = node.code;
  // What `=` assigns may be read further up, in the next round of a loop.
  return variables.some((name) => !declares || wanted.has(name));
}

/** Whether a node is in no list, and prints only lines that are indented too far to be around one. */
function isAwayFromLists(node: TemplateNode, marks: Marks, wanted: ReadonlySet<string>): boolean {
  if (node.kind === "text") return hasOnlyDeepLines(stringOf(node.text), marks.deepest);
  if (isLive(node, marks, wanted)) return false;
  const holds = (inner: TemplateNode): boolean => isAwayFromLists(inner, marks, wanted);
  return !isControl(node) || (node.body.every(holds) && node.otherwise.every(holds));
}

/** Whether each line that begins in this text is indented beyond `deepest`, blank lines and comments aside. */
function hasOnlyDeepLines(text: string, deepest: number): boolean {
  for (let start = text.indexOf("\n") + 1; start > 0; start = text.indexOf("\n", start) + 1) {
    let end = start;
    while (text[end] === " ") end++;
    if (end - start <= deepest && /[^\s#]/.test(text.charAt(end))) return false;
  }
  return true;
}

/** A skipped action leaves an unknown piece if it prints. A deep line is dropped, unless a kept action prints into it. */
function shortened(nodes: Nodes, skippable: ReadonlySet<TemplateNode>, marks: Marks): TemplateNode[] {
  const { traits, needed, deepestSpec } = marks;
  // The fields of a `spec` show where a list belongs that is missing or too far left.
  const deepest = marks.deepest > deepestSpec ? marks.deepest : deepestSpec + WIDEST_STEP;
  const kept: TemplateNode[] = [];
  let pieces: Piece[] = [];
  /** Where the last line begins among the pieces, if it may be dropped. */
  let droppable: number | undefined;
  const flush = (): void => {
    if (pieces.length > 0) kept.push({ kind: "text", text: pieces });
    pieces = [];
    droppable = undefined;
  };
  for (const node of nodes) {
    if (node.kind === "text") {
      linesOf(node.text, partOf).forEach((line, index) => {
        if (index > 0) {
          if (droppable !== undefined) pieces.length = droppable;
          const text = stringOf(line);
          const margin = text.search(/\S/) - text.indexOf("\n") - 1;
          droppable = traits.lists && margin > deepest && !needed.has(node) ? pieces.length : undefined;
        }
        for (const piece of line) pieces.push(piece);
      });
    } else if (!skippable.has(node)) {
      flush();
      kept.push(node);
    } else if (node.kind === "print" && node.code.variables.length === 0)
      pieces.push(printedBy({ action: node, guard: undefined, inner: undefined }, SKIPPED));
  }
  flush();
  return kept;
}
