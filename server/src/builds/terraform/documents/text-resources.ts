// Resources that take a document as one string.
import { once } from "../../../base/memoize";
import { isTrue, itemsAt, stringAt, valueAt, type Value } from "../../../base/value";
import { API_SERVER, type UnknownFieldFate } from "../../../catalog/dialects";
import { FILE_WRITERS, KUBECTL_MANIFEST, SETTINGS_ARGUMENTS } from "../../../catalog/terraform/documents";
import { labelOf } from "../../../lang/hcl/syntax/walk";
import { sitesOfObject } from "../../../model/objects/lists";
import type { Site } from "../../../model/site";
import { argumentOf, knownText, possibleResources, type LiveInstance } from "../arguments";
import { delivered } from "../entries";
import type { Plan, PlannedObject } from "../plan";
import {
  documentText,
  embeddedSites,
  installsLocalChart,
  textMentionsList,
  valuesSites,
  type DocumentText,
} from "./documents";

/** A resource with the Kubernetes object that it applies. */
export interface AppliedObject extends LiveInstance {
  readonly object: Value;
}

interface KubectlManifest {
  readonly resource: LiveInstance;
  readonly body: () => DocumentText;
  /** Of several documents only the first is applied. Undefined if the body mentions no list. */
  readonly object: () => Value | undefined;
}

function kubectlManifests(plan: Plan): KubectlManifest[] {
  return possibleResources(plan, [KUBECTL_MANIFEST]).map((resource) => {
    const body = once(() => documentText(argumentOf(resource, "yaml_body"), resource, plan));
    const object = once(() => {
      const [first] = body().withLists();
      for (const path of itemsAt(first && argumentOf(resource, "sensitive_fields")))
        resource.scope.sensitive.mark(valueAt(first, ...(knownText(path) ?? "").split(".")));
      return first;
    });
    return { resource, body, object };
  });
}

/** The objects that mention a list. */
export function kubectlObjects(plan: Plan): AppliedObject[] {
  return plan.once(kubectlManifests).flatMap(({ resource, object: read }) => {
    const object = resource.isSwitchedOff ? undefined : read();
    return object ? { ...resource, object } : [];
  });
}

/** `kubectl_manifest` follows plain YAML: nothing is converted, and nothing drifts. */
export function readKubectlManifests(plan: Plan): PlannedObject[] {
  return plan.once(kubectlManifests).map(({ resource, body, object: read }) => ({
    resource,
    sites() {
      const object = read();
      if (!object || installsLocalChart(object, plan)) return [];
      const mode = argumentOf(resource, "server_side_apply");
      const isStrict = mode?.kind === "scalar" && isTrue(mode);
      return objectSites(
        object,
        resource,
        plan,
        isStrict ? { is: "refused", by: API_SERVER } : { is: "dropped", by: KUBECTL_MANIFEST },
      );
    },
    clusterObjects: () => (resource.isSwitchedOff ? [] : body().clusterObjects()),
  }));
}

/** Managed add-ons, whose settings are the values of a chart that we cannot see. */
export function readAddOns(plan: Plan): PlannedObject[] {
  return possibleResources(plan, Object.keys(SETTINGS_ARGUMENTS)).map((resource) => {
    const type = labelOf(resource.block);
    const settings = once(() => documentText(argumentOf(resource, SETTINGS_ARGUMENTS[type] ?? ""), resource, plan));
    return {
      resource,
      sites: () => valuesSites(settings(), type),
      clusterObjects: () => (resource.isSwitchedOff ? [] : settings().clusterObjects()),
    };
  });
}

/** Documents that Terraform only writes to a file or a git repository, from which another tool applies them. */
export function readWrittenFiles(plan: Plan): PlannedObject[] {
  return possibleResources(plan, FILE_WRITERS).map((resource) => ({
    resource,
    sites() {
      const content = argumentOf(resource, "content");
      if (!content || !textMentionsList(content)) return [];
      if (labelOf(resource.block) === "local_sensitive_file") resource.scope.sensitive.mark(content);
      // A file with no kind may be for any program.
      return documentText(content, resource, plan, true)
        .withLists()
        .filter((document) => stringAt(document, "kind") !== undefined)
        .flatMap((object) => objectSites(object, resource, plan));
    },
  }));
}

function objectSites(object: Value, resource: LiveInstance, plan: Plan, fate?: UnknownFieldFate): Site[] {
  const own = sitesOfObject(object, plan.project.settings).map((site) => delivered(site, fate));
  return [...own, ...embeddedSites(object, resource, plan)];
}
