import { join } from "node:path";
import { attempt, NotChecked } from "../../base/limits";
import { spanKey } from "../../base/span";
import { layersOf } from "../../lang/helm/values/merged";
import { withoutPlaceholders } from "../../lang/yaml/placeholders";
import { locateByShape } from "../../model/lists/locate";
import { isListSite, type Site } from "../../model/site";
import { withInputs, type Inspection } from "../build";
import { sourceOf, type Project } from "../project";
import { ChartAnalysis } from "./analysis";
import { familyOf, loadChart, type Chart } from "./chart";
import { fileMentionsList, metadataRefusals } from "./chart-files";
import { onePerWay } from "./outcome";
import type { Override } from "./override";
import { bareSites } from "./probes/bare";
import { keySites, sampledArrivals } from "./probes/given";
import { inputSites } from "./probes/inputs";
import { invalidLists } from "./probes/invalid-output";
import { brokenMargins } from "./probes/margins";
import { foreignSites, guardSites } from "./probes/mixups";
import { relocated } from "./probes/relocation";
import { brokenListSites, retypedSites } from "./probes/spoilt";
import { unreadSites } from "./probes/unread";
import { instancesOf, manifestsOf, type ChartInstance } from "./release";
import { hiddenValues } from "./secrets";

/** Judges a chart with its defaults alone, and with each override on top. */
export function inspectChart(folder: string, overrides: readonly Override[], project: Project): Inspection {
  const chart = loadChart(folder, project);
  const files = [
    ...familyOf(chart).flatMap((each) => [join(each.folder, "values.yaml"), ...each.templates]),
    ...overrides.flatMap(({ files }) => files),
  ];
  const unreadable = files
    .map((file) => attempt(() => project.read(file)))
    .filter((each) => each instanceof NotChecked);
  if (!files.some((file) => fileMentionsList(file, project))) return { sites: [], skipped: unreadable };

  const { sites, skipped, secrets } = inspectReleases(chart, overrides, project);
  const refusals = [
    ...unreadable,
    ...familyOf(chart).flatMap(({ folder }) => metadataRefusals(folder, project)),
    ...skipped,
  ];
  const texts = (): (string | undefined)[] => files.map((file) => sourceOf(file, project)?.text);
  return { ...withInputs({ sites, skipped: refusals }, texts), secrets };
}

function inspectReleases(chart: Chart, overrides: readonly Override[], project: Project): Inspection {
  const skipped: NotChecked[] = [];
  const analysis = new ChartAnalysis(
    chart,
    project,
    [chart.folder, ...overrides.flatMap(({ files }) => files)].join("\0"),
  );
  const defaults = attempt(() => instancesOf(chart, [], project));
  if (defaults instanceof NotChecked) return { sites: [], skipped: [...analysis.skipped, defaults] };
  analysis.add({ instances: defaults, given: [] });
  for (const override of overrides) {
    const given = attempt(() => override.read());
    skipped.push(...(given instanceof NotChecked ? [given] : (override.skipped ?? [])));
    if (given instanceof NotChecked) continue;
    if (analysis.isAffectedBy(given, override)) analysis.add({ instances: instancesOf(chart, given, project), given });
  }
  const manifests = new Set(manifestsOf(chart));
  const margins = chart.templates.flatMap((file) => marginsOf(file, manifests.has(file), project));
  const broken = margins.map((each) => (each instanceof NotChecked ? each.at : each.at.span).file);
  const sites = [...sitesOf(analysis, broken), ...margins.flatMap((each) => (each instanceof NotChecked ? [] : each))];
  const isExplained = margins.length > 0 || sites.some(mayBreakOutput);
  const invalid = isExplained ? [] : analysis.outcomes.flatMap(({ manifests }) => manifests.flatMap(invalidLists));
  return {
    sites,
    skipped: [...skipped, ...margins.filter((each) => each instanceof NotChecked), ...analysis.skipped, ...invalid],
    secrets: hiddenValues(
      analysis.releases.flatMap(({ instances }) => instances),
      analysis.reads,
      project,
    ),
  };
}

function mayBreakOutput(site: Site): boolean {
  return site.kind === "input"
    ? site.values.some(({ latent }) => !latent)
    : ["broken-list", "foreign"].includes(site.kind);
}

function marginsOf(file: string, isManifest: boolean, project: Project): ReturnType<typeof brokenMargins> {
  if (file.endsWith("NOTES.txt") || !fileMentionsList(file, project)) return [];
  return project.memo(`margins:${String(isManifest)}:${file}`, () => {
    const source = sourceOf(file, project);
    return source ? brokenMargins(source, isManifest) : [];
  });
}

function sitesOf(analysis: ChartAnalysis, withBrokenMargins: readonly string[]): Site[] {
  const { outcomes, uses, landings, forms } = analysis;
  const blamed = [...brokenListSites(analysis), ...foreignSites(analysis)];
  // What a faulty template makes of a list says nothing about its entries, so they are judged as they are given.
  const ruined = new Set(blamed.flatMap(({ key }) => (key ? spanKey(key) : [])));
  const isRuined = (site: Site): boolean => isListSite(site) && ruined.has(spanKey(site.holder.origin.span));
  const manifests = [
    ...outcomes.flatMap((outcome) => outcome.manifests),
    ...onePerWay(uses).flatMap((use) => forms.probe(use, "entries").strays),
  ];
  const rendered = manifests.flatMap((manifest) =>
    manifest.sites.flatMap((site) => (isRuined(site) ? [] : { site, manifest })),
  );
  const placed = relocated(rendered, analysis);
  const strays = new Set(
    rendered.flatMap(({ site }) => (site.kind === "misplaced" ? spanKey(site.field.origin.span) : [])),
  );
  const arrivals = [...landings, ...sampledArrivals(analysis)];
  const inputs = inputSites(
    arrivals.filter(({ site }) => !isRuined(site) && site.dialect.form === "list"),
    analysis,
  );
  // A value of the wrong form, or a line out of place, breaks the whole document, and so every other list that is tried in it.
  const broken = new Set(
    inputs.flatMap(({ values, trail }) => (values.some(({ latent }) => !latent) ? trail.map(({ at }) => at.file) : [])),
  );
  for (const file of withBrokenMargins) broken.add(file);
  const isSecondary = (site: Site): boolean =>
    site.kind === "broken-list" && site.damage.is === "syntax" && broken.has(site.at.span.file);
  return [
    ...blamed.flatMap(({ site, key }) => ((key && strays.has(spanKey(key))) || isSecondary(site) ? [] : site)),
    ...inputs,
    ...keySites(arrivals, analysis),
    ...placed,
    ...blamed.flatMap(({ meant }) => meant ?? []),
    ...retypedSites(analysis),
    ...guardSites(analysis),
    ...unreadSites(analysis, strays),
    ...bareSites(analysis),
    ...analysis.releases.flatMap(({ instances }) => instances.flatMap(sitesOfAbsentDependencies)),
  ];
}

/** Nothing shows what a dependency that is not on disk takes, so its values are judged by their shape alone. */
function sitesOfAbsentDependencies({ chart, layers }: ChartInstance): Site[] {
  return chart.dependencies
    .filter((dependency) => !dependency.chart)
    .flatMap(({ key }) =>
      layersOf(layers, key).flatMap(({ written }) => locateByShape(withoutPlaceholders(written), key)),
    );
}
