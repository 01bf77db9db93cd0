// What a chart makes with one set of values. No branch is guessed here: a pod is placed as it is really printed.
import { attempt, NotChecked } from "../../base/limits";
import { stringOf } from "../../base/pieces";
import { hasSecrets, NO_SECRETS } from "../../base/secrets";
import { startOf } from "../../base/span";
import { isPartial } from "../../base/value";
import { listKindOf } from "../../catalog/keywords";
import { mentionsClusterObject } from "../../catalog/placement-keywords";
import type { Rendering } from "../../lang/helm/evaluate/job";
import { RenderedDocument } from "../../lang/helm/output/document";
import { printedDocumentsIn } from "../../lang/helm/output/lines";
import { joinLines } from "../../lang/helm/output/outline";
import { layersOf } from "../../lang/helm/values/merged";
import type { Guess } from "../../lang/helm/values/values";
import { visitFields } from "../../model/lists/locate";
import { clusterObjectsIn } from "../../model/objects/cluster-objects";
import { openPool } from "../../model/pools/pool";
import { unreadObjects } from "../../model/unread";
import { passedOnIn } from "../../model/workloads/passed-on";
import type { ClusterObject, Workload } from "../../model/workloads/workload";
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
import { merged, type Given, type ReleaseValues } from "./values/stack";

interface Deployed extends ReleaseValues {
  readonly name?: string;
  readonly variant?: string;
  readonly replacesDefaults?: boolean;
}

const PLAIN_KIND = /^kind:[ \t]*["']?\w+["']?\s*$/m;

/** Throws `NotChecked` if the chart's values cannot be read. */
export function membersOfRelease(folder: string, deployed: Deployed, project: Project): ClusterObject[] {
  const chart = loadChart(folder, project);
  const all = (deployed.replacesDefaults ? instancesWith : instancesOf)(chart, deployed.given, project);
  const instances = enabledAmong(all, project);
  // Most releases are named for their chart, which gives the workloads the names that their users know.
  const engine = { ...engineOf(chart, project), releaseName: deployed.name ?? chart.name };
  const isOpen = deployed.isOpen === true || deployed.given.some(hasUnknownFields);
  const printed = instances.flatMap((instance) =>
    manifestsOf(instance.chart).flatMap((file) =>
      membersOfTemplate(instance, file, all[0] ?? instance, engine, project),
    ),
  );
  return [...printed, ...instances.flatMap(ofAbsentDependencies)].map((member) => {
    const variant = member.kind === "workload" && [member.variant, deployed.variant].filter(Boolean).join(", ");
    const marked = variant ? { ...member, variant } : member;
    return isOpen ? inDoubt(marked) : marked;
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
    return unreadObjects(text, { resourceKind: "template", at: startOf(file), refusal }, settings);
  }

  const isGuessed = rendering.turns.some(({ guess }) => "condition" in guess);
  const inputs = [...rendering.reads]
    .map((key) => key.split("\0"))
    .filter((path) => listKindOf(path.at(-1) ?? "") === "tolerations");
  // All that a hidden template prints is masked by its place.
  const secrets = project.isHidden(file) ? NO_SECRETS : hiddenValues([top, instance], rendering.reads, project);
  return membersIn(rendering, renderer).map((printed, index) => {
    const member = hasSecrets(secrets) ? { ...printed, secrets } : printed;
    const sure = isGuessed ? inDoubt(member) : member;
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
    return unreadObjects(printed, { resourceKind: "template", at: startOf(file) }, settings);
  });
}

/** For a chart that is not on disk. */
export function membersOfValues(
  given: readonly Given[],
  resourceKind: string,
  name: string | undefined,
): ClusterObject[] {
  const values = merged(given);
  return values ? passedOnIn(values, { resourceKind, name, namespace: undefined, at: values.origin.span }) : [];
}

function ofAbsentDependencies({ chart, layers }: ChartInstance): ClusterObject[] {
  return chart.dependencies.flatMap(({ key, chart }) =>
    chart ? [] : membersOfValues(layersOf(layers, key), "chart", key),
  );
}

function hasUnknownFields({ written }: Given): boolean {
  let isFound = isPartial(written);
  visitFields(written, ({ value }) => !(isFound ||= value.kind === "map" && isPartial(value)));
  return isFound;
}

/** With a condition or a value that cannot be computed, Helm may print more. */
function inDoubt(member: ClusterObject): ClusterObject {
  if (member.kind === "pool") return openPool(member);
  return { ...member, tolerations: { ...member.tolerations, isOpen: true } };
}
