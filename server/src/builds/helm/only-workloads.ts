// Values often speak of a kind such as Node without making one. This spares the cluster a rendering of the whole chart.
import { attempt } from "../../base/limits";
import { stringOf } from "../../base/pieces";
import { mentionsClusterObject, mentionsMutation, mentionsPool } from "../../catalog/placement-keywords";
import { fileText, type Project } from "../project";
import { loadChart, manifestsOf, withDependencies } from "./chart/chart";
import { printsOnlyCrds } from "./chart/files";
import { PLAIN_KIND } from "./evaluate";
import { valuesObject } from "./objects";
import { Release, type ReleaseSpec } from "./release";
import { renderWhole } from "./render/documents";
import type { ChartInstance } from "./values/instances";

/** True if a release surely prints no pool and no pod mutation. */
export function printsOnlyWorkloads(folder: string, spec: ReleaseSpec, project: Project): boolean {
  const chart = loadChart(folder, project);
  const templates = withDependencies(chart).map((each) => openTemplatesOf(each.folder, project));
  if (templates.includes(undefined)) return false;
  const open = new Set(templates.flat());
  const check = (): boolean => {
    const release = new Release(spec, chart, project);
    const hasOther = (instance: ChartInstance): boolean =>
      valuesObject(release, instance)
        .clusterObjects()
        .some(({ kind }) => kind !== "workload") ||
      manifestsOf(instance.chart).some(
        (file) =>
          open.has(file) &&
          shapesCluster(stringOf(renderWhole(release.rendererOf(instance, file)).rendering.text), project),
      );
    return !release.enabled().some(hasOther);
  };
  return attempt(check) === true;
}

/** The templates that may print any kind that the values give. Undefined if the templates themselves name such a kind. */
function openTemplatesOf(folder: string, project: Project): readonly string[] | undefined {
  return project.memoData(`open-templates:${folder}`, () => {
    const chart = loadChart(folder, project);
    if (chart.templates.some((file) => shapesCluster(fileText(file, project), project))) return undefined;
    const isOpen = (text: string): boolean =>
      !PLAIN_KIND.test(text) || (text.includes("\n---") && mentionsClusterObject(text, project.settings));
    return manifestsOf(chart).filter((file) => isOpen(fileText(file, project)) && !printsOnlyCrds(file, project));
  });
}

function shapesCluster(text: string, { settings }: Project): boolean {
  return mentionsPool(text, settings) || mentionsMutation(text);
}
