import { isTrue, itemsAt, valueAt, type Value } from "../../../base/value";
import { API_SERVER, type UnknownFieldFate } from "../../../catalog/dialects";
import { EMBEDDED_VALUES, KUBECTL_MANIFEST } from "../../../catalog/terraform/documents";
import { mapsAt } from "../../../model/lists/locate";
import { identityOf, sitesOfObject } from "../../../model/objects/lists";
import type { Site } from "../../../model/site";
import { linksIn, LOOSE_FILE } from "../../gitops/search";
import { argumentOf, knownText, possibleResources, type Live } from "../arguments";
import type { Plan } from "../plan";
import { bottlerocketSites } from "./bottlerocket";
import { delivered } from "./delivery";
import { textMentionsList, valuesSites } from "./unseen-charts";

export interface Applied extends Live {
  readonly object: Value;
}

/** Those that speak of a list. Of several documents in one body, only the first is applied. */
export function kubectlObjects(plan: Plan): readonly Applied[] {
  return plan.once(readObjects).filter(({ isDormant }) => !isDormant);
}

function readObjects(plan: Plan): Applied[] {
  return possibleResources(plan, [KUBECTL_MANIFEST]).flatMap((resource) => {
    const body = argumentOf(resource, "yaml_body");
    const [object] = (body && textMentionsList(body) ? resource.scope.reader.documents(body) : undefined) ?? [];
    for (const path of itemsAt(object && argumentOf(resource, "sensitive_fields")))
      resource.scope.sensitive.mark(valueAt(object, ...(knownText(path) ?? "").split(".")));
    return object ? { ...resource, object } : [];
  });
}

/** It follows plain YAML: nothing is converted, and nothing drifts. */
export function* kubectlSites(plan: Plan): Iterable<Site> {
  const { project } = plan;
  for (const resource of plan.once(readObjects)) {
    const { object } = resource;
    if (installsLocalChart(resource, plan)) continue;
    const mode = argumentOf(resource, "server_side_apply");
    const isStrict = mode?.kind === "scalar" && isTrue(mode);
    const fate: UnknownFieldFate = isStrict
      ? { is: "refused", by: API_SERVER }
      : { is: "dropped", by: KUBECTL_MANIFEST };
    yield* sitesOfObject(object, project.settings).map((site) => delivered(site, fate));
    yield* embeddedSites(resource);
  }
}

/** Such an object, in a YAML file of its own, is judged with the chart that it names. */
export function installsLocalChart({ object }: Applied, { project }: Plan): boolean {
  const { file } = object.origin.span;
  const isInstall = ["Application", "ApplicationSet", "HelmRelease"].includes(identityOf(object).kind ?? "");
  return isInstall && LOOSE_FILE.test(file) && linksIn(file, project).some(({ folder }) => folder !== undefined);
}

/** The lists in an object's strings: a chart's values, or a node's settings. */
export function embeddedSites({ object, scope }: Applied): Site[] {
  const { group = "", kind = "" } = identityOf(object);
  const texts = (EMBEDDED_VALUES[`${group}/${kind}`] ?? []).flatMap((path) =>
    mapsAt(object, path.slice(0, -1))
      // With a `valuesObject`, Argo CD never looks at `values`.
      .filter((parent) => !valueAt(parent, "valuesObject"))
      .map((parent) => valueAt(parent, ...path.slice(-1))),
  );
  return [
    ...texts.flatMap((text) => valuesSites(text, kind, scope)),
    ...bottlerocketSites(valueAt(object, "spec", "userData"), scope),
  ];
}
