import { basename, dirname, join, resolve } from "node:path";
import { parseTemplate } from "../../helm/parser";
import type { Template } from "../../helm/template";
import { attempt, LIMITS, NotChecked } from "../../values/limits";
import type { Source } from "../../values/source";
import { isNull, itemsAt, stringAt, type Value } from "../../values/value";
import { documentsOf, readDocument } from "../../yaml/reader";
import type { Project } from "../route";

export const CHART_FILE = "Chart.yaml";

export interface Chart {
  readonly folder: string;
  readonly name: string;
  readonly metadata: Value | undefined;
  /** Every file below `templates/`. */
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

export function loadChart(folder: string, project: Project, parents: readonly string[] = []): Chart {
  const documentIn = (name: string): Value | undefined => {
    const documents = attempt(() => readValues(join(folder, name), project));
    return documents instanceof NotChecked ? undefined : documents[0];
  };
  const metadata = documentIn(CHART_FILE);
  const load = (child: string): Chart | undefined => {
    const isLoop = child === folder || parents.includes(child) || parents.length >= LIMITS.callDepth;
    return !isLoop && isChart(child, project) ? loadChart(child, project, [...parents, folder]) : undefined;
  };
  const vendored = project.list(join(folder, "charts")).flatMap(({ name }) => load(join(folder, "charts", name)) ?? []);

  const declared = [metadata, documentIn("requirements.yaml")].flatMap((document) => itemsAt(document, "dependencies"));
  const dependencies = declared.map((entry) => {
    const [name = "", repository = ""] = [stringAt(entry, "name"), stringAt(entry, "repository")];
    const beside = (): Chart | undefined =>
      repository.startsWith("file://") ? load(resolve(folder, repository.slice("file://".length))) : undefined;
    return { key: stringAt(entry, "alias") ?? name, chart: vendored.find((chart) => chart.name === name) ?? beside() };
  });
  const undeclared = vendored.filter((chart) => !dependencies.some((dependency) => dependency.chart === chart));
  return {
    folder,
    name: stringAt(metadata, "name") ?? basename(folder),
    metadata,
    templates: filesBelow(join(folder, "templates"), project),
    dependencies: [...dependencies, ...undeclared.map((chart) => ({ key: chart.name, chart }))],
  };
}

/** The documents of a values file that are not empty; none if there is no such file. Throws `NotChecked`. */
export function readValues(file: string, project: Project): readonly Value[] {
  return project.memo(`values:${file}`, () => {
    const source = project.read(file);
    const documents = (source ? documentsOf(source) : []).map((document) =>
      readDocument(document, { keepPlaceholders: true }),
    );
    return documents.filter((document) => !isNull(document));
  });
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

/** A chart and all that it depends on, each dependency before its parent. */
export function familyOf(chart: Chart): Chart[] {
  return [...chart.dependencies.flatMap((dependency) => (dependency.chart ? familyOf(dependency.chart) : [])), chart];
}

function filesBelow(folder: string, project: Project): string[] {
  return project.list(folder).flatMap(({ name, isDirectory, isLink }) => {
    if (name.startsWith(".") || (isDirectory && isLink)) return [];
    return isDirectory ? filesBelow(join(folder, name), project) : [join(folder, name)];
  });
}
