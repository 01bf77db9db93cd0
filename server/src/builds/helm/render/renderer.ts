import { groupBy } from "../../../base/collections";
import { NotChecked, orUndefined, pastLimit, StepBudget, unlessRefused } from "../../../base/limits";
import { fileSource } from "../../../base/source";
import { applyChanges, startOf, type TextChange } from "../../../base/span";
import { Relevance } from "../../../lang/helm/analysis/relevance";
import { render } from "../../../lang/helm/evaluate/evaluator";
import type { Engine, Rendering } from "../../../lang/helm/evaluate/job";
import type { TemplateNode } from "../../../lang/helm/syntax/ast";
import { parseTemplate } from "../../../lang/helm/syntax/parser";
import { guessKey, type Guess } from "../../../lang/helm/values/values";
import { REFUSALS } from "../../../model/refusals";
import { sourceOf, type Project } from "../../project";
import { templateIn } from "../chart/chart";
import type { ChartInstance } from "../values/instances";
import { mentionsListCached } from "./engine";
import { TemplateInputs } from "./template-inputs";

/** Something that was worked out from renderings, and can be reused while their inputs stay the same. */
export interface Reusable<T> {
  readonly value: T;
  /** It has spans in a values file, and so is dropped when any text there moves. */
  readonly pointsIntoValues: boolean;
}

/** All that the renderings of one template may take. */
class Budget extends StepBudget {
  /** Set once the steps have run out. */
  refusal?: NotChecked;
}

/** One template, or one section of it, with one set of values, to be rendered under any guesses. */
export class TemplateRenderer {
  private readonly inputs: TemplateInputs;
  private kept = new Map<string, Reusable<unknown> & { readonly steps: number }>();

  constructor(
    readonly instance: ChartInstance,
    readonly file: string,
    private readonly whole: readonly TemplateNode[],
    readonly engine: Engine,
    readonly project: Project,
    readonly section?: number,
    /** Both are shared with the template's other sections. */
    private readonly budget = new Budget("template"),
    /** For all of its patched copies, so that a search for a repair cannot use up its own steps. */
    private readonly repairBudget = new Budget("template"),
  ) {
    this.inputs = new TemplateInputs(instance, project);
  }

  /** Set once the steps have run out, after which nothing more can be rendered. */
  get refusal(): NotChecked | undefined {
    return this.budget.refusal;
  }

  /** Whether its template has any, in whatever section. */
  get hasLists(): boolean {
    return this.engine.relevance.hasLists(this.whole);
  }

  private get body(): readonly TemplateNode[] {
    return this.section === undefined ? this.whole : (this.engine.relevance.sectionsIn(this.whole)[this.section] ?? []);
  }

  /** A long template is cut into sections, so that a guess renders only its own. Together they print what this does. */
  sections(): TemplateRenderer[] {
    const { instance, file, whole, engine, project, budget, repairBudget } = this;
    if (!engine.relevance.isLong(whole)) return [this];
    return engine.relevance
      .sectionsIn(whole)
      .map((_, index) => new TemplateRenderer(instance, file, whole, engine, project, index, budget, repairBudget));
  }

  /** Takes over the results of one of these, if all that went into them is the same here. Call it before any rendering. */
  inherit(renderers: readonly (TemplateRenderer | undefined)[]): void {
    for (const other of renderers) {
      if (other?.body !== this.body || other.engine !== this.engine) continue;
      const change = this.inputs.changeSince(other.inputs);
      if (change === "changed" || (change === "moved" && this.kept.size > 0)) continue;
      this.inputs.follow(other.inputs);
      this.kept = new Map(
        change === "none" ? other.kept : [...other.kept].filter(([, kept]) => !kept.pointsIntoValues),
      );
      if (change === "none") return;
    }
  }

  /** What `work` gives under these guesses. It is done once, but costs its steps each time, so that limits do not move. */
  keep<T>(purpose: string, guesses: readonly Guess[], work: () => Reusable<T>): T {
    const { budget } = this;
    const key = purpose + guesses.map(guessKey).join();
    const kept = this.kept.get(key);
    if (kept && kept.steps <= budget.left) {
      budget.take(kept.steps);
      return kept.value as T;
    }
    const before = budget.left;
    const result = work();
    if (!budget.isOverdrawn) this.kept.set(key, { ...result, steps: before - budget.left });
    return result.value;
  }

  /** Throws `NotChecked` past a limit. */
  render(guesses: readonly Guess[], thorough: boolean): Rendering {
    const { file, body, engine, budget } = this;
    const root = this.inputs.rootOf(file, guesses, engine);
    try {
      return render(engine, { body, at: startOf(file), root, guesses, thorough, budget });
    } catch (error) {
      if (!(error instanceof NotChecked || error instanceof RangeError)) throw error;
      // Includes and branches each have a limit, but together they can still exhaust the stack.
      const refusal = error instanceof NotChecked ? error : pastLimit(REFUSALS.stackExhausted, startOf(file));
      throw budget.isOverdrawn ? (budget.refusal ??= refusal) : refusal;
    }
  }

  /** The same after changes to it or to its helpers; undefined if they touch anything else, or do not parse. */
  patched(changes: readonly TextChange[]): TemplateRenderer | undefined {
    if (changes.length === 0) return undefined;
    const { instance, engine, project, section, repairBudget } = this;
    const replaced = new Map<readonly TemplateNode[] | undefined, readonly TemplateNode[] | undefined>();
    for (const [file, own] of groupBy(changes, (change) => change.file)) {
      const [source, before] = [sourceOf(file, project), unlessRefused(templateIn(file, project))];
      if (!source || !before || repairBudget.isOverdrawn) return undefined;
      const after = orUndefined(() => parseTemplate(fileSource(file, applyChanges(source.text, own))));
      if (!after || (file !== this.file && before.defines.size === 0)) return undefined;
      replaced.set(before.body, after.body);
      for (const [name, body] of before.defines) replaced.set(body, after.defines.get(name));
    }
    const findDefine = (name: string): readonly TemplateNode[] | undefined =>
      replaced.get(engine.findDefine(name)) ?? engine.findDefine(name);
    const patched: Engine = { ...engine, findDefine, relevance: new Relevance(mentionsListCached, findDefine) };
    const whole = replaced.get(this.whole) ?? this.whole;
    const isCutAlike = (): boolean =>
      patched.relevance.sectionsIn(whole).length === engine.relevance.sectionsIn(this.whole).length;
    if (section !== undefined && !isCutAlike()) return undefined;
    return new TemplateRenderer(instance, this.file, whole, patched, project, section, repairBudget);
  }
}

/** By release, instance and template. */
export type Renderers = Map<string, TemplateRenderer>;

/** How many analyses keep their renderers, and with them all of their renderings. */
const MOST_KEPT = 64;

/**
 * Carries renderings from one keystroke to the next: gives the renderers of the last analysis under this name, and keeps
 * `next` in their place. Most charts are analysed only once, so nothing is kept of the first time. Stale renderers do no
 * harm, since `inherit` compares their inputs.
 */
export function exchangeRenderers(name: string, next: Renderers, project: Project): Renderers | undefined {
  const { seen, kept } = project.memo("kept-renderers", () => ({
    seen: new Set<string>(),
    kept: new Map<string, Renderers>(),
  }));
  const last = kept.get(name);
  kept.delete(name);
  if (seen.has(name)) kept.set(name, next);
  seen.add(name);
  const [oldest] = kept.keys();
  if (oldest !== undefined && kept.size > MOST_KEPT) kept.delete(oldest);
  return last;
}
