// What Helm hands to a template: the values, the built-in objects and the defines.
import { basename, join } from "node:path";
import { NEWEST_KUBERNETES } from "../../catalog/kubernetes";
import type { Engine } from "../../helm/evaluator";
import { Focus } from "../../helm/focus";
import { type InputPath, startsWith } from "../../helm/input-path";
import type { Node, Template } from "../../helm/template";
import { type Layer, layersOf } from "../../helm/values";
import { NotChecked } from "../../values/limits";
import { stringAt } from "../../values/value";
import type { Project } from "../route";
import { type Chart, type Dependency, familyOf, loadChart, templateIn } from "./chart";
import { fileMentionsList, readValues, sourceOf } from "./chart-files";
import { speaksOfList } from "./mentions";

/** A chart, or one of its subcharts, with the values that reach it. */
export interface Instance {
  readonly chart: Chart;
  /** Where its values are among those of the top chart. */
  readonly prefix: InputPath;
  readonly layers: readonly Layer[];
  readonly globals: readonly Layer[];
  readonly isJudgedAlone: boolean;
}

export interface ChartEngine extends Engine {
  /** By its text alone, so that most templates are never parsed. */
  mayHaveLists(file: string): boolean;
}

interface Helpers {
  /** Those with defines, the weakest first. */
  readonly templates: readonly (Template | NotChecked)[];
  readonly mentionsList: boolean;
  /** Whether any template calls `fail`. */
  readonly validates: boolean;
}

/** The top chart first. `given` are the values on top of its defaults. Throws `NotChecked`. */
export function instancesOf(
  chart: Chart,
  given: readonly Layer[],
  project: Project,
  parent?: Instance,
  dependency?: Dependency,
): Instance[] {
  const layers = [...readValues(join(chart.folder, "values.yaml"), project).map((written) => ({ written })), ...given];
  const prefix = parent && dependency ? [...parent.prefix, dependency.key] : [];
  const globals = [...layersOf(layers, "global"), ...(parent?.globals ?? [])];
  const instance = { chart, prefix, layers, globals, isJudgedAlone: dependency?.isJudgedAlone ?? false };
  const below = chart.dependencies.flatMap((each) =>
    each.chart ? instancesOf(each.chart, layersOf(layers, each.key), project, instance, each) : [],
  );
  return [instance, ...below];
}

/** The path of an input within an instance's own values. */
export function localPath({ prefix }: Instance, input: InputPath): InputPath | undefined {
  if (input[0] === "global") return input;
  return startsWith(input, prefix) ? input.slice(prefix.length) : undefined;
}

/** What each file says of an input, from the weakest to the strongest. */
export function layersAt(instance: Instance, input: InputPath): readonly Layer[] {
  return localPath(instance, input)?.reduce((layers, name) => layersOf(layers, name), instance.layers) ?? [];
}

/** The files that print something. A library chart has none. */
export function manifestsOf({ templates, metadata }: Chart): string[] {
  if (stringAt(metadata, "type") === "library") return [];
  return templates.filter((file) => !basename(file).startsWith("_") && basename(file) !== "NOTES.txt");
}

/** Defines are shared by a chart and all of its dependencies. The parent's wins. */
export function engineOf(chart: Chart, project: Project, skip: (refusal: NotChecked) => void): ChartEngine {
  const defines = new Map<string, readonly Node[]>();
  const members = [...new Set(familyOf(chart))].map((member) => helpersOf(member, project));
  for (const template of members.flatMap(({ templates }) => templates)) {
    if (template instanceof NotChecked) skip(template);
    else for (const [name, body] of template.defines) defines.set(name, body);
  }
  const findDefine = (name: string): readonly Node[] | undefined => defines.get(name);
  const kubernetesVersion = `v1.${project.settings.kubernetesVersion ?? NEWEST_KUBERNETES}.0`;
  const focus = new Focus(speaksOfList, findDefine);
  const withLists = members.some(({ mentionsList }) => mentionsList)
    ? [...defines].flatMap(([name, body]) => (focus.hasLists(body) ? name : []))
    : [];
  const mayHaveLists = (file: string): boolean =>
    fileMentionsList(file, project) || withLists.some((name) => sourceOf(file, project)?.text.includes(name));
  return { findDefine, validates: members.some(({ validates }) => validates), focus, kubernetesVersion, mayHaveLists };
}

/** What one chart adds to the engine of each chart that depends on it. */
function helpersOf(chart: Chart, project: Project): Helpers {
  return project.memo(`helpers:${chart.folder}`, () => {
    const has = (file: string, pattern: RegExp): boolean => pattern.test(sourceOf(file, project)?.text ?? "");
    const { templates } = loadChart(chart.folder, project);
    const files = templates.filter((file) => has(file, /\{\{-?\s*(define|block)\s/)).toReversed();
    return {
      templates: files.flatMap((file) => templateIn(file, project) ?? []),
      mentionsList: files.some((file) => fileMentionsList(file, project)),
      validates: templates.some((file) => has(file, /[{(|]-?\s*fail\b/)),
    };
  });
}
