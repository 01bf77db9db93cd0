import { vi } from "vitest";
import { Evaluator } from "../../server/src/lang/helm/evaluate/evaluator";

/** How many renderings some work makes, and how many steps they take. What is reused costs neither. */
export function renderingsOf<T>(work: () => T) {
  const render = vi.spyOn(Evaluator.prototype, "render");
  try {
    const result = work();
    const steps = render.mock.results.reduce((sum, { value }) => sum + (value.steps ?? 0), 0);
    return { result, renderings: render.mock.calls.length, steps };
  } finally {
    render.mockRestore();
  }
}
