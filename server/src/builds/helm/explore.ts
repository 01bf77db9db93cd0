import { groupBy } from "../../base/collections";
import { attempt, NotChecked } from "../../base/limits";
import type { Turn } from "../../lang/helm/evaluate/conditions";
import { lineAt } from "../../lang/helm/output/lines";
import type { TemplateNode } from "../../lang/helm/syntax/ast";
import { guessKey } from "../../lang/helm/values/values";
import { play, type RenderResult } from "./outcome";
import type { TemplateRenderer } from "./renderer";

/**
 * Renders a template as it is, and then once more for each test near a list, with the input changed so that the test
 * comes out the other way. Every rendering is one that some user's values would give, so exclusive branches never
 * meet. Each test is turned once, so the work grows with the template and not with its combinations.
 *
 * Throws `NotChecked` if the template as it is passes a limit.
 */
export function explore(renderer: TemplateRenderer): RenderResult[] {
  const turned = new Map<TemplateNode, Set<string>>();
  const isNew = ({ node, guess }: Turn, hasObject: boolean): boolean => {
    const tried = turned.get(node) ?? new Set<string>();
    turned.set(node, tried);
    return tried.size < tried.add(`${String(hasObject)}${guessKey(guess)}`).size;
  };
  const played = new Set<string>();
  const outcomes = [play({ renderer, guesses: [] })];

  for (const outcome of outcomes) {
    // A list printed while its object is switched off shows nothing, so its tests are turned again with the object.
    const hasObject = outcome.manifests.some(({ lines }) => lineAt(lines, ["kind"]));
    for (const turns of sameTests(outcome.turns.filter((turn) => isNew(turn, hasObject)))) {
      const next = [...outcome.guesses, ...turns.map(({ guess }) => guess)];
      const world = next.map(guessKey).sort().join();
      if (played.has(world) || renderer.refusal) continue;
      played.add(world);
      // No user is to blame for a guess that sends a helper into endless recursion.
      const result = attempt(() => play({ renderer, guesses: next }));
      if (!(result instanceof NotChecked)) outcomes.push(result);
    }
  }
  return outcomes;
}

/** A test that a loop makes of each of its components is turned for all of them in one rendering. */
function sameTests(turns: readonly Turn[]): Turn[][] {
  const kindOf = ({ ordinal, guess }: Turn): string =>
    JSON.stringify([ordinal, "input" in guess ? { ...guess, input: guess.input.at(-1) } : guess]);
  return [...groupBy(turns, ({ node }) => node).values()].flatMap((own) => [...groupBy(own, kindOf).values()]);
}
