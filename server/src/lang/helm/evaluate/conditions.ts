// Decides the conditions of a template, and records which guess would lead to the other branch of each.
import type { Data } from "../../../base/edit";
import type { TemplateNode } from "../syntax/ast";
import { keyOf, type InputPath } from "../values/input-path";
import type { Guess } from "../values/values";
import { idOf, isEmpty, stringIn, usesOf, type Datum } from "./datum";

/** A guess that would make a test at this node come out the other way. */
export interface BranchFlip {
  readonly node: TemplateNode;
  /** Which of the node's tests it is. Each iteration of a loop has the same ones. */
  readonly ordinal: number;
  readonly guess: Guess;
  /** The test is written in one of the actions that are `direct` in marks.ts, and not in a helper. */
  readonly isDirect: boolean;
}

/** The node that is being evaluated, with the number of its tests so far. */
export interface WatchedNode {
  readonly node: TemplateNode;
  noted: number;
  /** The inputs that it has found not to be empty. */
  readonly filled: InputPath[];
}

/** The conditions of one rendering. */
export class Conditions {
  readonly flips: BranchFlip[] = [];
  /** The node that flips are recorded for. Undefined in a part that has no bearing on any list. */
  watched?: WatchedNode;
  /** Whether the tests that are made for it are direct ones. */
  isDirect = false;
  /** Set once a test of a sample could not be computed. Helm may have taken the other branch. */
  isInDoubt = false;
  /** The conditions that it has met and could not compute. To assume any other changes nothing. */
  readonly unknowns = new Set<string>();
  private readonly assumed: ReadonlySet<string>;
  private readonly guessed: ReadonlySet<string>;

  constructor(guesses: readonly Guess[]) {
    this.assumed = new Set(guesses.flatMap((guess) => ("condition" in guess ? guess.condition : [])));
    this.guessed = new Set(guesses.flatMap((guess) => ("input" in guess ? keyOf(guess.input) : [])));
  }

  /** Whether a value counts as true. The test is recorded, so that the other outcome can be tried too. */
  readonly test = (datum: Datum): boolean => {
    const empty = isEmpty(datum);
    if (empty === undefined) {
      const condition = idOf(datum);
      this.unknowns.add(condition);
      this.isInDoubt ||= usesOf(datum).some(({ sampled }) => sampled);
      if (!this.assumed.has(condition)) this.note({ condition });
      return this.assumed.has(condition);
    }
    if (!empty && datum.input) this.watched?.filled.push(datum.input);
    const input = this.freeInput(datum);
    if (!input) return !empty;
    if (datum.kind === "bool" || datum.kind === "number") {
      this.note({ input, be: "data", data: datum.kind === "bool" ? empty : Number(empty) });
    } else if (empty) this.note({ input, be: "supplied" });
    else this.note({ input, be: "data", data: datum.kind === "list" ? [] : datum.kind === "map" ? {} : "" });
    return !empty;
  };

  /** Notes that a value was compared with a constant, which it might be made to equal. */
  readonly compared = (datum: Datum, other: Datum): void => {
    const input = this.freeInput(datum);
    const constant = other.input ? undefined : "value" in other ? other.value : stringIn(other);
    if (!input || constant === undefined) return;
    const isText = datum.kind === "text" && stringIn(datum) === constant;
    const choices: Data[] = typeof constant === "boolean" ? [true, false] : [constant];
    if (typeof constant === "number") choices.push(constant + 1);
    if (isText) this.note({ input, be: "supplied" });
    else for (const data of choices) this.note({ input, be: "data", data: retyped(data, datum) });
  };

  /** The input that a value is, or is the text of, unless a guess has already settled it. */
  private freeInput(datum: Datum): InputPath | undefined {
    if (!this.watched) return undefined;
    const [only, ...others] =
      datum.kind === "text" && !datum.input ? datum.text.filter(({ text, of }) => text !== "" || of) : [];
    const input = datum.input ?? (others.length === 0 && !only?.dumped ? only?.of?.input : undefined);
    const isSettled = input?.some((_, index) => this.guessed.has(keyOf(input.slice(0, index + 1))));
    return input?.length && !isSettled ? input : undefined;
  }

  private note(guess: Guess): void {
    const { watched, isDirect } = this;
    if (watched) this.flips.push({ node: watched.node, ordinal: watched.noted++, guess, isDirect });
  }
}

/** `eq (toString .Values.enabled) "true"` is about a boolean. */
function retyped(data: Data, compared: Datum): Data {
  const isPrintedBool = compared.kind === "text" && compared.text.some(({ of }) => of?.kind === "bool");
  return isPrintedBool && (data === "true" || data === "false") ? data === "true" : data;
}
