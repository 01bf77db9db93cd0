// The charts of a release, each with its values, and the defines that they share.
import { basename, join } from "node:path";
import { startsWith } from "../../base/collections";
import { LIMITS, NotChecked } from "../../base/limits";
import { startOf } from "../../base/span";
import { stringAt } from "../../base/value";
import { NEWEST_KUBERNETES } from "../../catalog/kubernetes";
import { Focus } from "../../lang/helm/analysis/focus";
import type { Engine } from "../../lang/helm/evaluate/job";
import type { Template, TemplateNode } from "../../lang/helm/syntax/ast";
import type { InputPath } from "../../lang/helm/values/input-path";
import { layersOf, Merged, type Layer } from "../../lang/helm/values/merged";
import { REFUSALS } from "../../model/refusals";
import { sourceOf, type Project } from "../project";
import { familyOf, loadChart, templateIn, type Chart, type Dependency } from "./chart";
import { CHART_FILE, fileMentionsList, readValues } from "./chart-files";
import { speaksOfList } from "./mentions";

/** A chart, or one of its subcharts, with the values that reach it. */
export interface ChartInstance {
  readonly chart: Chart;
  /** Where its values are among those of the top chart. */
  readonly prefix: InputPath;
  readonly layers: readonly Layer[];
  readonly values: Merged;
  readonly globals: Merged;
  readonly isJudgedAlone: boolean;
}

export interface ChartEngine extends Engine {
  /** By its text alone, so that most templates are never parsed. */
  mayHaveLists(file: string): boolean;
  /** Of the files with defines that cannot be read. */
  readonly refusals: readonly NotChecked[];
}

interface Helpers {
  /** Those with defines, the weakest first. */
  readonly templates: readonly (Template | NotChecked)[];
  readonly mentionsList: boolean;
  /** Whether any template calls `fail`. */
  readonly validates: boolean;
}

/** The top chart first. `given` are the values on top of its defaults. Throws `NotChecked`. */
export function instancesOf(chart: Chart, given: readonly Layer[], project: Project): ChartInstance[] {
  return instancesWith(chart, [...defaultsOf(chart, project), ...given], project);
}

/** The same, where `layers` take the place of the top chart's defaults. */
export function instancesWith(
  chart: Chart,
  layers: readonly Layer[],
  project: Project,
  parent?: ChartInstance,
  dependency?: Dependency,
): ChartInstance[] {
  if (chart.size > LIMITS.subcharts)
    throw new NotChecked(REFUSALS.tooManySubcharts, startOf(join(chart.folder, CHART_FILE)));
  const prefix = parent && dependency ? [...parent.prefix, dependency.key] : [];
  const values = new Merged(layers, prefix);
  const globals = new Merged([...layersOf(layers, "global"), ...(parent?.globals.layers ?? [])], ["global"]);
  const instance = { chart, prefix, layers, values, globals, isJudgedAlone: dependency?.isJudgedAlone ?? false };
  const below = chart.dependencies.flatMap((each) =>
    each.chart
      ? instancesWith(
          each.chart,
          [...defaultsOf(each.chart, project), ...layersOf(layers, each.key)],
          project,
          instance,
          each,
        )
      : [],
  );
  return [instance, ...below];
}

function defaultsOf({ folder }: Chart, project: Project): Layer[] {
  return readValues(join(folder, "values.yaml"), project).map((written) => ({ written }));
}

/** The path of an input within an instance's own values. */
export function localPath({ prefix }: ChartInstance, input: InputPath): InputPath | undefined {
  if (input[0] === "global") return input;
  return startsWith(input, prefix) ? input.slice(prefix.length) : undefined;
}

/** What each file says of an input, from the weakest to the strongest. */
export function layersAt(instance: ChartInstance, input: InputPath): readonly Layer[] {
  return localPath(instance, input)?.reduce((layers, name) => layersOf(layers, name), instance.layers) ?? [];
}

/** The files that print something. A library chart has none. */
export function manifestsOf({ templates, metadata }: Chart): string[] {
  if (stringAt(metadata, "type") === "library") return [];
  return templates.filter((file) => !basename(file).startsWith("_") && basename(file) !== "NOTES.txt");
}

/** Defines are shared by a chart and all of its dependencies. It outlasts edits to values and to files with no define. */
export function engineOf({ folder }: Chart, project: Project): ChartEngine {
  const make = (): ChartEngine => newEngine(loadChart(folder, project), project);
  const kept = project.memo(`engine:${folder}`, make);
  return kept.focus.hasMetRing ? make() : kept;
}

function newEngine(chart: Chart, project: Project): ChartEngine {
  const defines = new Map<string, readonly TemplateNode[]>();
  const refusals: NotChecked[] = [];
  const members = familyOf(chart).map((member) => helpersOf(member.folder, project));
  // The parent's wins.
  for (const template of members.flatMap(({ templates }) => templates)) {
    if (template instanceof NotChecked) refusals.push(template);
    else for (const [name, body] of template.defines) defines.set(name, body);
  }
  const findDefine = (name: string): readonly TemplateNode[] | undefined => defines.get(name);
  const kubernetesVersion = `v1.${project.settings.kubernetesVersion ?? NEWEST_KUBERNETES}.0`;
  const focus = new Focus(speaksOfList, findDefine);
  const withLists = members.some(({ mentionsList }) => mentionsList)
    ? [...defines].flatMap(([name, body]) => (focus.hasLists(body) ? name : []))
    : [];
  const mayHaveLists = (file: string): boolean =>
    fileMentionsList(file, project) || withLists.some((name) => sourceOf(file, project)?.text.includes(name));
  const validates = members.some((member) => member.validates);
  return { findDefine, validates, focus, kubernetesVersion, mayHaveLists, refusals };
}

/** What one chart adds to the engine of each chart that depends on it. */
function helpersOf(folder: string, project: Project): Helpers {
  return project.memo(`helpers:${folder}`, () => {
    const templates = loadChart(folder, project).templates.map((file) => ({ file, ...sightOf(file, project) }));
    const files = templates.flatMap(({ file, defines }) => (defines ? file : [])).reverse();
    return {
      templates: files.flatMap((file) => templateIn(file, project) ?? []),
      mentionsList: files.some((file) => fileMentionsList(file, project)),
      validates: templates.some(({ fails }) => fails),
    };
  });
}

function sightOf(file: string, project: Project): { defines: boolean; fails: boolean } {
  const look = (text: string): ReturnType<typeof sightOf> => ({
    defines: /\{\{-?\s*(define|block)\s/.test(text),
    fails: text.includes("fail") && /[{(|]-?\s*fail\b/.test(text),
  });
  return project.memo(`sight:${file}`, () => look(sourceOf(file, project)?.text ?? ""), { comparable: true });
}
