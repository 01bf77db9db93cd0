// test/real/parsers.test.ts puts texts of the same generators to Helm and Terraform.
import { afterEach, beforeAll, describe, expect, test, vi } from "vitest";
import { Parser, Tree } from "web-tree-sitter";
import { NotChecked } from "../../server/src/base/limits";
import { loadGrammar } from "../../server/src/lang/hcl/syntax/grammar";
import { faultOn, misreadingOf, mutant, readOrRefuse } from "./support/fuzz";
import { HCL } from "./support/hcl";
import { describeError, Faults, IS_LONG, PATIENCE, rounds, shrink, watched } from "./support/runs";
import type { Language } from "./support/sample";
import { GO_TEMPLATE } from "./support/template";

const SAMPLES_A_ROUND = 500;
const MUTANTS_A_SAMPLE = 2;

beforeAll(() => loadGrammar());
afterEach(() => vi.restoreAllMocks());

async function fuzz(language: Language, afterRound = () => {}) {
  const [faults, counts] = [new Faults(), { generated: 0, mutants: 0, refused: 0 }];
  for await (const dice of rounds()) {
    let text = "";
    const round = () => {
      for (let index = 0; index < SAMPLES_A_ROUND * (1 + MUTANTS_A_SAMPLE); index++) {
        const sample = index < SAMPLES_A_ROUND ? language.generate(dice) : undefined;
        text = sample?.text ?? mutant(language, dice);
        counts[sample ? "generated" : "mutants"]++;
        try {
          const fault = sample && misreadingOf(language, sample);
          if (fault) faults.note(fault, JSON.stringify(text));
          if (!sample && readOrRefuse(language, text) instanceof NotChecked) counts.refused++;
        } catch (error) {
          faults.note(describeError(error), JSON.stringify(shrink(text, (each) => !!faultOn(language, each))));
        }
      }
    };
    try {
      watched(round);
    } catch (error) {
      faults.note(describeError(error), `SEED=${dice.seed}: ${JSON.stringify(text)}`);
    }
    afterRound();
  }
  console.log(
    `${counts.generated} generated texts and ${counts.mutants} mutants, of which ${counts.refused} were refused.`,
  );
  faults.assertNone();
  expect(Math.min(counts.refused, counts.mutants - counts.refused), "each verdict").toBeGreaterThan(counts.mutants / 5);
}

describe("valid text gives its own tree, and any text gives spans that nest or a refusal", () => {
  test("Go templates", PATIENCE, () => fuzz(GO_TEMPLATE));

  test("HCL, which also gives all its memory back", PATIENCE, async () => {
    const parse = vi.spyOn(Parser.prototype, "parse");
    const release = vi.spyOn(Tree.prototype, "delete");
    const grow = vi.spyOn(WebAssembly.Memory.prototype, "grow");
    await fuzz(HCL, () => {
      const trees = parse.mock.results.filter(({ value }) => value instanceof Tree).length;
      expect(trees).toBeGreaterThan(SAMPLES_A_ROUND);
      expect(release.mock.calls.length, "trees deleted").toBe(trees);
      expect(grow.mock.calls.length, "times that the WebAssembly memory grew").toBe(0);
      vi.clearAllMocks();
    });
  });
});

// It compares processor times, which have no place in an ordinary run.
describe.runIf(IS_LONG)("eight times a stretch of text takes about eight times as long", () => {
  const [SMALL, LARGE] = [8_000, 64_000];
  /** A square law gives 64. */
  const MOST_RATIO = 28;
  const NOTICEABLE_MS = 100;

  test.each([
    ["Go templates", GO_TEMPLATE],
    ["HCL", HCL],
  ])("%s", PATIENCE, async (_, language) => {
    const timeOf = (text: string) => {
      const before = process.cpuUsage();
      watched(() => readOrRefuse(language, text));
      const { user, system } = process.cpuUsage(before);
      return (user + system) / 1000;
    };
    const faults = new Faults();
    let count = 0;
    for await (const dice of rounds()) {
      const text = dice.oneIn(2) ? language.generate(dice).text : mutant(language, dice);
      const start = dice.below(text.length + 1);
      const stretch = text.slice(start, start + 1 + dice.below(dice.pick([3, 12, 60]))) || " ";
      // An odd number of quotes is refused at once, so both counts are even.
      const pumped = (size: number) =>
        text.slice(0, start) + stretch.repeat(2 * Math.ceil(size / stretch.length / 2)) + text.slice(start);
      const isSteep = () => {
        const large = timeOf(pumped(LARGE));
        return large > NOTICEABLE_MS && large > MOST_RATIO * timeOf(pumped(SMALL));
      };
      const input = JSON.stringify([text.slice(0, start), stretch, text.slice(start)]);
      try {
        if (isSteep() && isSteep() && isSteep())
          faults.note(`time is superlinear in ${encodeURIComponent(stretch)}`, input);
      } catch (error) {
        faults.note(describeError(error), input);
      }
      count++;
    }
    console.log(`${count} texts had a stretch repeated to ${LARGE} characters.`);
    faults.assertNone();
  });
});
