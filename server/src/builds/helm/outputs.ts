// What a release gives: its merged values, and every document that its templates print with them.
import { basename } from "node:path";
import { attempt, NotChecked } from "../../base/limits";
import { stringOf } from "../../base/pieces";
import { dataOf, valueAt, type Value } from "../../base/value";
import type { Datum } from "../../lang/helm/evaluate/datum";
import { RenderedDocument } from "../../lang/helm/output/document";
import { lineAt, printedDocumentsIn, type Line } from "../../lang/helm/output/lines";
import { joinLines, listLines } from "../../lang/helm/output/outline";
import { keyOf } from "../../lang/helm/values/input-path";
import { sitesOfObject } from "../../model/objects/lists";
import type { Reliance } from "../build";
import { mayBePatched } from "../kustomize/patch-reach";
import { NO_CONTENT, type Output, type OutputContent } from "../output";
import type { Project } from "../project";
import { relianceOfScripts } from "../scripts";
import { familyOf, loadChart, templateIn } from "./chart/chart";
import { declaredIn, isOwnFile, printsOnlyCrds } from "./chart/files";
import { schemaOf } from "./probes/input-types";
import { engineOf, speaksOfList, type ChartEngine } from "./render/engine";
import { TemplateRenderer } from "./render/renderer";
import { enabledAmong, instancesOf, manifestsOf, type ChartInstance } from "./values/instances";
import { mergedLayers, type Given, type Override } from "./values/stack";
import { mayGetOtherMaps } from "./values/values-files";

/** One set of values, for a chart that is on disk if it has a `folder`. */
export interface VerifiedRelease {
  readonly id: string;
  readonly folder: string | undefined;
  readonly given: readonly Given[];
  /** A post-renderer changes what it prints. */
  readonly isAmended?: boolean;
  /** It gets more values, which cannot be read. */
  readonly isOpen?: boolean;
}

export function releaseOf(id: string, folder: string | undefined, override: Override): VerifiedRelease {
  return { id, folder, given: override.read(), isAmended: override.isAmended, isOpen: override.isOpen?.() };
}

/** Of the chart with its defaults and with each override, as far as they read an `edited` file. Throws `NotChecked`. */
export function outputsOfChart(
  folder: string,
  overrides: ReadonlyMap<string, Override>,
  edited: readonly string[],
  project: Project,
): Output[] {
  const family = familyOf(loadChart(folder, project));
  const isChartEdited = edited.some((file) => family.some((chart) => isOwnFile(file, chart.folder)));
  const releases = [...overrides]
    .filter(([, { files }]) => isChartEdited || files.some((file) => edited.includes(file)))
    .map(([id, override]) => releaseOf(`${folder} ${id}`, folder, override));
  const defaults = isChartEdited ? [{ id: folder, folder, given: [] }] : [];
  return [...defaults, ...releases].flatMap((release) => outputsOfRelease(release, project));
}

/** Throws `NotChecked` if any part of the chart cannot be evaluated, since that part may read anything. */
export function outputsOfRelease(release: VerifiedRelease, project: Project): Output[] {
  const { id, folder, given } = release;
  const reliance = relianceOf(release, project);
  const valuesOutput = (name: string, value: Value | undefined, failures?: string[]): Output => ({
    id: name,
    // Where the chart is not on disk, neither is what its post-renderer gets.
    receiver: folder === undefined && release.isAmended ? "unknown" : "chart",
    reliance,
    failures,
    read: () => ({ value, sites: [] }),
  });
  if (folder === undefined) return [valuesOutput(id, mergedLayers(given))];

  const chart = loadChart(folder, project);
  const engine = { ...engineOf(chart, project), releaseName: chart.name };
  if (engine.refusals[0]) throw engine.refusals[0];
  return enabledAmong(instancesOf(chart, given, project), project).flatMap((instance) => {
    const name = `${id} ${keyOf(instance.prefix)}`;
    const values = mergedLayers(instance.layers);
    const notes = instance.chart.templates.filter((file) => basename(file) === "NOTES.txt");
    const printing = manifestsOf(instance.chart).filter((file) => !printsOnlyCrds(file, project));
    return [
      valuesOutput(name, values, values && schemaOf(instance.chart, project)?.errorsIn(values)),
      ...[...printing, ...notes].flatMap((file) => {
        const { failures, documents } = rendered(instance, file, engine, project);
        const printed = notes.includes(file) ? [] : documents;
        return [
          { id: `${name} ${file}`, receiver: "cluster", failures, text: "", read: () => NO_CONTENT } satisfies Output,
          ...printed.map((lines, index) => documentOutput(`${name} ${file} ${index}`, lines, release, project)),
        ];
      }),
    ];
  });
}

function relianceOf({ folder, given, isOpen = false }: VerifiedRelease, project: Project): Reliance {
  const files = given.map(({ written }) => written.origin.span.file);
  const scripts = relianceOfScripts(folder === undefined ? files : [folder, ...files], project);
  const hasOtherMaps = folder !== undefined && (mayGetOtherMaps(folder, project) || importsValues(folder, project));
  return {
    // An index never reaches into a chart's defaults, but replaces them.
    onIndexes: given.length > 0 && scripts.onIndexes,
    onMaps: isOpen || hasOtherMaps || scripts.onMaps,
  };
}

/** `import-values` merges parts of a subchart's values into other places, where we do not follow them. */
function importsValues(folder: string, project: Project): boolean {
  return declaredIn(folder, project).some((dependency) => valueAt(dependency, "import-values"));
}

function rendered(
  instance: ChartInstance,
  file: string,
  engine: ChartEngine,
  project: Project,
): { failures: string[]; documents: Line[][] } {
  const template = templateIn(file, project);
  if (template instanceof NotChecked) throw template;
  const renderer = new TemplateRenderer(instance, file, template?.body ?? [], engine, project);
  const { text, argumentErrors, hasFailed } = renderer.render([], true);
  const misuses = argumentErrors
    .filter(({ isFatal }) => isFatal)
    .map(({ by, datum }) => `${by} ${keyOf(datum.input ?? [])}`);
  return {
    failures: hasFailed ? [...misuses, "fail"] : misuses,
    documents: printedDocumentsIn(text).filter((lines) => lines.length > 0),
  };
}

function documentOutput(id: string, lines: readonly Line[], { isAmended }: VerifiedRelease, project: Project): Output {
  const inLists = listLines(lines, speaksOfList);
  const others = lines.filter((line) => !inLists.has(line));
  const unknowns = others.flatMap(({ pieces }) => pieces.flatMap(({ of }) => (of?.kind === "unknown" ? of.uses : [])));
  const uses = unknowns.map(writtenData).join();
  const joined = joinLines(lines);
  const read = (): OutputContent => {
    const document = attempt(() => new RenderedDocument(joined, { isExact: true }));
    if (document instanceof NotChecked) return { sites: [], opaque: uses + stringOf(joinLines(others)) };
    return { value: document.value, sites: sitesOfObject(document.value, project.settings), opaque: uses };
  };
  const kind = /^kind: *["']?(\w+)["']?$/.exec(lineAt(lines, ["kind"])?.content ?? "")?.[1];
  const isPatched = isAmended === true || mayBePatched({ kind }, project);
  return { id, receiver: isPatched ? "unknown" : "cluster", text: uses + stringOf(joined), read };
}

function writtenData({ written }: Datum): string {
  return JSON.stringify(written && dataOf(written));
}
