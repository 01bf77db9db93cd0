// The charts of a release, each with the values that reach it.
import { join } from "node:path";
import { startsWith } from "../../../base/collections";
import { LIMITS, NotChecked } from "../../../base/limits";
import { secretTexts, type Secrets } from "../../../base/secrets";
import { startOf, type Span } from "../../../base/span";
import { isString, isTrue, itemsAt, stringAt, stringsBelow, valueAt, type Value } from "../../../base/value";
import { keyOf, type InputPath } from "../../../lang/helm/values/input-path";
import { layersOf, MergedValue, type Layer } from "../../../lang/helm/values/merged";
import { ValuesComparison } from "../../../lang/helm/values/read-trace";
import { REFUSALS } from "../../../model/refusals";
import type { Project } from "../../project";
import type { Chart } from "../chart/chart";
import { CHART_FILE, declaredDependencies, isVendoredChart, keyOfDependency, readValues } from "../chart/files";

/** A chart, or one of its subcharts, with the values that reach it. */
export interface ChartInstance {
  readonly chart: Chart;
  readonly releaseId: string;
  readonly releaseName: string;
  readonly releaseNamespace: string;
  /** Where its values are among those of the top chart. */
  readonly prefix: InputPath;
  readonly layers: readonly Layer[];
  readonly values: MergedValue;
  readonly globals: MergedValue;
  readonly comparison: ValuesComparison;
}

/** The top chart first. `layers` are all of its values, from the weakest to the strongest. Throws `NotChecked`. */
export function instancesOf(
  top: Chart,
  all: readonly Layer[],
  release: Pick<ChartInstance, "releaseId" | "releaseName" | "releaseNamespace">,
  project: Project,
): ChartInstance[] {
  if (top.size > LIMITS.subcharts)
    throw new NotChecked(REFUSALS.tooManySubcharts, startOf(join(top.folder, CHART_FILE)));
  const visit = (chart: Chart, layers: readonly Layer[], prefix: InputPath, above?: MergedValue): ChartInstance[] => {
    const values = new MergedValue(layers, prefix);
    const globals = new MergedValue([...layersOf(layers, "global"), ...(above?.layers ?? [])], ["global"]);
    const below = chart.dependencies.flatMap(({ key, chart }) =>
      chart ? visit(chart, [...defaultsOf(chart, project), ...layersOf(layers, key)], [...prefix, key], globals) : [],
    );
    return [
      { chart, ...release, prefix, layers, values, globals, comparison: new ValuesComparison(values, globals) },
      ...below,
    ];
  };
  return visit(top, all, []);
}

export function defaultsOf({ folder }: Chart, project: Project): Layer[] {
  return readValues(join(folder, "values.yaml"), project).map((written) => ({ written }));
}

/** For a vendored subchart, its name among the dependencies of the nearest chart that is the user's own. */
export function importOf(instance: ChartInstance, all: readonly ChartInstance[], project: Project): Span | undefined {
  const isOwn = ({ chart, prefix }: ChartInstance): boolean =>
    startsWith(instance.prefix, prefix) && !isVendoredChart(chart.folder, project);
  const owner = instance.prefix.length > 0 ? all.findLast(isOwn) : undefined;
  if (!owner || owner === instance) return undefined;
  const { folder } = owner.chart;
  const key = instance.prefix[owner.prefix.length];
  const entry = declaredDependencies(folder, project).find((each) => keyOfDependency(each) === key);
  return (valueAt(entry, "alias") ?? valueAt(entry, "name"))?.origin.span ?? startOf(join(folder, CHART_FILE));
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

/** Leaves out the dependencies that a `condition` or `tags` switch off. `instances` has the top chart first. */
export function enabledAmong(instances: readonly ChartInstance[], project: Project): ChartInstance[] {
  const tags = layersOf(instances[0]?.layers ?? [], "tags");
  const off = instances.flatMap(({ chart, prefix, layers }) =>
    declaredDependencies(chart.folder, project).flatMap((entry) => {
      const path = [...prefix, keyOfDependency(entry)];
      const own = instances.find((each) => each.prefix.length === path.length && startsWith(each.prefix, path));
      // The first path that holds a boolean decides. A dependency's own defaults count too.
      const conditions = (stringAt(entry, "condition") ?? "").split(",").map((condition) => {
        const [first, ...rest] = condition.trim().split(".");
        return own && first === path.at(-1) ? switchAt(own.layers, rest) : switchAt(layers, [first ?? "", ...rest]);
      });
      const byTags = itemsAt(entry, "tags").flatMap((tag) => (isString(tag) ? (switchAt(tags, [tag.text]) ?? []) : []));
      const isOn = conditions.find((each) => each !== undefined) ?? (byTags.length === 0 || byTags.includes(true));
      return isOn ? [] : [path];
    }),
  );
  return instances.filter(({ prefix }) => !off.some((path) => startsWith(prefix, path)));
}

function switchAt(layers: readonly Layer[], path: readonly string[]): boolean | undefined {
  const value = path.reduce((parents, name) => layersOf(parents, name), layers).at(-1)?.written;
  return value?.kind === "scalar" && value.type === "boolean" ? isTrue(value) : undefined;
}

/**
 * The texts that templates have read from values files that git ignores. A template may join, cut or recase a value,
 * and then the result no longer says where it is from.
 */
export function hiddenValues(
  instances: readonly ChartInstance[],
  reads: ReadonlySet<string>,
  project: Project,
): Secrets {
  const textsIn = (value: Value, path: readonly string[]): string[] => {
    if (value.kind === "map") return value.fields.flatMap((field) => textsIn(field.value, [...path, field.name]));
    return reads.has(keyOf(path)) ? stringsBelow(value) : [];
  };
  const texts = instances.flatMap(({ layers, prefix }) =>
    layers.flatMap(({ written }) => (project.isHidden(written.origin.span.file) ? textsIn(written, prefix) : [])),
  );
  return { ...secretTexts(texts), mayBeCut: texts.length > 0 };
}
