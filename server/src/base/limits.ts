import type { Span } from "./span";

/** Past one of these, the text is reported as not checked. */
export const LIMITS = {
  fileBytes: 16 * 1024 * 1024,
  /** A file that is too large to parse is searched for lists up to this size. A larger one is taken to have one. */
  skimmedBytes: 128 * 1024 * 1024,
  nesting: 200,
  /** In one YAML document, with aliases expanded. */
  yamlNodes: 1_000_000,
  /** Template or expression steps in one evaluation. */
  steps: 2_000_000,
  /** Nested includes or modules. */
  callDepth: 100,
  /** Each alias of a dependency is rendered by itself, so a few charts can make millions. */
  subcharts: 1000,
  /** Of one chart archive, with those inside it. */
  packedBytes: 20 * 1024 * 1024,
  unpackedBytes: 100 * 1024 * 1024,
  archiveFiles: 10_000,
} as const;

export const TOO_DEEP = `it is nested more than ${LIMITS.nesting} deep`;

/** Thrown for text that cannot be checked. The message reads on from "Not checked: ". */
export class NotChecked extends Error {
  constructor(
    message: string,
    readonly at: Span,
    /** For a syntax error, the text that it spoils. The editor keeps its last findings there. */
    readonly spoils?: Span,
  ) {
    super(message);
  }
}

/** For text that a chart or module with a list reads. It is reported even if it has no list of its own. */
export class NotCheckedInput extends NotChecked {}

/** For another tool's template, which has no syntax error until it is filled in. It is never reported. */
export class UnfilledTemplate extends NotChecked {}

export function asInput(refusal: NotChecked): NotChecked {
  return refusal instanceof UnfilledTemplate
    ? refusal
    : new NotCheckedInput(refusal.message, refusal.at, refusal.spoils);
}

/** The result of `work`, or its refusal. */
export function attempt<T>(work: () => T): T | NotChecked {
  try {
    return work();
  } catch (error) {
    if (error instanceof NotChecked) return error;
    throw error;
  }
}

export function unlessRefused<T>(result: T | NotChecked): T | undefined {
  return result instanceof NotChecked ? undefined : result;
}

/** The result of `work`, where a refusal is reported by someone else. */
export function orUndefined<T>(work: () => T): T | undefined {
  return unlessRefused(attempt(work));
}
