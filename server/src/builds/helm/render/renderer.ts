import { groupBy } from "../../../base/collections";
import { NotChecked, orUndefined, pastLimit, StepBudget, unlessRefused } from "../../../base/limits";
import { fileSource } from "../../../base/source";
import { applyChanges, startOf, type TextChange } from "../../../base/span";
import { Relevance } from "../../../lang/helm/analysis/relevance";
import { render } from "../../../lang/helm/evaluate/evaluator";
import type { Rendering } from "../../../lang/helm/evaluate/job";
import type { TemplateNode } from "../../../lang/helm/syntax/ast";
import { parseTemplate } from "../../../lang/helm/syntax/parser";
import { guessesKey, type Guess } from "../../../lang/helm/values/values";
import { REFUSALS } from "../../../model/refusals";
import { sourceOf, type Project } from "../../project";
import { templateIn } from "../chart/chart";
import type { ChartInstance } from "../values/instances";
import { mentionsListCached, type ChartEngine } from "./engine";
import { KeptRenderings, type KeptResult, type Reusable } from "./kept";
import { TemplateInputs } from "./template-inputs";

/** All that the renderings of one template may take. */
class Budget extends StepBudget {
  /** Set once the steps have run out. */
  refusal?: NotChecked;
}

/** One template, or one section of it, with one set of values, to be rendered under any guesses. */
export class TemplateRenderer {
  constructor(
    readonly instance: ChartInstance,
    readonly file: string,
    private readonly whole: readonly TemplateNode[],
    readonly engine: ChartEngine,
    readonly project: Project,
    readonly section?: number,
    /** Both are shared with the template's other sections. */
    private readonly budget = new Budget("template"),
    /** For all of its patched copies, so that a search for a repair cannot use up its own steps. */
    private readonly repairBudget = new Budget("template"),
  ) {}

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

  /** What `read` makes of a rendering. It is done once, but costs its steps each time, so that limits do not move. */
  keep<T>(
    purpose: string,
    guesses: readonly Guess[],
    thorough: boolean,
    read: (rendering: Rendering) => Reusable<T>,
  ): T {
    const { budget, instance, project } = this;
    const results = this.engine.kept.of(
      this.body,
      `${purpose} ${String(thorough)} ${instance.values.key} ${guessesKey(guesses)}`,
    );
    const matches = ({ inputs, pointsInto }: KeptResult): boolean =>
      inputs.matches(instance, (file) => pointsInto === "any" || pointsInto.has(file), project);
    const kept = results.find(instance.releaseId, this.engine.folder, matches);
    if (kept && kept.steps <= budget.left) {
      budget.take(kept.steps);
      return kept.value as T;
    }
    const inputs = new TemplateInputs(instance, project);
    const rendering = this.render(guesses, thorough, inputs);
    const { value, pointsInto } = read(rendering);
    results.add(instance.releaseId, { value, pointsInto, inputs, steps: rendering.steps });
    return value;
  }

  /** Throws `NotChecked` past a limit. */
  render(
    guesses: readonly Guess[],
    thorough: boolean,
    inputs = new TemplateInputs(this.instance, this.project),
  ): Rendering {
    const { file, body, engine, budget } = this;
    const root = inputs.rootOf(file, guesses, engine);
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
    const relevance = new Relevance(mentionsListCached, findDefine);
    const patched = { ...engine, findDefine, relevance, kept: new KeptRenderings() };
    const whole = replaced.get(this.whole) ?? this.whole;
    const isCutAlike = (): boolean =>
      patched.relevance.sectionsIn(whole).length === engine.relevance.sectionsIn(this.whole).length;
    if (section !== undefined && !isCutAlike()) return undefined;
    return new TemplateRenderer(instance, this.file, whole, patched, project, section, repairBudget);
  }
}
