// Evaluates releases to objects. The interest decides which templates are rendered, and how much of each.
import { join } from "node:path";
import { groupBy } from "../../base/collections";
import { attempt, NotChecked, refusalOf } from "../../base/limits";
import { allSecrets } from "../../base/secrets";
import { mentionsClusterObject } from "../../catalog/placement-keywords";
import type { Site } from "../../model/site";
import { allLists, withInputs, type Evaluation, type Interest, type Lists } from "../build";
import { fileText, type Project } from "../project";
import { isNotes, loadChart, manifestsOf, withArchiveRefusals, withDependencies, type Chart } from "./chart/chart";
import { fileMentionsList, isOwnFile, metadataRefusals, printsOnlyCrds } from "./chart/files";
import { documentObject, evaluateRemote, templateObjects, unreadTemplateObject, valuesObject } from "./objects";
import { probeChart } from "./probes/probe-chart";
import { Release, type ReleaseSpec } from "./release";
import { ChartAnalysis } from "./render/analysis";
import { renderWhole } from "./render/documents";
import { hiddenValues, type ChartInstance } from "./values/instances";

export const PLAIN_KIND = /^kind:[ \t]*["']?\w+["']?\s*$/m;

/**
 * The documents that these releases print, and their values. A chart that is not on disk gives only its values.
 *
 * For the lists, what cannot be read is in `skipped`. For placement, it throws `NotChecked` if a release's values cannot
 * be read. For an edit, it throws if any part cannot be evaluated, since that part may read the edited text.
 */
export function evaluateReleases(specs: readonly ReleaseSpec[], interest: Interest, project: Project): Evaluation {
  const wanted = interest === "placement" ? specs.filter(({ isDisabled }) => !isDisabled) : specs;
  const parts = [...groupBy(wanted, ({ folder }) => folder)].flatMap(([folder, own]): Evaluation[] => {
    if (folder === undefined) return own.map((spec) => evaluateRemote(spec, project));
    const chart = loadChart(folder, project);
    if (interest === "lists") return [evaluateLists(chart, own, project)];
    return own.map((spec) => evaluateWhole(new Release(spec, chart, project), interest));
  });
  const secrets = allSecrets(parts.map((part) => part.secrets));
  return { objects: parts.flatMap(({ objects }) => objects), ...allLists(parts), secrets };
}

/** Renders each template that can matter from top to bottom. */
function evaluateWhole(release: Release, interest: Exclude<Interest, "lists">): Evaluation {
  const { engine, project } = release;
  const isEdited = interest !== "placement";
  if (isEdited && engine.refusals[0]) throw engine.refusals[0];
  const edited = isEdited ? plainTemplatesAmong(interest.edited, release) : undefined;
  const templatesOf = ({ chart }: ChartInstance): string[] => {
    const manifests = manifestsOf(chart).filter((file) => !printsOnlyCrds(file, project));
    // The notes print no object, but an edit may make Helm stop in them.
    if (isEdited)
      return [...manifests, ...chart.templates.filter(isNotes)].filter((file) => edited?.includes(file) ?? true);
    return manifests.filter((file) => mayPrintClusterObject(file, project));
  };
  const instances = release.enabled();
  const printed = instances.flatMap((instance) =>
    templatesOf(instance).flatMap((file) => {
      const output = attempt(() => renderWhole(release.rendererOf(instance, file), [], isEdited));
      if (!(output instanceof NotChecked)) return templateObjects(release, output);
      if (isEdited) throw output;
      return unreadTemplateObject(release.idOf(instance), file, output, release);
    }),
  );
  return { objects: [...printed, ...instances.map((instance) => valuesObject(release, instance))] };
}

/**
 * The edited files of a release, if each is a template with no define: an edit to one of those changes nothing but what
 * it prints itself. Undefined if any template may change, or if the caller does not say which files are edited.
 */
function plainTemplatesAmong(edited: readonly string[], { instances, spec, project }: Release): string[] | undefined {
  const own = edited.filter(
    (file) => spec.files.includes(file) || instances.some(({ chart }) => isOwnFile(file, chart.folder)),
  );
  const isPlain = (file: string): boolean =>
    instances.some(({ chart }) => chart.templates.includes(file)) &&
    !/\b(define|block)\b/.test(fileText(file, project));
  return own.length > 0 && own.every(isPlain) ? own : undefined;
}

/** A template with no kind of its own leaves that to a helper or a value, and so may print anything. */
function mayPrintClusterObject(file: string, project: Project): boolean {
  const text = fileText(file, project);
  return mentionsClusterObject(text, project.settings) || !PLAIN_KIND.test(text);
}

/** Says what cannot be read of a chart, and renders nothing if none of its files mentions a list. */
function evaluateLists(chart: Chart, specs: readonly ReleaseSpec[], project: Project): Evaluation {
  const charts = withDependencies(chart);
  const own = charts.flatMap((each) => [join(each.folder, "values.yaml"), ...each.templates]);
  const files = [...own, ...specs.flatMap((spec) => spec.files)];
  const unreadable = files.flatMap((file) => refusalOf(() => project.read(file)) ?? []);
  if (!files.some((file) => fileMentionsList(file, project)))
    return { objects: [], skipped: withArchiveRefusals(unreadable, chart, project) };

  const { objects, secrets, sites = [], skipped = [] } = evaluateNearLists(chart, specs, project);
  const refusals = [...unreadable, ...charts.flatMap(({ folder }) => metadataRefusals(folder, project)), ...skipped];
  const all = allLists([...objects.map((object) => object.lists()), { sites, skipped: refusals }]);
  const marked = withInputs(all, () => files.map((file) => fileText(file, project)));
  return { objects, secrets, sites, skipped: withArchiveRefusals(marked.skipped, chart, project) };
}

/** Renders only the parts of templates that are near a list, and probes other branches and sample values there. */
function evaluateNearLists(chart: Chart, specs: readonly ReleaseSpec[], project: Project): Evaluation {
  const analysis = new ChartAnalysis(chart, specs, project);
  const { releases, reads } = analysis;
  if (releases.length === 0) return { objects: [], skipped: [...analysis.skipped, ...analysis.unreadValues] };
  const probed = probeChart(analysis);
  // A probe may take a printed list back, or give it again with a repair. The others stay with their documents.
  const [standing, printed] = [new Set(probed.sites), new Set<Site>()];
  const documents = analysis.inForce.flatMap(({ release, result }) =>
    result.manifests.flatMap(({ document, sites }, index) => {
      const own = sites.filter((site) => standing.has(site));
      for (const site of own) printed.add(site);
      const lists = (): Lists => ({ sites: own, skipped: [] });
      return document ? { ...documentObject(release, result.renderer, document, index), lists } : [];
    }),
  );
  const values = releases.flatMap((release) => release.instances.map((instance) => valuesObject(release, instance)));
  const instances = releases.flatMap((release) => release.instances);
  return {
    objects: [...documents, ...values],
    sites: probed.sites.filter((site) => !printed.has(site)),
    skipped: [...analysis.unreadValues, ...analysis.skipped, ...probed.skipped],
    secrets: hiddenValues(instances, reads, project),
  };
}
