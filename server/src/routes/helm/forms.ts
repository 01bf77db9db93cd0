// A template takes a form if a well-formed sample of it comes out as a valid list.
import { type InputPath, keyOf } from "../../helm/datum";
import { ROLES } from "../../scheduling/entry";
import { isListSite, type ListSite } from "../../scheduling/site";
import type { Data } from "../../values/edit";
import { attempt, NotChecked } from "../../values/limits";
import type { Landing } from "./stage";

export type Form = "entries" | "keys" | "map" | "string";

// Two entries of several fields: a fault of indentation can hide behind less.
const FIRST = { key: "sample-one", value: "one", effect: "NoSchedule" };
const SECOND = { key: "sample-two", value: "two", effect: "NoExecute" };
const BOTH = [FIRST, SECOND];

const SAMPLES: Readonly<Record<Form, readonly Data[]>> = {
  entries: [BOTH],
  keys: [BOTH.map(({ key }) => key), BOTH.map(({ key, value, effect }) => `${key}=${value}:${effect}`)],
  map: [FIRST, { [FIRST.key]: FIRST.effect }, { [FIRST.key]: FIRST }, { enabled: true, items: BOTH }],
  string: [
    BOTH.map(({ key, effect }) => `- key: ${key}\n  effect: ${effect}\n`).join(""),
    JSON.stringify(BOTH),
    FIRST.key,
  ],
};

export function takes(landing: Landing, input: InputPath, form: Form): boolean {
  // The components of a loop go the same way, so one answers for all.
  const question = JSON.stringify([form, input.length, input.at(-1), landing.trail.map(({ at }) => at)]);
  const answer = landing.stage.forms.get(question) ?? trySamples(landing, input, form);
  landing.stage.forms.set(question, answer);
  return answer;
}

function trySamples({ stage, guesses }: Landing, input: InputPath, form: Form): boolean {
  const others = guesses.filter(
    (guess) => !("input" in guess) || keyOf(guess.input.slice(0, input.length)) !== keyOf(input),
  );
  return SAMPLES[form].some((data) => {
    const outcome = attempt(() => stage.play([...others, { input, be: "sample", data }], true));
    return !(outcome instanceof NotChecked) && outcome.sites.filter(isListSite).some(hasSample);
  });
}

function hasSample({ entries }: ListSite): boolean {
  const sample = entries.find(({ key }) => key.text === FIRST.key);
  return sample?.extras.length === 0 && !ROLES.some((role) => sample[role].mistyped);
}
