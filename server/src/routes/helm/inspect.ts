import { join } from "node:path";
import { mentionsList } from "../../catalog/keywords";
import { type InputPath, keyOf } from "../../helm/datum";
import type { Engine } from "../../helm/evaluator";
import { layersByName } from "../../helm/values";
import { locateByShape } from "../../scheduling/locate";
import type { Site } from "../../scheduling/site";
import { attempt, NotChecked } from "../../values/limits";
import type { Value } from "../../values/value";
import { withoutPlaceholders } from "../../yaml/placeholders";
import type { Inspection, Project } from "../route";
import { anyTemplateHas, type Chart, familyOf, loadChart, sourceOf, templateIn } from "./chart";
import { explore } from "./explore";
import { inputSites } from "./inputs";
import type { Override } from "./override";
import { asLayers, engineOf, type Instance, instancesOf, manifestsOf } from "./release";
import { type Outcome, Stage } from "./stage";

/** Judges a chart with its defaults alone, and with each override on top. */
export function inspectChart(folder: string, overrides: readonly Override[], project: Project): Inspection {
  const chart = loadChart(folder, project);
  const files = [
    ...familyOf(chart).flatMap((each) => [join(each.folder, "values.yaml"), ...each.templates]),
    ...overrides.flatMap(({ files }) => files),
  ];
  const sources = files.map((file) => attempt(() => project.read(file)));
  const skipped = sources.filter((source) => source instanceof NotChecked);
  if (!sources.some((source) => source && !(source instanceof NotChecked) && mentionsList(source.text)))
    return { sites: [], skipped };

  const survey = new Survey(
    chart,
    engineOf(chart, project, (refusal) => skipped.push(refusal)),
    project,
    skipped,
  );
  const defaults = attempt(() => instancesOf(chart, [], project));
  if (defaults instanceof NotChecked) return { sites: [], skipped: [...skipped, defaults] };
  survey.add(
    defaults,
    defaults.flatMap(({ layers, prefix }) => (prefix.length === 0 ? layers.map(({ written }) => written) : [])),
  );
  for (const override of overrides) {
    const given = attempt(() => override.read().map(({ written }) => written));
    if (given instanceof NotChecked) skipped.push(given);
    else if (survey.isAffectedBy(given, override)) survey.add(instancesOf(chart, asLayers(given), project), given);
  }
  const sites = survey.sites();
  return { sites, skipped: [...skipped, ...survey.stages.flatMap(({ refusal }) => refusal ?? [])] };
}

/** What the templates of one chart print, over several sets of values. */
class Survey {
  readonly stages: Stage[] = [];
  private readonly releases: (readonly Instance[])[] = [];
  private readonly outcomes: { readonly file: string; readonly outcome: Outcome }[] = [];
  private readonly reads = new Set<string>();
  private readonly byShape: Site[] = [];

  constructor(
    private readonly chart: Chart,
    private readonly engine: Engine,
    private readonly project: Project,
    private readonly skipped: NotChecked[],
  ) {}

  /** `news` are the values documents that no earlier release had. */
  add(instances: readonly Instance[], news: readonly Value[]): void {
    this.releases.push(instances);
    const templates = instances.flatMap((instance) => manifestsOf(instance.chart).map((file) => ({ instance, file })));
    for (const { instance, file } of templates) this.play(instance, file, false);
    // A list that no template names may be inside something that one copies whole.
    if (news.some((document) => this.hasUnreadList(document, [])))
      for (const { instance, file } of templates) this.play(instance, file, true);
    for (const instance of instances) this.byShape.push(...sitesOfAbsentDependencies(instance));
  }

  /** Whether an override has a list, or sets anything that was read on the way to one. */
  isAffectedBy(given: readonly Value[], { files }: Override): boolean {
    const setsRead = (value: Value, path: InputPath): boolean =>
      value.kind === "map"
        ? value.fields.some(({ name, value }) => setsRead(value, [...path, name]))
        : this.reads.has(keyOf(path));
    return (
      files.some((file) => mentionsList(sourceOf(file, this.project)?.text ?? "")) ||
      given.some((document) => setsRead(document, []))
    );
  }

  sites(): Site[] {
    const landings = this.outcomes.flatMap(({ outcome }) => outcome.landings);
    const parentsRead = new Set([...this.reads].map((key) => keyOf((JSON.parse(key) as InputPath).slice(0, -1))));
    const isReadElsewhere = (input: InputPath, users: readonly string[]): boolean => {
      const [key, name] = [keyOf(input), (input.at(-1) ?? "").replace(/\W/g, ".")];
      const hasOtherReader = this.outcomes.some(({ file, outcome }) => outcome.reads.has(key) && !users.includes(file));
      // The text also shows a use as a map in a branch, or in the notes, that was never rendered.
      return (
        hasOtherReader ||
        parentsRead.has(key) ||
        anyTemplateHas(new RegExp(`\\.${name}\\.\\w`), this.chart, this.project)
      );
    };
    const rendered = this.outcomes.flatMap(({ outcome }) => outcome.sites);
    return [...inputSites(landings, this.releases, isReadElsewhere, this.project), ...rendered, ...this.byShape];
  }

  private play(instance: Instance, file: string, thorough: boolean): void {
    const template = templateIn(file, this.project);
    if (template instanceof NotChecked) this.skipped.push(template);
    if (!template || template instanceof NotChecked || !(thorough || this.engine.focus.hasLists(template.body))) return;
    const stage = new Stage(instance, file, template.body, this.engine, this.project);
    this.stages.push(stage);
    const outcomes = attempt(() => (thorough ? [stage.play([], true)] : explore(stage)));
    if (outcomes instanceof NotChecked) this.skipped.push(outcomes);
    for (const outcome of outcomes instanceof NotChecked ? [] : outcomes) {
      this.outcomes.push({ file, outcome });
      for (const read of outcome.reads) this.reads.add(read);
    }
  }

  private hasUnreadList(value: Value, path: InputPath): boolean {
    if (value.kind === "list") return value.items.some((item) => this.hasUnreadList(item, [...path, "*"]));
    if (value.kind !== "map") return value.kind === "scalar" && value.text.includes("\n") && mentionsList(value.text);
    return value.fields.some(({ name, value }) =>
      mentionsList(`${name}:`) ? !this.reads.has(keyOf([...path, name])) : this.hasUnreadList(value, [...path, name]),
    );
  }
}

/** Nothing shows what a dependency that is not on disk takes, so its values are judged by their shape alone. */
function sitesOfAbsentDependencies({ chart, layers }: Instance): Site[] {
  const absent = chart.dependencies.filter((dependency) => !dependency.chart);
  const byName = layersByName(absent.length > 0 ? layers : []);
  return absent.flatMap(({ key }) =>
    (byName.get(key) ?? []).flatMap(({ written }) => locateByShape(withoutPlaceholders(written), key)),
  );
}
