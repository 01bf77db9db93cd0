// YAML and JSON documents that Terraform hands on in a string.
import { once } from "../../../base/memoize";
import { stringOf } from "../../../base/pieces";
import { nearest } from "../../../base/spelling";
import { isNull, valueAt, type Value } from "../../../base/value";
import type { Dialect, UnknownFieldFate } from "../../../catalog/dialects";
import { mentionsList } from "../../../catalog/keywords";
import { mentionsClusterObject } from "../../../catalog/placement-keywords";
import { EMBEDDED_VALUES } from "../../../catalog/terraform/documents";
import { discardedFrom } from "../../../lang/hcl/evaluate/values";
import { labelOf } from "../../../lang/hcl/syntax/walk";
import { piecesOf } from "../../../lang/hcl/text/pieces";
import type { Gap } from "../../../model/gap";
import { fieldNames, type Entry, type ExtraField } from "../../../model/lists/entry";
import type { ListSite } from "../../../model/lists/list-site";
import { inDialect, locateByShape, mapsAt } from "../../../model/lists/locate";
import { clusterObjectsIn, clusterObjectsInValues, type ClusterObject } from "../../../model/objects/cluster-objects";
import { identityOf } from "../../../model/objects/lists";
import { unreadObjects } from "../../../model/objects/unread";
import { isListSite, type Site } from "../../../model/site";
import type { ObjectHeader } from "../../../model/workloads/workload";
import { linksIn } from "../../gitops/search";
import { LOOSE_FILE } from "../../helm/chart/files";
import { labelSpanOf, type Live } from "../arguments";
import { withEffectsAtUse } from "../entries";
import type { Plan } from "../plan";
import { bottlerocketSites } from "./bottlerocket";

/** A string that may hold documents. It is parsed once, and only if its text mentions what is asked for. */
export interface DocumentText {
  /** None if it mentions no list. */
  readonly withLists: () => readonly Value[];
  readonly clusterObjects: () => ClusterObject[];
}

/** If it `isTentative`, the string may be a script or anything else, so nothing is said if it is no YAML. */
export function documentText(text: Value | undefined, resource: Live, plan: Plan, isTentative = false): DocumentText {
  const { settings } = plan.project;
  const printed = text ? stringOf(piecesOf(text)) : "";
  const read = once(() => text && resource.scope.reader.documents(text, { isTentative }));
  return {
    withLists: () => (mentionsList(printed) ? (read() ?? []) : []),
    clusterObjects() {
      if (!text || !mentionsClusterObject(printed, settings)) return [];
      const [documents, about] = [read(), resourceHeader(resource)];
      if (!documents)
        return unreadObjects(printed, { ...about, gap: { reason: "invalid-output", at: text.origin.span } }, settings);
      const receiver: Gap = { reason: resource.block.type === "module" ? "absent-module" : "operator", at: about.at };
      return documents.flatMap((each) =>
        identityOf(each).kind ? clusterObjectsIn(each, settings) : clusterObjectsInValues(each, about, receiver),
      );
    },
  };
}

export function resourceHeader({ block }: Live): ObjectHeader {
  const [resourceKind, name] =
    block.type === "module" ? [block.type, labelOf(block)] : [labelOf(block), labelOf(block, 1)];
  return { resourceKind, name, namespace: undefined, at: labelSpanOf(block) };
}

export function textMentionsList(text: Value): boolean {
  return mentionsList(stringOf(piecesOf(text)));
}

/** Values for a chart that is not on disk are judged by their shape. */
export function valuesSites(text: DocumentText, resourceKind: string): Site[] {
  return text.withLists().flatMap((document) => locateByShape(document, resourceKind).map((site) => delivered(site)));
}

/** Such an object, in a YAML file of its own, is judged with the chart that it names. */
export function installsLocalChart(object: Value, { project }: Plan): boolean {
  const { file } = object.origin.span;
  const isInstall = ["Application", "ApplicationSet", "HelmRelease"].includes(identityOf(object).kind ?? "");
  return isInstall && LOOSE_FILE.test(file) && linksIn(file, project).some(({ folder }) => folder !== undefined);
}

/** The lists in an object's strings: a chart's values, or a node's settings. */
export function embeddedSites(object: Value, resource: Live, plan: Plan): Site[] {
  const { group = "", kind = "" } = identityOf(object);
  const texts = (EMBEDDED_VALUES[`${group}/${kind}`] ?? []).flatMap((path) =>
    mapsAt(object, path.slice(0, -1))
      // With a `valuesObject`, Argo CD never looks at `values`.
      .filter((parent) => !valueAt(parent, "valuesObject"))
      .map((parent) => valueAt(parent, ...path.slice(-1))),
  );
  return [
    ...texts.flatMap((text) => valuesSites(documentText(text, resource, plan), kind)),
    ...bottlerocketSites(valueAt(object, "spec", "userData"), resource.scope),
  ];
}

/** `fate` is what becomes of a field that Kubernetes does not know. */
export function delivered(site: Site, fate: UnknownFieldFate = { is: "dropped-or-refused" }): Site {
  const adapted = inDialect(site, (dialect) => ({ ...dialect, unknownFieldFate: fate }));
  return isListSite(adapted) ? withLostFields(withEffectsAtUse(adapted)) : adapted;
}

/** Leaves as the unknown fields of each entry those with which something is lost. */
export function withLostFields(site: ListSite): ListSite {
  // An `optional()` attribute that nobody sets is printed as null, and nothing is lost with it.
  const entries = site.entries.map((entry) => ({
    ...entry,
    extras: [
      ...entry.extras.filter(({ field, glued }) => glued !== undefined || !isNull(field.value)),
      ...discardedIn(entry, site.dialect),
    ],
  }));
  return { ...site, entries };
}

/** A type may mean to leave out the value of a taint that it is given, but not a time limit or a misspelt field. */
function discardedIn({ written }: Entry, dialect: Dialect): ExtraField[] {
  return discardedFrom(written).flatMap((field) => {
    const meant = nearest(field.name, fieldNames(dialect));
    const isLost = meant !== undefined && (meant !== field.name || meant === dialect.fields.seconds);
    const kept = meant === undefined ? undefined : valueAt(written, meant);
    return isLost && !dialect.open && !isNull(field.value) && (!kept || isNull(kept))
      ? { field, meant, isDiscarded: true }
      : [];
  });
}
