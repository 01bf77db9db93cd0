// The arguments of a module that someone else wrote. Nothing shows what it does with them, unless it is downloaded.
import { contains } from "../../../base/span";
import { fieldOf, valueAt, type MapValue, type Value } from "../../../base/value";
import { POD_TOLERATIONS, TAINTS_FLAG } from "../../../catalog/dialects";
import { DEAF_ARGUMENTS, PASSES_SET } from "../../../catalog/terraform/documents";
import { isBlankValue, withoutBlanks } from "../../../lang/hcl/evaluate/placeholders";
import { list, otherUsersOf } from "../../../lang/hcl/evaluate/values";
import { moduleSourceOf } from "../../../lang/hcl/modules/module";
import { labelOf, spanOf } from "../../../lang/hcl/syntax/walk";
import type { ListSite } from "../../../model/lists/list-site";
import { listSite, locateByShape, visitFields } from "../../../model/lists/locate";
import { sitesOfObject } from "../../../model/objects/lists";
import { fieldAt, type Site } from "../../../model/site";
import { clusterObjectsInValues } from "../../../model/workloads/passed-on";
import { assignedValues } from "../../helm/values/set-values";
import { dormantCalls, labelSpanOf, remoteCalls, textsIn, type Live, type RemoteCall } from "../arguments";
import type { Plan, PlannedObject } from "../plan";
import { bottlerocketSites } from "./bottlerocket";
import { delivered, documentText, resourceHeader, textMentionsList, type DocumentText } from "./documents";
import { assignmentsIn, SET_ARGUMENTS } from "./helm-set";

/** A module may convert scalars, and map fields of any name. */
const PASSED_TOLERATIONS = { ...POD_TOLERATIONS, convertsScalars: true, open: true };

export function readRemoteModules(plan: Plan): PlannedObject[] {
  return [...plan.once(remoteCalls), ...dormantCalls(plan)].map((call) => objectOf(call, plan));
}

function objectOf(call: RemoteCall, plan: Plan): PlannedObject {
  const { block, module, scope, given } = call;
  const texts = textsIn(given);
  const ownSites = (): Site[] => [
    ...deafSites(call, given),
    ...texts.flatMap((text) => bottlerocketSites(text, scope)),
  ];
  // One that is downloaded is planned, and its resources show what becomes of the arguments.
  if (module.moduleOf(block)) return { resource: call, sites: ownSites };
  const documents = texts.map((text) => documentText(text, call, plan, true));
  return {
    resource: call,
    sites: () => [...ownSites(), ...passedSites(call, documents, plan).map((site) => delivered(site))],
    clusterObjects: () =>
      call.isDormant
        ? []
        : [
            ...clusterObjectsInValues(withoutBlanks(given), resourceHeader(call), {
              reason: "absent-module",
              at: labelSpanOf(block),
            }),
            ...documents.flatMap((text) => text.clusterObjects()),
          ],
  };
}

/** The lists in its strings, in its other arguments, and in its `set` lists. */
function passedSites(call: RemoteCall, documents: readonly DocumentText[], { project }: Plan): Site[] {
  const { block, given } = call;
  const inStrings = documents
    .flatMap((text) => text.withLists())
    .flatMap((each) => sitesOfObject(each, project.settings))
    // The flag is found in the string itself, whether or not that is a document.
    .filter((site) => fieldAt(site)?.name !== `--${TAINTS_FLAG}`);
  const assigned = assignedIn(given, call).flatMap((values) => locateByShape(values, labelOf(block)));
  return [
    ...inStrings,
    ...locateByShape(withoutBlanks(given), labelOf(block)).flatMap(asPassed),
    ...(PASSES_SET.test(moduleSourceOf(block) ?? "") ? assigned : assigned.flatMap(asPassed)),
  ];
}

/** Modules that wrap `helm_release` take its `set` lists, and may add to them. */
function assignedIn(given: Value, { scope }: Live): Value[] {
  const values: Value[] = [];
  visitFields(given, ({ name, value }) => {
    const assignments = SET_ARGUMENTS.includes(name) ? assignmentsIn(value, scope) : [];
    const assigned = assignedValues(assignments, [], true);
    if (assigned) values.push(assigned);
    return !assigned;
  });
  return values;
}

/** The module may take one entry in place of a list, and may fill in any field that is left out. */
function asPassed({ holder, entries, resourceKind }: ListSite): ListSite[] {
  const items = entries.map(({ written }) => (written.kind === "map" ? { ...written, partial: true } : written));
  const value = list(items, holder.value.origin, true);
  return items.length > 0 ? [listSite(undefined, { ...holder, value }, PASSED_TOLERATIONS, resourceKind)] : [];
}

function deafSites(call: Live, given: MapValue): Site[] {
  return DEAF_ARGUMENTS.filter((row) => row.source.test(moduleSourceOf(call.block) ?? "")).flatMap(
    ({ groups, resourceKind, advice }) =>
      groups
        .flatMap((path) =>
          path.reduce<Value[]>((values, name) => values.flatMap((each) => membersOf(each, name)), [given]),
        )
        .flatMap((group) => {
          const field = fieldOf(group, "taints");
          if (!field || isBlankValue(field.value) || field.value.kind === "unknown") return [];
          // Other code may read the field to build the user data from it, which then has the taints.
          const isRead = !contains(spanOf(call.block), field.origin.span) && otherUsersOf(field.origin).length > 0;
          if (isRead || textsIn(group).some(textMentionsList)) return [];
          return { kind: "misplaced", resourceKind, field, holds: "taints", advice };
        }),
  );
}

function membersOf(value: Value, name: string): Value[] {
  if (name !== "*") return [valueAt(value, name) ?? []].flat();
  return value.kind === "map" ? value.fields.map((field) => field.value) : [];
}
