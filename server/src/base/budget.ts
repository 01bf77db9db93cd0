// The limits that both evaluators keep. What a step is, each says for itself.
import { LIMITS, NotChecked } from "./limits";
import type { Span } from "./span";

const SPENDERS = { template: "the template takes", expressions: "its expressions take" };

/** The steps that an evaluation may still take. */
export class StepBudget {
  private remaining: number = LIMITS.steps;

  constructor(private readonly spender: keyof typeof SPENDERS) {}

  get left(): number {
    return this.remaining;
  }

  get isOverdrawn(): boolean {
    return this.remaining < 0;
  }

  /** False once too many are taken. It is called for every step, so the caller finds its place only then. */
  take(steps: number): boolean {
    return (this.remaining -= steps) >= 0;
  }

  refusalAt(at: Span): NotChecked {
    return new NotChecked(`${SPENDERS[this.spender]} ${tooManySteps()}`, at);
  }
}

/** Its place is only where the steps happened to run out, which differs with each set of values. */
export function isOutOfSteps({ message }: NotChecked): boolean {
  return message.endsWith(tooManySteps());
}

function tooManySteps(): string {
  return `more than ${LIMITS.steps.toLocaleString("en")} steps`;
}

export function valueTooDeep(at: Span): NotChecked {
  return new NotChecked(`a value is nested more than ${LIMITS.nesting} deep`, at);
}
