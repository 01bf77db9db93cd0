import { LIMITS, NotChecked, StepBudget } from "../../../base/limits";
import type { HclNode } from "../syntax/ast";
import { spanOf } from "../syntax/walk";

/** Building this many characters counts as one step. */
const CHARACTERS_A_STEP = 16;

/** A copy takes this many times as long as a plain step, and stays in memory. */
export const STEPS_A_COPY = 8;

/** References nest as well as brackets do, so evaluation goes deeper than any one file. Node 26 has no stack for 600. */
const DEEPEST = 2 * LIMITS.nesting;

export function isStackOverflow(error: unknown): boolean {
  return error instanceof RangeError && error.message.includes("call stack");
}

/** How much stack a level takes depends on the runtime, so it may run out within the limit. */
export function outOfStack(at: HclNode): NotChecked {
  return new NotChecked("its references nest too deep", spanOf(at));
}

/** Keeps one evaluation within the limits. */
export class Budget {
  private readonly steps = new StepBudget("expressions");
  private depth = 0;

  spend(steps: number, at: HclNode): void {
    if (!this.steps.take(steps)) throw this.steps.refusalAt(spanOf(at));
  }

  /** Announces a result's size before it is built. */
  reserve(items: number, characters: number, at: HclNode): void {
    this.spend(items + characters / CHARACTERS_A_STEP, at);
  }

  enter(at: HclNode): void {
    this.spend(1, at);
    if (this.depth >= DEEPEST) throw new NotChecked(`its references nest more than ${DEEPEST} deep`, spanOf(at));
    this.depth++;
  }

  leave(): void {
    this.depth--;
  }
}
