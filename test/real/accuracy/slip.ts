export const FAULTS = ["duplicate", "map", "boolean", "effect", "indent"] as const;
export type Fault = (typeof FAULTS)[number];

/** One mistake at one list, as a change of the file's text. */
export interface Slip {
  readonly fault: Fault;
  /** Which of the ways to make that fault it is. */
  readonly how: string;
  readonly holds: "taints" | "tolerations";
  readonly start: number;
  readonly end: number;
  /** What takes the place of the text between them. */
  readonly text: string;
  /** The same without the mistake, where the list was empty and had to be given an entry first. */
  readonly sound?: string;
  /** The lines of `text`, from 0, on one of which a finding has to start. */
  readonly blamed: readonly [first: number, last: number];
}

const EFFECT = /\b(?:(?:Prefer)?NoSchedule|NoExecute|(?:PREFER_)?NO_SCHEDULE|NO_EXECUTE)\b/;

export const hasEffect = (text: string) => EFFECT.test(text);

/** The first effect loses its last letter. */
export const withBadEffect = (text: string) => text.replace(EFFECT, (effect) => effect.slice(0, -1));

export const holdsOf = (name: string): Slip["holds"] => (/toleration/i.test(name) ? "tolerations" : "taints");

/** From 0. */
export const lineAt = (text: string, offset: number) => text.slice(0, offset).split("\n").length - 1;

export const spliced = (text: string, { start, end }: Slip, middle: string) =>
  text.slice(0, start) + middle + text.slice(end);
