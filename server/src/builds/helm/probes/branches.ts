// Which branches of a template can be on together, and so print into the same list.
import { groupBy } from "../../../base/collections";
import { spanKey } from "../../../base/span";
import { headOf } from "../../../lang/helm/output/lines";
import { listLines } from "../../../lang/helm/output/outline";
import { mentionsListCached } from "../render/engine";
import { distinctUses, type RenderResult, type InputUse } from "../render/lists";
import type { Repeat } from "../../../base/value";
import type { Project } from "../../project";

const MOST_VARIANTS = 4;

const CONTROL = /\{\{-?\s*(if|with|range|define|block|else|end)\b/g;

/**
 * Each condition near a list is flipped by itself, so a branch that adds entries of its own is not seen together with
 * the input. This gives the template's uses again, under the guesses that switch such branches on.
 */
export function variantsIn(results: readonly RenderResult[]): InputUse[] {
  const byEntries = [...groupBy(results, ownEntriesIn)].filter(([entries]) => entries !== "");
  return distinctUses(results.flatMap(({ uses }) => uses)).flatMap((use) =>
    byEntries
      .filter(([, alike]) => !alike.some(({ guesses }) => guesses === use.guesses))
      .slice(0, MOST_VARIANTS)
      .flatMap(([variant, [first]]) => (first ? { ...use, guesses: first.guesses, variant } : [])),
  );
}

/** A key for the set of entries that are written in the template itself. */
function ownEntriesIn({ manifests }: RenderResult): string {
  const lines = manifests.flatMap(({ lines }) => [...listLines(lines, mentionsListCached).keys()]);
  const heads = lines.filter(({ content }) => content.startsWith("-")).map(headOf);
  return [...new Set(heads.flatMap(({ piece, span }) => (piece?.written && span ? spanKey(span) : [])))].join();
}

/** Whether one of two equal keys is printed whenever the other is. False if a block ends between them and another opens. */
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
