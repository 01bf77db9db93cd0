// What a chart makes with one set of values. No branch is guessed here: a pod is placed as it is really printed.
import { attempt, NotChecked } from "../../base/limits";
import { stringOf } from "../../base/pieces";
import { hasSecrets, NO_SECRETS } from "../../base/secrets";
import { startOf } from "../../base/span";
import { listKindOf } from "../../catalog/keywords";
import { mentionsClusterObject } from "../../catalog/placement-keywords";
import type { Rendering } from "../../lang/helm/evaluate/job";
import { RenderedDocument } from "../../lang/helm/output/document";
import { printedDocumentsIn } from "../../lang/helm/output/lines";
import { joinLines } from "../../lang/helm/output/outline";
import { layersOf } from "../../lang/helm/values/merged";
import type { Guess } from "../../lang/helm/values/values";
import { gapOfNotChecked, gapsIfPartial, type Gap } from "../../model/gap";
import { visitFields } from "../../model/lists/locate";
import { clusterObjectsIn } from "../../model/objects/cluster-objects";
import { unreadObjects } from "../../model/unread";
import { clusterObjectsInValues } from "../../model/workloads/passed-on";
import { withGaps, type ClusterObject, type Workload } from "../../model/workloads/workload";
import { sourceOf, type Project } from "../project";
import { loadChart, templateIn } from "./chart/chart";
import { printsOnlyCrds } from "./chart/files";
import { engineOf, type ChartEngine } from "./render/engine";
import { TemplateRenderer } from "./render/renderer";
import { tolerateInValues } from "./values/add-tolerations";
import {
  enabledAmong,
  hiddenValues,
  instancesOf,
  instancesWith,
  manifestsOf,
  type ChartInstance,
} from "./values/instances";
import { merged, type Given } from "./values/stack";

interface Deployed {
  readonly given: readonly Given[];
  readonly name?: string;
  readonly variant?: string;
  readonly replacesDefaults?: boolean;
  /** Why Helm's output may differ from what the given values make. */
  readonly gaps?: readonly Gap[];
}

const PLAIN_KIND = /^kind:[ \t]*["']?\w+["']?\s*$/m;

/** Throws `NotChecked` if the chart's values cannot be read. */
export function membersOfRelease(folder: string, deployed: Deployed, project: Project): ClusterObject[] {
  const chart = loadChart(folder, project);
  const all = (deployed.replacesDefaults ? instancesWith : instancesOf)(chart, deployed.given, project);
  const instances = enabledAmong(all, project);
  // Most releases are named for their chart, which gives the workloads the names that their users know.
  const engine = { ...engineOf(chart, project), releaseName: deployed.name ?? chart.name };
  const gaps = [...(deployed.gaps ?? []), ...deployed.given.flatMap(gapsOfUnknownFields)];
  const printed = instances.flatMap((instance) =>
    manifestsOf(instance.chart).flatMap((file) =>
      membersOfTemplate(instance, file, all[0] ?? instance, engine, project),
    ),
  );
  return [...printed, ...instances.flatMap(ofAbsentDependencies)].map((member) => {
    const variant = member.kind === "workload" && [member.variant, deployed.variant].filter(Boolean).join(", ");
    const marked = variant ? { ...member, variant } : member;
    return withGaps(marked, gaps);
  });
}

function membersOfTemplate(
  instance: ChartInstance,
  file: string,
  top: ChartInstance,
  engine: ChartEngine,
  project: Project,
): ClusterObject[] {
  const { settings } = project;
  const text = sourceOf(file, project)?.text ?? "";
  // A template with no kind of its own leaves it to a helper or a value.
  if (!mentionsClusterObject(text, settings) && PLAIN_KIND.test(text)) return [];
  if (printsOnlyCrds(file, project)) return [];
  const template = templateIn(file, project);
  const renderer =
    template &&
    !(template instanceof NotChecked) &&
    new TemplateRenderer(instance, file, template.body, engine, project);
  const rendering = renderer && attempt(() => renderer.render([], true));
  if (!renderer || !rendering || rendering instanceof NotChecked) {
    const refusal = [template, rendering].find((each) => each instanceof NotChecked);
    const gap: Gap = refusal ? gapOfNotChecked(refusal) : { reason: "unreadable", at: startOf(file) };
    return unreadObjects(text, { resourceKind: "template", at: startOf(file), gap }, settings);
  }

  const gaps = rendering.turns
    .filter(({ guess }) => "condition" in guess)
    .map(({ node }): Gap => ({ reason: "template-condition", at: "span" in node ? node.span : startOf(file) }));
  const inputs = [...rendering.reads]
    .map((key) => key.split("\0"))
    .filter((path) => listKindOf(path.at(-1) ?? "") === "tolerations");
  // All that a hidden template prints is masked by its place.
  const secrets = project.isHidden(file) ? NO_SECRETS : hiddenValues([top, instance], rendering.reads, project);
  return membersIn(rendering, renderer).map((printed, index) => {
    const member = hasSecrets(secrets) ? { ...printed, secrets } : printed;
    const sure = withGaps(member, gaps);
    if (sure.kind !== "workload") return sure;
    const under = (guess: Guess): ClusterObject | undefined => {
      const again = attempt(() => renderer.render([guess], true));
      return again instanceof NotChecked ? undefined : membersIn(again, renderer)[index];
    };
    const tolerate: Workload["tolerate"] = (entries) =>
      tolerateInValues(sure, entries, { inputs, layers: top.layers, under }) ?? sure.tolerate(entries);
    return { ...sure, tolerate };
  });
}

function membersIn({ text }: Rendering, { file, project: { settings } }: TemplateRenderer): ClusterObject[] {
  return printedDocumentsIn(text).flatMap((lines) => {
    const joined = joinLines(lines);
    const printed = stringOf(joined);
    if (!mentionsClusterObject(printed, settings)) return [];
    const document = attempt(() => new RenderedDocument(joined, { isExact: true }));
    if (!(document instanceof NotChecked)) return clusterObjectsIn(document.value, settings);
    const gap: Gap = { reason: "invalid-output", at: startOf(file) };
    return unreadObjects(printed, { resourceKind: "template", at: gap.at, gap }, settings);
  });
}

/** For a chart that is not on disk. */
export function membersOfValues(
  given: readonly Given[],
  resourceKind: string,
  name: string | undefined,
): ClusterObject[] {
  const values = merged(given);
  if (!values) return [];
  const { span: at } = values.origin;
  return clusterObjectsInValues(
    values,
    { resourceKind, name, namespace: undefined, at },
    { reason: "absent-chart", at },
  );
}

function ofAbsentDependencies({ chart, layers }: ChartInstance): ClusterObject[] {
  return chart.dependencies.flatMap(({ key, chart }) =>
    chart ? [] : membersOfValues(layersOf(layers, key), "chart", key),
  );
}

function gapsOfUnknownFields({ written }: Given): Gap[] {
  const gaps = gapsIfPartial(written);
  visitFields(written, ({ value }) => {
    if (value.kind === "map") gaps.push(...gapsIfPartial(value));
    return gaps.length === 0;
  });
  return gaps;
}
