// Where the dependencies of a chart are: in `charts/`, at a `file://` path, or elsewhere in the scope.
import { dirname, join, resolve, sep } from "node:path";
import satisfies from "semver/functions/satisfies";
import { groupBy } from "../../values/group";
import { stringAt, type Value, valueAt } from "../../values/value";
import { archiveOf, type Project } from "../route";
import { declaredIn, isChart, metadataOf, nameOf, parentOf } from "./chart-files";

export interface Located {
  readonly key: string;
  /** Absent if it was not found. */
  readonly folder?: string;
}

const COMPARABLE = { comparable: true };

/** One that leads back to the chart counts as not found, so that there is never a loop to follow. */
export function dependenciesOf(folder: string, project: Project): readonly Located[] {
  const withoutLoops = (): Located[] =>
    locateAll(folder, project).map((each) =>
      each.folder !== undefined && leadsTo(each.folder, folder, project) ? { key: each.key } : each,
    );
  return project.memo(`dependencies:${folder}`, withoutLoops, COMPARABLE);
}

/** The charts in scope that have this one as a direct dependency. The first call searches the scope. */
export function dependentsOf(folder: string, project: Project): readonly string[] {
  const byDependency = project.memo("dependents", () => {
    const edges = chartsInScope(project).flatMap((chart) =>
      dependenciesOf(chart, project).map((dependency) => ({ chart, dependency })),
    );
    return groupBy(edges, ({ dependency }) => dependency.folder);
  });
  return byDependency.get(folder)?.map(({ chart }) => chart) ?? [];
}

/** The folders and archives in `charts/` that Helm would load. */
export function subchartPaths(folder: string, project: Project): string[] {
  return project.list(join(folder, "charts")).flatMap(({ name, isDirectory, isLink }) => {
    // A link that was followed once on the way here leads in a circle.
    const isLoop = isLink && `${folder}${sep}`.includes(`${sep}charts${sep}${name}${sep}`);
    return /^[._]/.test(name) || isLoop || !(isDirectory || name.endsWith(".tgz")) ? [] : join(folder, "charts", name);
  });
}

function locateAll(folder: string, project: Project): readonly Located[] {
  const locate = (): Located[] => {
    const inside = subchartPaths(folder, project).filter((path) => isChart(path, project));
    const declared = declaredIn(folder, project);
    const names = declared.map((entry) => stringAt(entry, "name"));
    return [
      ...declared.map((entry) => ({
        key: stringAt(entry, "alias") ?? stringAt(entry, "name") ?? "",
        folder: locateOne(entry, folder, inside, project),
      })),
      ...inside.map((path) => ({ key: nameOf(path, project), folder: path })).filter(({ key }) => !names.includes(key)),
    ];
  };
  return project.memo(`located:${folder}`, locate, COMPARABLE);
}

function locateOne(entry: Value, parent: string, inside: readonly string[], project: Project): string | undefined {
  const [name = "", repository = ""] = [stringAt(entry, "name"), stringAt(entry, "repository")];
  const fits = (folder: string): boolean => hasWantedVersion(metadataOf(folder, project), entry);
  const copies = inside.filter((folder) => nameOf(folder, project) === name);
  // An archive is complete as it is, and its paths were those of another machine.
  if (copies.length > 0 || archiveOf(parent) !== undefined) return copies.find(fits) ?? copies[0];
  if (repository.startsWith("file://")) {
    const folder = resolve(parent, repository.slice("file://".length));
    return isChart(folder, project) ? folder : undefined;
  }
  const [only, ...others] = publishedAs(name, project).filter(fits);
  return others.length === 0 ? only : undefined;
}

/** Neither a subchart nor a wrapper, which takes the name of the chart that it depends on, is what others install. */
function publishedAs(name: string, project: Project): readonly string[] {
  const byName = project.memo("charts-by-name", () =>
    groupBy(chartsInScope(project), (folder) => nameOf(folder, project)),
  );
  return (byName.get(name) ?? []).filter(
    (folder) =>
      parentOf(folder, project) === undefined &&
      !declaredIn(folder, project).some((entry) => stringAt(entry, "name") === name),
  );
}

function chartsInScope(project: Project): string[] {
  return project.find(/^Chart\.yaml$/).map((file) => dirname(file));
}

function hasWantedVersion(metadata: Value | undefined, entry: Value): boolean {
  const [version, constraint] = [valueAt(metadata, "version"), valueAt(entry, "version")];
  if (version?.kind !== "scalar" || constraint?.kind !== "scalar" || constraint.text === "") return false;
  // Helm fills up "1.2", and joins comparisons with commas too. What npm cannot read, such as "!=", is never met.
  const full = version.text.replace(/^v?\d+$/, "$&.0").replace(/^v?\d+\.\d+$/, "$&.0");
  return satisfies(full, constraint.text.replaceAll(",", " "));
}

function leadsTo(start: string, goal: string, project: Project): boolean {
  const reached = new Set([start]);
  for (const folder of reached) {
    if (folder === goal) return true;
    for (const next of locateAll(folder, project)) if (next.folder !== undefined) reached.add(next.folder);
  }
  return false;
}
