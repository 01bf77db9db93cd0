// The steps that the renderings of a release may take. One template can use only a part, so that a loop without end in
// it is refused quickly, and leaves the others checked.
import { NotChecked, StepBudget, type Spender } from "../../../base/limits";
import type { Span } from "../../../base/span";

export class RenderBudget extends StepBudget {
  private ownRefusal: NotChecked | undefined;
  /** The kept results that it has paid for. */
  readonly paid = new Set<object>();

  constructor(
    spender: Spender,
    private readonly whole?: RenderBudget,
  ) {
    super(spender);
  }

  /** Set once the steps have run out, after which nothing more can be rendered. */
  get refusal(): NotChecked | undefined {
    return this.ownRefusal ?? this.whole?.refusal;
  }

  /** For work that is done. `refusal` is the one that ended it, if any did. */
  charge(steps: number, at: Span, refusal?: NotChecked): void {
    // The step that overdraws may ask for any amount, and is not taken.
    this.whole?.charge(Math.min(steps, this.left), at);
    if (!this.take(steps)) this.ownRefusal ??= refusal?.limit === "steps" ? refusal : this.refusalAt(at);
  }

  /** For one rendering to draw on. */
  rest(): StepBudget {
    const rest = new StepBudget(this.spender);
    rest.left = this.left;
    return rest;
  }
}

/** Those of one release. A search for repairs has its own, so that it cannot use up those of the check. */
export interface Budgets {
  readonly check: RenderBudget;
  readonly repairs: RenderBudget;
}
