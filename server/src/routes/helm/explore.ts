import type { Turn } from "../../helm/conditions";
import type { Node } from "../../helm/template";
import type { Guess } from "../../helm/values";
import { groupBy } from "../../values/group";
import { attempt, NotChecked } from "../../values/limits";
import type { Outcome, Stage } from "./stage";

/**
 * Renders a template as it is, and then once more for each test near a list, with the input changed so that the test
 * comes out the other way. Every rendering is one that some user's values would give, so exclusive branches never
 * meet. Each test is turned once, so the work grows with the template and not with its combinations.
 *
 * Throws `NotChecked` if the template as it is passes a limit.
 */
export function explore(stage: Stage): Outcome[] {
  const turned = new Map<Node, Set<string>>();
  const isNew = ({ node, guess }: Turn): boolean => {
    const tried = turned.get(node) ?? new Set<string>();
    turned.set(node, tried);
    return tried.size < tried.add(JSON.stringify(guess)).size;
  };
  const played = new Set<string>();
  const results: { guesses: readonly Guess[]; outcome: Outcome }[] = [{ guesses: [], outcome: stage.play([]) }];

  for (const { guesses, outcome } of results) {
    for (const turns of sameTests(outcome.turns.filter(isNew))) {
      const next = [...guesses, ...turns.map(({ guess }) => guess)];
      const world = next
        .map((each) => JSON.stringify(each))
        .sort()
        .join();
      if (played.has(world) || stage.refusal) continue;
      played.add(world);
      // No user is to blame for a guess that sends a helper into endless recursion.
      const result = attempt(() => stage.play(next));
      if (!(result instanceof NotChecked)) results.push({ guesses: next, outcome: result });
    }
  }
  return results.map(({ outcome }) => outcome);
}

/** A test that a loop makes of each of its components is turned for all of them in one rendering. */
function sameTests(turns: readonly Turn[]): Turn[][] {
  const kindOf = ({ ordinal, guess }: Turn): string =>
    JSON.stringify([ordinal, "input" in guess ? { ...guess, input: guess.input.at(-1) } : guess]);
  return [...groupBy(turns, ({ node }) => node).values()].flatMap((own) => [...groupBy(own, kindOf).values()]);
}
