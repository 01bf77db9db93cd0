import { mentionsList } from "../../catalog/keywords";
import type { Engine } from "../../helm/evaluator";
import { indexName, type InputPath, keyOf } from "../../helm/input-path";
import { attempt, NotChecked } from "../../values/limits";
import type { Value } from "../../values/value";
import type { Project } from "../route";
import { type Chart, sourceOf, templateIn } from "./chart";
import { explore } from "./explore";
import { Forms } from "./forms";
import { type Landing, type Outcome, play, type Use } from "./outcome";
import type { Given, Override } from "./override";
import { engineOf, type Instance, manifestsOf } from "./release";
import { Stage } from "./stage";

/** A chart with one set of values. */
export interface Release {
  /** The top chart first. */
  readonly instances: readonly Instance[];
  /** What is on top of the defaults. */
  readonly given: readonly Given[];
}

/** What the templates of one chart print, over several sets of values. */
export class Survey {
  /** The first has the defaults alone. */
  readonly releases: Release[] = [];
  readonly outcomes: Outcome[] = [];
  readonly uses: Use[] = [];
  readonly landings: Landing[] = [];
  /** The keys of the inputs that any rendering looked at. */
  readonly reads = new Set<string>();
  readonly forms = new Forms();
  readonly engine: Engine;
  private readonly stages: Stage[] = [];
  private readonly refusals: NotChecked[] = [];

  constructor(
    readonly chart: Chart,
    readonly project: Project,
  ) {
    this.engine = engineOf(chart, project, (refusal) => this.refusals.push(refusal));
  }

  get skipped(): NotChecked[] {
    return [...this.refusals, ...this.stages.flatMap(({ refusal }) => refusal ?? [])];
  }

  get defaults(): readonly Instance[] {
    return this.releases[0]?.instances ?? [];
  }

  add(release: Release): void {
    const { instances, given } = release;
    const news = this.releases.length === 0 ? (instances[0]?.layers ?? []) : given;
    this.releases.push(release);
    const templates = instances.flatMap((instance) => manifestsOf(instance.chart).map((file) => ({ instance, file })));
    for (const { instance, file } of templates) {
      const stage = this.stageOf(instance, file);
      if (stage?.hasLists) this.record(() => explore(stage));
    }
    // A list that no template names may be inside something that one copies whole.
    if (!news.some(({ written }) => this.hasUnreadList(written, []))) return;
    for (const { instance, file } of templates) {
      const stage = this.stageOf(instance, file);
      if (stage) this.record(() => [play({ stage, guesses: [] }, true)]);
    }
  }

  /** Whether an override has a list, or sets anything that was read on the way to one. */
  isAffectedBy(given: readonly Given[], { files }: Override): boolean {
    const setsRead = (value: Value, path: InputPath): boolean =>
      value.kind === "map"
        ? value.fields.some(({ name, value }) => setsRead(value, [...path, name]))
        : this.reads.has(keyOf(path));
    return (
      files.some((file) => mentionsList(sourceOf(file, this.project)?.text ?? "")) ||
      given.some(({ written }) => setsRead(written, []))
    );
  }

  /** Undefined for a template that cannot be read. */
  stageOf(instance: Instance, file: string): Stage | undefined {
    const template = templateIn(file, this.project);
    if (template instanceof NotChecked) this.refusals.push(template);
    if (!template || template instanceof NotChecked) return undefined;
    const stage = new Stage(instance, file, template.body, this.engine, this.project);
    this.stages.push(stage);
    return stage;
  }

  private record(work: () => readonly Outcome[]): void {
    const outcomes = attempt(work);
    if (outcomes instanceof NotChecked) this.refusals.push(outcomes);
    for (const outcome of outcomes instanceof NotChecked ? [] : outcomes) {
      this.outcomes.push(outcome);
      this.uses.push(...outcome.uses);
      this.landings.push(...outcome.landings);
      for (const read of outcome.reads) this.reads.add(read);
    }
  }

  private hasUnreadList(value: Value, path: InputPath): boolean {
    if (value.kind === "list")
      return value.items.some((item, index) => this.hasUnreadList(item, [...path, indexName(index)]));
    if (value.kind !== "map") return value.kind === "scalar" && value.text.includes("\n") && mentionsList(value.text);
    return value.fields.some(({ name, value }) =>
      mentionsList(`${name}:`) ? !this.reads.has(keyOf([...path, name])) : this.hasUnreadList(value, [...path, name]),
    );
  }
}
