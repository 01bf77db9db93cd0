import { join } from "node:path";
import { attempt, NotChecked } from "../../base/limits";
import { layersOf } from "../../lang/helm/values/merged";
import { withoutPlaceholders } from "../../lang/yaml/placeholders";
import { locateByShape } from "../../model/lists/locate";
import type { Site } from "../../model/site";
import { withInputs, type Inspection } from "../build";
import { sourceOf, type Project } from "../project";
import { familyOf, loadChart, type Chart } from "./chart/chart";
import { fileMentionsList, metadataRefusals } from "./chart/files";
import { probeChart } from "./probes/probe-chart";
import { ChartAnalysis } from "./render/analysis";
import { hiddenValues, instancesOf, type ChartInstance } from "./values/instances";
import type { Override } from "./values/stack";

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
  const probed = probeChart(analysis);
  return {
    sites: [
      ...probed.sites,
      ...analysis.releases.flatMap(({ instances }) => instances.flatMap(sitesOfAbsentDependencies)),
    ],
    skipped: [...skipped, ...analysis.skipped, ...probed.skipped],
    secrets: hiddenValues(
      analysis.releases.flatMap(({ instances }) => instances),
      analysis.reads,
      project,
    ),
  };
}

/** Nothing shows what a dependency that is not on disk takes, so its values are judged by their shape alone. */
function sitesOfAbsentDependencies({ chart, layers }: ChartInstance): Site[] {
  return chart.dependencies
    .filter((dependency) => !dependency.chart)
    .flatMap(({ key }) =>
      layersOf(layers, key).flatMap(({ written }) => locateByShape(withoutPlaceholders(written), key)),
    );
}
