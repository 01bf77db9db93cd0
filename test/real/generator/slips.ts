// Small changes of indentation and trimming. Some break a template and some do not: only the real tools say which.
import fc from "fast-check";
import { pad } from "./idioms";

interface Change {
  readonly name: string;
  readonly pattern: RegExp;
  readonly to: (found: string, shift: number) => string;
}

const CHANGES: readonly Change[] = [
  { name: "width", pattern: /(?<=indent )\d+/g, to: (width, shift) => String(Math.max(Number(width) + shift, 0)) },
  { name: "indent or nindent", pattern: /\bn?indent\b/g, to: (name) => (name === "indent" ? "nindent" : "indent") },
  { name: "no indent", pattern: / \| n?indent \d+/g, to: () => "" },
  { name: "no toYaml", pattern: /(?<=\{\{-? )toYaml | \| toYaml/g, to: () => "" },
  { name: "left trim", pattern: /\{\{-?(?! define)(?= )/g, to: (open) => (open === "{{" ? "{{-" : "{{") },
  { name: "right trim", pattern: /(?<= )-?\}\}/g, to: (close) => (close === "}}" ? "-}}" : "}}") },
  { name: "column of an action", pattern: /^ *(?=\{\{)/gm, to: (spaces, shift) => pad(spaces.length + shift) },
  { name: "column of the key", pattern: /^ *(?=tolerations:)/gm, to: (spaces, shift) => pad(spaces.length + shift) },
];

export interface Slip {
  readonly change: Change;
  /** Chooses among the places where the change can be made. */
  readonly place: number;
  readonly shift: number;
}

export const slips: fc.Arbitrary<Slip> = fc.record({
  change: fc.constantFrom(...CHANGES),
  place: fc.nat(59),
  shift: fc.constantFrom(-4, -2, -2, -1, 1, 2, 2, 4),
});

/** The text as it is, if the slip has no place in it. */
export function withSlip(text: string, { change, place, shift }: Slip) {
  const matches = [...text.matchAll(change.pattern)];
  const match = matches[place % matches.length];
  if (!match) return text;
  return text.slice(0, match.index) + change.to(match[0], shift) + text.slice(match.index + match[0].length);
}
