import type { Repeat } from "../../../base/value";
import type { Project } from "../../project";

const CONTROL = /\{\{-?\s*(if|with|range|define|block|else|end)\b/g;

/** Whether one of the two keys is printed whenever the other is, since no block ends between them before one opens. */
export function alwaysMeet({ lost, kept }: Repeat, project: Project): boolean {
  const [first, second] = [lost.origin.span, kept.origin.span];
  if (first.file !== second.file || first.start >= second.start) return false;
  const between = project.read(first.file)?.text.slice(first.end, second.start) ?? "";
  let [open, closed] = [0, 0];
  for (const [, word] of between.matchAll(CONTROL)) {
    if (word === "define") return false;
    if (word === "end" || word === "else") [open, closed] = open > 0 ? [open - 1, closed] : [0, closed + 1];
    if (word !== "end") open++;
  }
  return open === 0 || closed === 0;
}
