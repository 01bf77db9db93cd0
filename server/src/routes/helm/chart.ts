import { basename, dirname, join, relative, resolve } from "node:path";
import ignore from "ignore";
import { parseTemplate } from "../../helm/parser";
import type { Template } from "../../helm/template";
import { attempt, LIMITS, NotChecked } from "../../values/limits";
import type { Source } from "../../values/source";
import { itemsAt, stringAt, type Value } from "../../values/value";
import { readDocuments } from "../../yaml/reader";
import type { Project } from "../route";

export const CHART_FILE = "Chart.yaml";

export interface Chart {
  readonly folder: string;
  readonly name: string;
  readonly metadata: Value | undefined;
  /** Every file below `templates/` that .helmignore lets in. */
  readonly templates: readonly string[];
  readonly dependencies: readonly Dependency[];
}

export interface Dependency {
  /** The name under which the parent gives it values. */
  readonly key: string;
  /** Absent if it is not on disk. */
  readonly chart?: Chart;
}

export function isChart(folder: string, project: Project): boolean {
  return project.exists(join(folder, CHART_FILE));
}

/** The nearest folder above a file that is a chart. */
export function chartAround(file: string, project: Project): string | undefined {
  const folder = dirname(file);
  if (folder === file) return undefined;
  return project.memo(
    `chart-around:${folder}`,
    () => (isChart(folder, project) ? folder : chartAround(folder, project)),
    { comparable: true },
  );
}

/** Whether a chart is a copy that `helm dependency update` would replace, or is inside one. */
export function isVendored(folder: string, project: Project): boolean {
  const parent = dirname(dirname(folder));
  if (basename(dirname(folder)) !== "charts" || !isChart(parent, project)) return false;
  const name = stringAt(documentIn(join(folder, CHART_FILE), project), "name");
  const repository = stringAt(
    declaredIn(parent, project).find((entry) => stringAt(entry, "name") === name),
    "repository",
  );
  return (!!repository && !repository.startsWith("file://")) || isVendored(parent, project);
}

export function loadChart(folder: string, project: Project, parents: readonly string[] = []): Chart {
  const metadata = documentIn(join(folder, CHART_FILE), project);
  const load = (child: string): Chart | undefined => {
    const isLoop = child === folder || parents.includes(child) || parents.length >= LIMITS.callDepth;
    return !isLoop && isChart(child, project) ? loadChart(child, project, [...parents, folder]) : undefined;
  };
  const inside = project.list(join(folder, "charts")).flatMap(({ name }) => load(join(folder, "charts", name)) ?? []);

  const dependencies = declaredIn(folder, project).map((entry) => {
    const [name = "", repository = ""] = [stringAt(entry, "name"), stringAt(entry, "repository")];
    const beside = (): Chart | undefined =>
      repository.startsWith("file://") ? load(resolve(folder, repository.slice("file://".length))) : undefined;
    return { key: stringAt(entry, "alias") ?? name, chart: inside.find((chart) => chart.name === name) ?? beside() };
  });
  const undeclared = inside.filter((chart) => !dependencies.some((dependency) => dependency.chart === chart));
  return {
    folder,
    name: stringAt(metadata, "name") ?? basename(folder),
    metadata,
    templates: templatesOf(folder, project),
    dependencies: [...dependencies, ...undeclared.map((chart) => ({ key: chart.name, chart }))],
  };
}

/** The documents of a values file that are not empty; none if there is no such file. Throws `NotChecked`. */
export function readValues(file: string, project: Project): readonly Value[] {
  return project.memo(`values:${file}`, () => readDocuments(project.read(file), { keepPlaceholders: true }));
}

export function templateIn(file: string, project: Project): Template | NotChecked | undefined {
  return project.memo(`template:${file}`, () =>
    attempt(() => {
      const source = project.read(file);
      return source && parseTemplate(source);
    }),
  );
}

/** Undefined for a file that cannot be read, such as an image. */
export function sourceOf(file: string, project: Project): Source | undefined {
  const source = attempt(() => project.read(file));
  return source instanceof NotChecked ? undefined : source;
}

export function anyTemplateHas(pattern: RegExp, chart: Chart, project: Project): boolean {
  return familyOf(chart).some(({ templates }) =>
    templates.some((file) => pattern.test(sourceOf(file, project)?.text ?? "")),
  );
}

/** A chart and all that it depends on, each dependency before its parent. */
export function familyOf(chart: Chart): Chart[] {
  return [...chart.dependencies.flatMap((dependency) => (dependency.chart ? familyOf(dependency.chart) : [])), chart];
}

function documentIn(file: string, project: Project): Value | undefined {
  const documents = attempt(() => readValues(file, project));
  return documents instanceof NotChecked ? undefined : documents[0];
}

function declaredIn(folder: string, project: Project): Value[] {
  return [CHART_FILE, "requirements.yaml"].flatMap((name) =>
    itemsAt(documentIn(join(folder, name), project), "dependencies"),
  );
}

function templatesOf(folder: string, project: Project): string[] {
  const ignored = ignore({ ignorecase: false }).add(sourceOf(join(folder, ".helmignore"), project)?.text ?? "");
  return filesBelow(join(folder, "templates"), project).filter((file) => !ignored.ignores(relative(folder, file)));
}

export function filesBelow(folder: string, project: Project): string[] {
  return project.list(folder).flatMap(({ name, isDirectory, isLink }) => {
    if (name.startsWith(".") || (isDirectory && isLink)) return [];
    return isDirectory ? filesBelow(join(folder, name), project) : [join(folder, name)];
  });
}
