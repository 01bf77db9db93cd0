// What the Helm route has inspected: a chart, one install of it, or the rest of a file with installs.
import { join } from "node:path";
import { NotChecked } from "../../base/limits";
import { spanKey } from "../../base/span";
import type { Field } from "../../base/value";
import { visitFields } from "../../model/lists/locate";
import { isListSite } from "../../model/site";
import type { ClusterObject } from "../../model/workloads/workload";
import { withInputs, type Build, type BuiltObject, type Evaluation, type Inspection, type Interest } from "../build";
import { installsIn, linksIn, linksToChart, type Link } from "../gitops/search";
import { overrideOf, sitesByShape } from "../gitops/values";
import { evaluateManifest } from "../manifest/objects";
import type { Output } from "../output";
import { sourceOf, type Project } from "../project";
import { withPackedRefusals } from "./chart/archives";
import { familyOf, loadChart, otherFilesOf, templateIn } from "./chart/chart";
import { CHART_FILE, isOverride } from "./chart/files";
import { membersOfChart, membersOfInstall, membersWithFile } from "./deployments";
import { inspectChart } from "./inspect";
import { outputsOfChart, outputsOfRelease, releaseOf } from "./outputs";
import { fileOverride, type Override } from "./values/stack";
import { isShared, neighbourChart } from "./values/values-files";

/** A chart with the values files in its folder, and with its installs that mention no list. */
export function chartBuild(folder: string, project: Project): Build {
  const files = (): string[] =>
    [folder, join(folder, "ci")]
      .flatMap((each) => project.list(each).map(({ name }) => join(each, name)))
      .filter((file) => isOverride(file, folder) && neighbourChart(file, project) === folder);
  const links = (): Link[] => linksToChart(folder, project).filter(({ mentionsList }) => !mentionsList);
  return {
    id: `chart:${folder}`,
    inspect: () => inspectWith(folder, files(), links(), project),
    outputs: (edited) => outputsOfChart(folder, overridesOf(files(), links(), project), edited, project),
    members: () => [
      ...membersOfChart(folder, files(), project),
      ...links().flatMap((link) => membersOfInstall(link, project)),
    ],
    maySay: (word) => links().length > 0 || chartSays(word, folder, files(), project),
  };
}

/** A template of CRDs has no part in its chart's lists, nor in the cluster, whatever words its schemas have. */
export function crdBuild(file: string, project: Project): Build {
  const inspect = (): Inspection => {
    const template = templateIn(file, project);
    return { sites: [], skipped: template instanceof NotChecked ? [template] : [] };
  };
  return { id: `crds:${file}`, inspect };
}

/** For a values file that the `charts` setting gives to a chart. */
export function assignedBuild(folder: string, file: string, project: Project): Build {
  return {
    id: `chart:${folder}:${file}`,
    inspect: () => inspectWith(folder, [file], [], project),
    outputs: (edited) => outputsOfChart(folder, overridesOf([file], [], project), edited, project),
    members: () => membersWithFile(folder, file, project),
    maySay: (word) => chartSays(word, folder, [file], project),
  };
}

/** One chart may be installed a hundred times, so an install with a list is inspected by itself. */
export function installBuild({ file, index, folder, mentionsList }: Link, project: Project): Build {
  if (folder !== undefined && !mentionsList) return chartBuild(folder, project);
  const inspect = (): Inspection => {
    const [link, install] = [linksIn(file, project)[index], installsIn(file, project)[index]];
    if (!install || !link?.mentionsList) return { sites: [], skipped: [] };
    if (link.folder !== undefined) return inspectWith(link.folder, [], [link], project);
    const skipped: NotChecked[] = [];
    const sites = sitesByShape(install, project, (refusal) => skipped.push(refusal));
    return withInputs({ sites, skipped }, () => link.valuesFiles.map((each) => sourceOf(each, project)?.text));
  };
  const members = (): ClusterObject[] =>
    linksIn(file, project)
      .slice(index, index + 1)
      .flatMap((link) => membersOfInstall(link, project));
  const id = `install:${file}:${index}`;
  const outputs = (edited: readonly string[]): Output[] =>
    linksIn(file, project)
      .slice(index, index + 1)
      .flatMap((link) => {
        const overrides = overridesOf([], [link], project);
        if (link.folder !== undefined) return outputsOfChart(link.folder, overrides, edited, project);
        return [...overrides.values()].flatMap((override) =>
          outputsOfRelease(releaseOf(id, undefined, override), project),
        );
      });
  return { id, inspect, members, outputs };
}

/** All of a file but the values of its installs, which are not for their shape to decide. */
export function remainderBuild(file: string, project: Project): Build {
  const taken = new Set<string>();
  const outsideValues = <T>(all: readonly T[], listOf: (item: T) => Field | undefined): T[] =>
    all.filter((item) => ![listOf(item)].some((list) => list && taken.has(spanKey(list.origin.span))));
  const outside = (object: BuiltObject): BuiltObject => ({
    ...object,
    lists() {
      const { sites, skipped } = object.lists();
      return { sites: outsideValues(sites, (site) => (isListSite(site) ? site.holder : undefined)), skipped };
    },
    clusterObjects: () =>
      outsideValues(object.clusterObjects(), (each) => (each.kind === "workload" ? each.list : undefined)),
  });
  const evaluate = (interest: Interest): Evaluation => {
    taken.clear();
    for (const part of installsIn(file, project).flatMap(({ parts }) => parts))
      if (part.kind === "inline") visitFields(part.written, ({ origin }) => !!taken.add(spanKey(origin.span)));
    const whole = evaluateManifest(file, interest, project);
    // A fix to those values has to keep what their text says, too.
    return typeof interest === "object" ? whole : { ...whole, objects: whole.objects.map(outside) };
  };
  return { id: `remainder:${file}`, evaluate };
}

function inspectWith(folder: string, files: readonly string[], links: readonly Link[], project: Project): Inspection {
  const overrides = [...overridesOf(files, links, project).values()];
  return withPackedRefusals(inspectChart(folder, overrides, project), folder, project);
}

/** Each under a name that outlasts edits. */
function overridesOf(files: readonly string[], links: readonly Link[], project: Project): Map<string, Override> {
  return new Map([
    ...files.map((file) => [file, fileOverride(file, project, isShared(file, project))] as const),
    ...links.flatMap(({ file, index }) => {
      const install = installsIn(file, project)[index];
      return install ? [[`${file}:${index}`, overrideOf(install, project)] as const] : [];
    }),
  ]);
}

// Which words a chart could print, by its text alone.

/** Whether a word of letters and digits occurs, in any case, in a chart, its dependencies or these values files. */
export function chartSays(word: string, folder: string, files: readonly string[], project: Project): boolean {
  const folders = familyOf(loadChart(folder, project)).map((chart) => chart.folder);
  const pattern = new RegExp(word, "i");
  const says = (file: string): boolean => pattern.test(sourceOf(file, project)?.text ?? "");
  const restSays = (own: string): boolean => {
    const chart = loadChart(own, project);
    return [join(own, CHART_FILE), ...chart.templates, ...otherFilesOf(chart, project)].some(says);
  };
  return (
    [...files, ...folders.map((own) => join(own, "values.yaml"))].some(says) ||
    folders.some((own) => project.memo(`says:${word}:${own}`, () => restSays(own), { comparable: true }))
  );
}
