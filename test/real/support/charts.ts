// Charts on the disk, read without any of the code under test.
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { parseDocuments, toYaml } from "./data";

interface Dependency {
  readonly name: string;
  readonly alias?: string;
  readonly repository?: string;
}

export const filesBelow = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((path) => join(folder, path))
    .sort();

/** The first document of a file; an empty map if there is none. */
export const readData = (file: string) => (existsSync(file) && parseDocuments(readFileSync(file, "utf8"))[0]) || {};

const metadataOf = (chart: string) => readData(join(chart, "Chart.yaml"));

export const isLibrary = (chart: string) => metadataOf(chart).type === "library";

export const chartsBelow = (root: string) =>
  filesBelow(root)
    .filter((file) => basename(file) === "Chart.yaml")
    .map(dirname);

/** The charts that are not inside another. */
export function topCharts(root: string) {
  const charts = chartsBelow(root);
  return charts.filter((chart) => !charts.some((other) => chart.startsWith(other + sep)));
}

/** The unpacked subcharts, each with the key under which it is given values. */
export function subchartsOf(chart: string) {
  const folder = join(chart, "charts");
  const declared = declarationsOf(chart).dependencies;
  return (existsSync(folder) ? topCharts(folder) : []).flatMap((subchart) => {
    const { name } = metadataOf(subchart);
    const keys = declared.filter((entry) => entry.name === name).map(({ alias }) => alias ?? name);
    return (keys.length > 0 ? keys : [name]).map((key: string) => ({ key, name, subchart }));
  });
}

/**
 * Does for every chart below `root` what `helm dependency build` would, from the other charts there and with no
 * network. A dependency that is not there is no longer declared, and its name is returned.
 */
export function placeDependencies(root: string) {
  const charts = topCharts(root);
  const byName = new Map(charts.map((chart) => [metadataOf(chart).name, chart]));
  const [visited, lacking] = [new Set<string>(), new Set<string>()];

  const complete = (chart: string) => {
    if (visited.has(chart)) return;
    visited.add(chart);
    const { file, dependencies } = declarationsOf(chart);
    const inside = subchartsOf(chart);
    const kept = dependencies.flatMap((entry) => {
      const { name, repository = "" } = entry;
      if (inside.some((each) => each.name === name) || hasArchive(chart, name)) return entry;
      const source = repository.startsWith("file://") ? resolve(chart, repository.slice(7)) : byName.get(name);
      if (!source || source === chart || !existsSync(source)) {
        lacking.add(name);
        return [];
      }
      complete(source);
      cpSync(source, join(chart, "charts", name), { recursive: true });
      // Helm ignores the alias and condition of a dependency whose version does not fit.
      return { ...entry, version: metadataOf(source).version };
    });
    if (dependencies.length > 0) writeFileSync(file, toYaml({ ...readData(file), dependencies: kept }));
  };
  charts.forEach(complete);
  return [...lacking];
}

function declarationsOf(chart: string) {
  const file = join(chart, existsSync(join(chart, "requirements.yaml")) ? "requirements.yaml" : "Chart.yaml");
  return { file, dependencies: (readData(file).dependencies ?? []) as Dependency[] };
}

function hasArchive(chart: string, name: string) {
  const folder = join(chart, "charts");
  const nameIn = (file: string) => /^(.+?)-v?\d+\.\d+\..*\.tgz$/.exec(file)?.[1];
  return existsSync(folder) && readdirSync(folder).some((file) => nameIn(file) === name);
}
