// Where a chart's files are, and what each of them says by itself.
import { basename, dirname, join, sep } from "node:path";
import { attempt, NotChecked, orUndefined, refusalOf } from "../../../base/limits";
import { childPath, isInside } from "../../../base/paths";
import { mayPause } from "../../../base/pause";
import { startOf } from "../../../base/span";
import { itemsAt, stringAt, type Value } from "../../../base/value";
import { mentionsList } from "../../../catalog/keywords";
import { Schema } from "../../../lang/helm/values/schema";
import { readDocuments } from "../../../lang/yaml/reader";
import { markTemplate } from "../../../lang/yaml/unfilled-templates";
import { REFUSALS } from "../../../model/refusals";
import { CRD } from "../../manifest/documents";
import { archiveOf, fileText, sourceOf, type Project } from "../../project";

export const CHART_FILE = "Chart.yaml";
export const YAML_FILE = /\.ya?ml$/;
export const METADATA_FILES = [CHART_FILE, "requirements.yaml"];

const SCHEMA_FILE = "values.schema.json";
const OWN_FILES = [...METADATA_FILES, "values.yaml", SCHEMA_FILE];
const KIND = /(?:^|\n)kind:/g;
/** Comments, markers, and the actions that open and close a branch. */
const SILENT = /#.*|^---|\{\{-?\s*(?:if|end)\b[^}]{0,500}\}\}/g;

export function isChart(folder: string, project: Project): boolean {
  return project.exists(childPath(folder, CHART_FILE));
}

/** The nearest folder above a file that is a chart. */
export function chartAround(file: string, project: Project): string | undefined {
  const folder = dirname(file);
  if (folder === file) return undefined;
  return project.memoData(`chart-around:${folder}`, () =>
    isChart(folder, project) ? folder : chartAround(folder, project),
  );
}

/** The chart that has this one in its `charts/`. */
export function parentOf(folder: string, project: Project): string | undefined {
  const parent = dirname(dirname(folder));
  return basename(dirname(folder)) === "charts" && isChart(parent, project) ? parent : undefined;
}

/** Whether a chart is a copy that `helm dependency update` would replace, or is inside one. */
export function isVendoredChart(folder: string, project: Project): boolean {
  return project.memoData(`vendored:${folder}`, () => {
    if (archiveOf(folder) !== undefined) return true;
    const parent = parentOf(folder, project);
    if (parent === undefined) return false;
    const name = chartNameOf(folder, project);
    const entry = declaredDependencies(parent, project).find((each) => stringAt(each, "name") === name);
    const repository = stringAt(entry, "repository");
    return (!!repository && !repository.startsWith("file://")) || isVendoredChart(parent, project);
  });
}

export function isTemplate(file: string, chart: string): boolean {
  return file.startsWith(childPath(chart, "templates") + sep);
}

/** Whether Helm reads this file of a chart unasked. */
export function isOwnFile(file: string, chart: string): boolean {
  return isTemplate(file, chart) || (dirname(file) === chart && OWN_FILES.includes(basename(file)));
}

/** Some charts write their schema in YAML, and make `values.schema.json` from that. */
const SCHEMA = /[-_.]schema\.\w+$/;

/** Whether its place and name say that a file has other values for the chart: `values-prod.yaml`, or any in `ci/`. */
export function isValuesFileOf(file: string, chart: string): boolean {
  const [folder, name] = [dirname(file), basename(file)];
  const isBeside = folder === chart && name.startsWith("values") && name !== "values.yaml" && !SCHEMA.test(name);
  return YAML_FILE.test(name) && (isBeside || folder === join(chart, "ci"));
}

export function metadataOf(folder: string, project: Project): Value | undefined {
  return documentIn(childPath(folder, CHART_FILE), project);
}

export function chartNameOf(folder: string, project: Project): string {
  return stringAt(metadataOf(folder, project), "name") ?? basename(folder);
}

/** The entries under `dependencies`. */
export function declaredDependencies(folder: string, project: Project): Value[] {
  return METADATA_FILES.flatMap((name) => itemsAt(documentIn(childPath(folder, name), project), "dependencies"));
}

/** The name under which a chart gives values to one of these. */
export function keyOfDependency(entry: Value): string {
  return stringAt(entry, "alias") ?? stringAt(entry, "name") ?? "";
}

/** The documents of a values file that are not empty; none if there is no such file. Throws `NotChecked`. */
export function readValues(file: string, project: Project): readonly Value[] {
  return project.memo(`values:${file}`, () => {
    mayPause();
    return readDocuments(project.read(file), { keepPlaceholders: true });
  });
}

/** The same for a file on top of the defaults, which another tool may fill in before Helm gets it. */
export function readGivenValues(file: string, project: Project): readonly Value[] {
  const documents = attempt(() => readValues(file, project));
  if (documents instanceof NotChecked) throw markTemplate(documents, fileText(file, project));
  return documents;
}

/** Without these files, a chart's dependencies and the types of its values are unknown. */
export function metadataRefusals(folder: string, project: Project): NotChecked[] {
  const refusals = METADATA_FILES.flatMap(
    (name) => refusalOf(() => readGivenValues(join(folder, name), project)) ?? [],
  );
  const file = join(folder, SCHEMA_FILE);
  const schema = sourceOf(file, project);
  if (!schema?.text || schemaOf({ folder }, project)) return refusals;
  return [...refusals, new NotChecked(REFUSALS.invalidJson, startOf(file), schema.locate(0, schema.text.length))];
}

/** Undefined if the chart has none, or it does not parse. */
export function schemaOf({ folder }: { readonly folder: string }, project: Project): Schema | undefined {
  return project.memo(`schema:${folder}`, () => {
    const source = sourceOf(join(folder, SCHEMA_FILE), project);
    return source && Schema.read(source);
  });
}

export function fileMentionsList(file: string, project: Project): boolean {
  return project.memoData(`mentions:${file}`, () => {
    mayPause();
    return mentionsList(fileText(file, project));
  });
}

/** Whether all that a template prints is CRDs, which only describe lists, and are often huge. */
export function printsOnlyCrds(file: string, project: Project): boolean {
  const isCrd = (text: string): boolean =>
    CRD.test(text) ? text.match(KIND)?.length === 1 : text.replace(SILENT, "").trim() === "";
  return project.memoData(`only-crds:${file}`, () => {
    const text = fileText(file, project);
    return text.includes("CustomResourceDefinition") && text.split(/\n---(?=\s)/).every(isCrd);
  });
}

function documentIn(file: string, project: Project): Value | undefined {
  return orUndefined(() => readValues(file, project))?.[0];
}

/** The names of the files that may install a chart, or have values for one. */
export const LOOSE_FILE = /\.(ya?ml|gotmpl)$/;

/** The files with such a name that are no part of a chart. The first call searches the scope. */
export function looseFiles(project: Project): readonly string[] {
  return project.memoData("loose-files", () => project.find(LOOSE_FILE).filter((file) => isLoose(file, project)));
}

export function isLoose(file: string, project: Project): boolean {
  const chart = chartAround(file, project);
  return chart === undefined || !(isOwnFile(file, chart) || isInside(join(chart, "crds"), file));
}
