// SEED and RUNS give a longer run.
import { beforeAll, expect, test } from "vitest";
import { FUNCTIONS } from "../../server/src/lang/hcl/evaluate/functions";
import { isWhollyKnown } from "../../server/src/lang/hcl/evaluate/values";
import { loadGrammar } from "../../server/src/lang/hcl/syntax/grammar";
import { Folder } from "../support/folder";
import { sketch } from "../terraform/hcl";
import { agrees } from "./expressions/agreement";
import { ourValues, realValues, REFUSED } from "./expressions/evaluators";
import { DATA_FILES } from "./expressions/grammar";
import { generateSamples, type Sample } from "./expressions/samples";
import { mapInParallel } from "./support/tools";

const SEED = Number(process.env.SEED ?? 1);
const RUNS = Number(process.env.RUNS ?? 5000);
/** The console reads no line of more than 64 KB. */
const SAMPLES_A_PROCESS = 1000;
const MOST_SHOWN = 30;

/** Of the values that Terraform gives, so that answering "unknown" does not pass. */
const LEAST_KNOWN = 0.75;

/**
 * Of the expressions that Terraform refuses. We take what we cannot compute to be valid, and so give a few of them a
 * value. Their plan fails in any case, so a finding there is never on a configuration that works.
 */
const MOST_OVERLOOKED = 0.02;

interface Trial {
  readonly sample: Sample;
  readonly isRefused: boolean;
  /** Whether we have a value with no unknown part. */
  readonly isKnown: boolean;
  readonly isWrong: boolean;
  readonly detail: string;
}

beforeAll(() => loadGrammar());

test(
  `our values of ${RUNS} expressions from seed ${SEED} are those of terraform console`,
  { timeout: 60_000 + RUNS * 60 },
  async () => {
    const samples = generateSamples(SEED, RUNS);
    const batches = Array.from({ length: Math.ceil(RUNS / SAMPLES_A_PROCESS) }, (_, index) =>
      samples.slice(index * SAMPLES_A_PROCESS, (index + 1) * SAMPLES_A_PROCESS),
    );
    const trials = (await mapInParallel(batches, tryBatch)).flat();
    const accepted = trials.filter(({ isRefused }) => !isRefused);
    const known = accepted.filter(({ isKnown }) => isKnown);
    const overlooked = trials.filter(({ isRefused, isKnown }) => isRefused && isKnown);
    console.log(
      `Terraform gives ${accepted.length} of ${RUNS} expressions a value, and we know ${known.length} of them in full. ` +
        `Of the ${RUNS - accepted.length} that it refuses, we give ${overlooked.length} a value.`,
    );

    const wrong = trials.filter(({ isWrong }) => isWrong);
    expect(wrong.length, reportOf(wrong)).toBe(0);
    expect(overlooked.length, reportOf(overlooked)).toBeLessThanOrEqual((RUNS - accepted.length) * MOST_OVERLOOKED);
    expect(accepted.length, "expressions with a value").toBeGreaterThan(RUNS / 2);
    expect(known.length, "values that we know").toBeGreaterThan(accepted.length * LEAST_KNOWN);
    const isProved = (name: string): boolean =>
      known.some(({ sample }) => new RegExp(`\\b${name}\\(`).test(sample.text));
    expect(
      [...FUNCTIONS.keys()].filter((name) => !isProved(name)),
      "functions in no known value",
    ).toEqual([]);
  },
);

async function tryBatch(samples: readonly Sample[]): Promise<Trial[]> {
  const files: Record<string, string> = { ...DATA_FILES };
  for (const [name, text] of samples.flatMap((sample) => Object.entries(sample.files)))
    files[name] = (files[name] ?? "") + text;
  const [folder, references] = [new Folder(files), samples.flatMap((sample) => sample.references)];
  const [real, ours] = [await realValues(folder, references), ourValues(folder, references)];

  return samples.map((sample) => {
    const steps = sample.references.map((reference) => {
      const [theirs, value] = [real.get(reference), ours.get(reference)];
      const [isRefused, isKnown] = [theirs === REFUSED, value !== undefined && isWhollyKnown(value)];
      const isWrong = value !== undefined && !isRefused && !agrees(value, theirs);
      const said = isRefused ? "refuses it" : JSON.stringify(theirs);
      const detail = `${reference}: we ${JSON.stringify(value && sketch(value))}, Terraform ${said}`;
      // Terraform evaluates nothing that reads what it has refused.
      const isLast = isWrong || (isRefused && (isKnown || !sample.caught.includes(reference)));
      return { sample, isRefused, isKnown, isWrong, detail, isLast };
    });
    return steps.find(({ isLast }) => isLast) ?? steps.at(-1) ?? expect.unreachable();
  });
}

/** The shortest few. */
function reportOf(trials: readonly Trial[]): string {
  const reports = trials.map(({ sample, detail }) => sample.text + detail).sort((a, b) => a.length - b.length);
  return reports.slice(0, MOST_SHOWN).join("\n\n");
}
