// A template takes a form if a well-formed sample of it comes out as a valid list.
import type { Data, DataMap } from "../../../base/edit";
import { listKindOf } from "../../../catalog/keywords";
import { wayOf, type Use } from "../render/lists";
import { runProbe, SAMPLE_KEYS, type Probe } from "./probe";

export type SampleForm = "entries" | "empty" | "null" | "keys" | "map" | "string";

const [ONE, TWO] = SAMPLE_KEYS;

// Two entries of several fields: a fault of indentation can hide behind less.
const FIRST = { key: ONE, value: "one", effect: "NoSchedule" };
const SECOND = { key: TWO, value: "two", effect: "NoExecute" };
const BOTH = [FIRST, SECOND];
const TOLERATIONS: readonly DataMap[] = [
  { ...FIRST, operator: "Equal" },
  { ...SECOND, operator: "Equal", tolerationSeconds: 300 },
];

const SAMPLES: Readonly<Record<SampleForm, readonly Data[]>> = {
  entries: [BOTH],
  empty: [[]],
  null: [null],
  keys: [SAMPLE_KEYS, BOTH.map(({ key, value, effect }) => `${key}=${value}:${effect}`)],
  map: [
    FIRST,
    { [ONE]: FIRST.effect },
    { [ONE]: FIRST },
    { [ONE]: { effect: FIRST.effect } },
    { [ONE]: BOTH },
    { enabled: true, items: BOTH },
  ],
  string: [BOTH.map(({ key, effect }) => `- key: ${key}\n  effect: ${effect}\n`).join(""), JSON.stringify(BOTH), ONE],
};

/** The trials of one chart. Each is made once, however many sets of values lead to it. */
export class Forms {
  private readonly made = new Map<string, Probe>();

  /** With the first sample of a form. */
  probe(use: Use, form: SampleForm, index = 0): Probe {
    const key = `${form}${index}${wayOf(use)}`;
    const result = this.made.get(key) ?? tryForm(use, form, index);
    this.made.set(key, result);
    return result;
  }

  takes(use: Use, form: SampleForm): boolean {
    return SAMPLES[form].some((_, index) => isTaken(this.probe(use, form, index)));
  }

  /** A form that is neither taken nor broken is not printed, or not as a list that we know of. */
  breaks(use: Use, form: SampleForm): boolean {
    return SAMPLES[form].every((_, index) => this.probe(use, form, index).breakages.length > 0);
  }
}

export function tryForm(use: Pick<Use, "renderer" | "guesses" | "input">, form: SampleForm, index = 0): Probe {
  const isTolerations = form === "entries" && listKindOf(use.input.at(-1) ?? "") === "tolerations";
  return runProbe(use, use.input, isTolerations ? TOLERATIONS : (SAMPLES[form][index] ?? null));
}

export function isTaken({ arrivals, breakages }: Probe): boolean {
  return arrivals.length > 0 && breakages.length === 0;
}
