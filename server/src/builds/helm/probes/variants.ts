// Each test near a list is turned by itself, so a branch that adds to a list is not yet seen together with its input.
import { groupBy } from "../../../base/collections";
import { spanKey } from "../../../base/span";
import { headOf } from "../../../lang/helm/output/lines";
import { listLines } from "../../../lang/helm/output/outline";
import { speaksOfList } from "../render/engine";
import { onePerWay, type RenderResult, type Use } from "../render/lists";

const MOST_VARIANTS = 4;

/** The uses of one template again, under the guesses that print other entries of the template's own. */
export function variantsIn(outcomes: readonly RenderResult[]): Use[] {
  const byEntries = [...groupBy(outcomes, ownEntriesIn)].filter(([entries]) => entries !== "");
  return onePerWay(outcomes.flatMap(({ uses }) => uses)).flatMap((use) =>
    byEntries
      .filter(([, alike]) => !alike.some(({ guesses }) => guesses === use.guesses))
      .slice(0, MOST_VARIANTS)
      .flatMap(([variant, [first]]) => (first ? { ...use, guesses: first.guesses, variant } : [])),
  );
}

function ownEntriesIn({ manifests }: RenderResult): string {
  const lines = manifests.flatMap(({ lines }) => [...listLines(lines, speaksOfList).keys()]);
  const heads = lines.filter(({ content }) => content.startsWith("-")).map(headOf);
  return [...new Set(heads.flatMap(({ piece, span }) => (piece?.written && span ? spanKey(span) : [])))].join();
}
