// Runs every probe on a chart.
import { NotChecked } from "../../../base/limits";
import { spanKey } from "../../../base/span";
import { isListSite, type Site } from "../../../model/site";
import type { Lists } from "../../build";
import { sourceOf, type Project } from "../../project";
import { ChartAnalysis } from "../render/analysis";
import { fileMentionsList } from "../chart/files";
import { onePerWay } from "../render/lists";
import { manifestsOf } from "../values/instances";
import { bareSites } from "./bare";
import { keySites, sampledArrivals } from "./given";
import { inputSites } from "./inputs";
import { invalidLists } from "./invalid-output";
import { brokenMargins } from "./margins";
import { foreignSites, guardSites } from "./mixups";
import { relocated } from "./relocation";
import { brokenListSites, retypedSites } from "./spoilt";
import { unreadSites } from "./unread";

/** The lists that a chart renders, and the faults of its templates and inputs. */
export function probeChart(analysis: ChartAnalysis): Lists {
  const { chart, project } = analysis;
  const manifests = new Set(manifestsOf(chart));
  const margins = chart.templates.flatMap((file) => marginsOf(file, manifests.has(file), project));
  const broken = margins.map((each) => (each instanceof NotChecked ? each.at : each.at.span).file);
  const sites = [...sitesOf(analysis, broken), ...margins.flatMap((each) => (each instanceof NotChecked ? [] : each))];
  const isExplained = margins.length > 0 || sites.some(mayBreakOutput);
  const invalid = isExplained ? [] : analysis.outcomes.flatMap(({ manifests }) => manifests.flatMap(invalidLists));
  return { sites, skipped: [...margins.filter((each) => each instanceof NotChecked), ...invalid] };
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
  ];
}
