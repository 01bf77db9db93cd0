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
import { assignedValues } from "../../helm/values/set-values";
import { dormantCalls, remoteCalls, textsIn, type Live } from "../arguments";
import type { Plan } from "../plan";
import { bottlerocketSites } from "./bottlerocket";
import { delivered } from "./delivery";
import { assignmentsIn, SET_ARGUMENTS } from "./helm-set";
import { textMentionsList } from "./unseen-charts";

/** A module may convert scalars, and map fields of any name. */
const PASSED_TOLERATIONS = { ...POD_TOLERATIONS, convertsScalars: true, open: true };

export function* remoteModuleSites(plan: Plan): Iterable<Site> {
  for (const call of [...plan.once(remoteCalls), ...dormantCalls(plan)]) {
    const { given } = call;
    const texts = textsIn(given);
    yield* deafSites(call, given);
    yield* texts.flatMap((text) => bottlerocketSites(text, call.scope));
    if (call.module.moduleOf(call.block)) continue;

    // A string may be a script, or anything else, that only speaks of a list.
    const documents = texts
      .filter(textMentionsList)
      .flatMap((text) => call.scope.reader.documents(text, { isTentative: true }) ?? []);
    yield* (
      documents
        .flatMap((each) => sitesOfObject(each, plan.project.settings))
        // The flag is found in the string itself, whether or not that is a document.
        .filter((site) => fieldAt(site)?.name !== `--${TAINTS_FLAG}`)
        .map((site) => delivered(site))
    );
    const resourceKind = labelOf(call.block);
    const passed = locateByShape(withoutBlanks(given), resourceKind).flatMap(asPassed);
    const assigned = assignedIn(given, call).flatMap((values) => locateByShape(values, resourceKind));
    const sites = [
      ...passed,
      ...(PASSES_SET.test(moduleSourceOf(call.block) ?? "") ? assigned : assigned.flatMap(asPassed)),
    ];
    yield* sites.map((site) => delivered(site));
  }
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
