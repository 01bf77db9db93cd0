// The managed add-ons of a plan: those that it asks EKS for, and those that come with the cluster that it makes.
import type { Data, DataMap, Patch } from "../../base/edit";
import type { Span } from "../../base/span";
import { causeIn, isNull, isPartial, isTrue, valueAt, write, type Origin, type Value } from "../../base/value";
import { builtInAddOns, findEksAddOn, mentionsDns } from "../../catalog/add-ons";
import { SETUP_FILE } from "../../catalog/pools/clusters";
import { ADD_ON_CONFIGURATION, ADD_ON_RESOURCE, findAddOnMaps } from "../../catalog/terraform/clusters";
import { NodeSyntax } from "../../lang/hcl/edit/syntax";
import { withoutBlanks } from "../../lang/hcl/evaluate/placeholders";
import { addressOf } from "../../lang/hcl/modules/downloads";
import { attributeOf, spanOf } from "../../lang/hcl/syntax/walk";
import { settingAt } from "../../model/gap";
import { addOnWorkload, type InstalledAddOn } from "../../model/workloads/add-on";
import {
  argumentOf,
  isLive,
  knownText,
  labelSpanOf,
  remoteCalls,
  type LiveInstance,
  type RemoteCall,
} from "./arguments";
import type { Project } from "../project";
import { madeClusters, settingOfCluster, type MadeCluster } from "./clusters";
import type { Plan, PlannedObject } from "./plan";
import { hasVersion, isInKnownModule } from "./pools/declarations";

/** Where an add-on is asked for. */
interface Request {
  readonly name: string | undefined;
  readonly at: Span;
  /** Its configuration, as a string. */
  readonly text: Value | undefined;
  /** What can be given that argument. */
  readonly holder: { readonly origin: Origin } | undefined;
}

export function readManagedAddOns(plan: Plan): PlannedObject[] {
  const objectOf = (resource: LiveInstance, addOns: () => InstalledAddOn[]): PlannedObject => ({
    resource,
    clusterObjects: () => addOns().map(addOnWorkload),
  });
  const asked = (resource: LiveInstance, requests: () => Request[]): PlannedObject =>
    objectOf(resource, () => requests().flatMap((request) => installed(request, resource)));
  return [
    ...addOnResources(plan).map((each) => asked(each, () => [requestOf(each)])),
    ...plan.once(remoteCalls).map((call) => asked(call, () => requestsOf(call))),
    ...plan.once(madeClusters).map((cluster) => objectOf(cluster.planned, () => builtInto(cluster, plan))),
  ];
}

/** Whether a file names the cluster's DNS, and so may ask for it as a managed add-on, patch it or replace it. */
export function mayConfigureDns(project: Project): boolean {
  return project.findSaying("dns-files", SETUP_FILE, mentionsDns).length > 0;
}

function addOnResources(plan: Plan): LiveInstance[] {
  return plan
    .resources([ADD_ON_RESOURCE])
    .filter(isLive)
    .filter((each) => !isInKnownModule(each));
}

function asksForUnknownAddOn(plan: Plan): boolean {
  const maps = plan.once(remoteCalls).flatMap(addOnMapsOf);
  return (
    maps.some((map) => map.kind === "unknown" || isPartial(map)) ||
    addOnResources(plan).some((each) => requestOf(each).name === undefined)
  );
}

function builtInto(cluster: MadeCluster, plan: Plan): InstalledAddOn[] {
  const { planned, row } = cluster;
  if (row.builtInIf) {
    const { argument, versions } = row.builtInIf;
    const isOn = settingOfCluster(cluster, argument);
    if (isOn && !isNull(isOn) && !(isOn.kind === "scalar" && isTrue(isOn))) return [];
    if ((versions !== undefined && !hasVersion(planned, versions, plan)) || asksForUnknownAddOn(plan)) return [];
  }
  return builtInAddOns(row.platform).map((addOn) => ({ row: addOn, at: labelSpanOf(planned.block) }));
}

function requestOf(resource: LiveInstance): Request {
  const { block, element } = resource;
  // An argument that is added to a repeated block reaches the other add-ons too.
  const canTake = !element && resource.calls.length === 0 && !attributeOf(block, ADD_ON_CONFIGURATION);
  return {
    name: knownText(argumentOf(resource, "addon_name")),
    at: labelSpanOf(block),
    text: argumentOf(resource, ADD_ON_CONFIGURATION),
    holder: canTake ? { origin: { span: spanOf(block), syntax: new NodeSyntax(block) } } : undefined,
  };
}

function addOnMapsOf({ block, given }: RemoteCall): Value[] {
  return findAddOnMaps(addressOf(block).module).flatMap((name) => valueAt(given, name) ?? []);
}

function requestsOf(call: RemoteCall): Request[] {
  return addOnMapsOf(call)
    .flatMap((map) => (map.kind === "map" ? map.fields : []))
    .filter(({ value }) => !isNull(value))
    .map(({ name, value, origin }) => ({
      name: knownText(valueAt(value, "name")) ?? name,
      at: origin.span,
      text: settingAt(value, [ADD_ON_CONFIGURATION]),
      holder: valueAt(value, ADD_ON_CONFIGURATION) ? undefined : value,
    }));
}

function installed({ name, at, text, holder }: Request, { scope, block }: LiveInstance): InstalledAddOn | [] {
  const row = findEksAddOn(name);
  if (!row) return [];
  if (!text) return { row, at, configure: (data) => configured(holder, data) };
  const given = withoutBlanks(text);
  if (knownText(given)?.trim() === "") return { row, at };
  scope.budget.reserveDocument(knownText(given) ?? "", block);
  const [document] = scope.reader.documents(given, { isTentative: true }) ?? [];
  return { row, at, configuration: document ?? { kind: "unknown", origin: given.origin, cause: causeIn(given) } };
}

/** The argument with an object of several lines, up to the first brace that is indented less than its fields. */
const WRITTEN = new RegExp(String.raw`(${ADD_ON_CONFIGURATION} += )(\{\r?\n([ \t]+)[^]*?\n(?!\3)[ \t]*\})`);

/** An edit writes only data, so the call of `jsonencode` is put around that afterwards. */
function configured(holder: Request["holder"], data: DataMap): Patch | undefined {
  const add = (value: Data): Patch | undefined => write(holder, { op: "add-field", name: ADD_ON_CONFIGURATION, value });
  const patch = add(data);
  if (!patch?.changes.some(({ text }) => WRITTEN.test(text))) return add(JSON.stringify(data));
  const changes = patch.changes.map((each) => ({ ...each, text: each.text.replace(WRITTEN, "$1jsonencode($2)") }));
  return { ...patch, changes };
}
