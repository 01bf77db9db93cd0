// `kubernetes_manifest`, which fits its object to the schema of its kind before it sends it, and its blanks that drift.
import gte from "semver/functions/gte";
import { riskyIf } from "../../../base/edit";
import { isNull, isString, itemsAt, write, type Field, type Value } from "../../../base/value";
import type { Dialect, UnknownFieldFate } from "../../../catalog/dialects";
import { EACH } from "../../../catalog/row";
import { DROPS_UNKNOWN_FIELDS_SINCE } from "../../../catalog/terraform/providers";
import { inManifest } from "../../../catalog/terraform/resources";
import { filterFields } from "../../../lang/hcl/edit/resources";
import { isDeclared } from "../../../lang/hcl/evaluate/restrictions";
import type { BlankSite } from "../../../model/facts/drift";
import { ROLES, type Entry } from "../../../model/lists/entry";
import type { ListSite } from "../../../model/lists/list-site";
import { inDialect, mapsAt } from "../../../model/lists/locate";
import { withEdits } from "../../../model/lists/taint-text";
import { clusterObjectsIn } from "../../../model/objects/cluster-objects";
import { sitesOfObject } from "../../../model/objects/lists";
import { fieldAt, isListSite, type Site } from "../../../model/site";
import type { Project } from "../../project";
import { embeddedSites, installsLocalChart } from "../documents/documents";
import { delivered } from "../entries";
import type { Plan, PlannedObject } from "../plan";
import { admittedManifestPod } from "./admitted-pods";
import {
  computedFieldsFor,
  manifestResources,
  mayBeComputed,
  writtenText,
  type Manifest,
  type Steps,
} from "./manifest-resource";

export function readKubernetesManifests(plan: Plan): PlannedObject[] {
  return plan.once(manifestResources).map((manifest) => ({
    resource: manifest,
    sites: () => [...sitesOf(manifest, plan), ...admittedManifestPod(manifest, plan)],
    clusterObjects: () => clusterObjectsIn(manifest.object, plan.project.settings),
  }));
}

function* sitesOf(manifest: Manifest, plan: Plan): Iterable<Site> {
  const { object } = manifest;
  if (installsLocalChart(object, plan)) return;
  yield* embeddedSites(object, manifest, plan);
  for (const found of sitesOfObject(object, plan.project.settings)) {
    const field = fieldAt(found);
    const path = field && pathTo(field, object);
    // What has no path lies inside a string, which the provider passes on as it is.
    const site = path ? fitted(found, path, manifest) : found;
    if (!path || !isListSite(site)) yield site;
    else yield* [asConverted(site, manifest, plan), ...blankSites(site, path, manifest, plan)];
  }
}

/** A field that the schema lacks may be dropped inside an entry of any list, and fails the plan elsewhere. */
function fitted(site: Site, path: Steps, { hasSchema, provider }: Manifest): Site {
  const isInEntry = isListSite(site) || path.some((step) => typeof step === "number");
  const isDropped = isInEntry && (!provider || gte(provider.version, DROPS_UNKNOWN_FIELDS_SINCE));
  const fate: UnknownFieldFate = isDropped ? { is: "dropped", by: "kubernetes_manifest" } : { is: "fails-plan" };
  const converted = inDialect(site, (dialect) => inManifest(dialect, hasSchema));
  return delivered(converted, hasSchema ? fate : { is: "no-effect" });
}

/** The list as the provider reads it. */
function asConverted(site: ListSite, { isBuiltIn }: Manifest, { project }: Plan): ListSite {
  const entries = site.entries.map((entry) => {
    // The provider reads any string that spells a whole number, such as "3e2".
    const { mistyped, field } = entry.seconds;
    const text = mistyped && isString(field?.value) ? field.value.text : "";
    const isWhole = /^[-+]?[\d.]+(e[-+]?\d+)?$/i.test(text) && Number.isSafeInteger(Number(text));
    return isWhole ? { ...entry, seconds: { text: String(Number(text)), field } } : entry;
  });
  return isBuiltIn ? neverEmptied({ ...site, entries }, project) : { ...site, entries };
}

function pathTo(wanted: Field, value: Value): Steps | undefined {
  if (value.kind === "list") {
    for (const [index, item] of value.items.entries()) {
      const rest = pathTo(wanted, item);
      if (rest) return [value.partial ? NaN : index, ...rest];
    }
  }
  for (const field of value.kind === "map" ? value.fields : []) {
    const rest = field === wanted ? [] : pathTo(wanted, field.value);
    if (rest) return [field.name, ...rest];
  }
  return undefined;
}

interface Blank {
  readonly field: Field;
  readonly parent: Value | undefined;
  readonly path: Steps;
}

/** The nulls, "" and [] of a list that drift, and the text on which each is blamed. */
function blankSites(site: ListSite, path: Steps, manifest: Manifest, plan: Plan): BlankSite[] {
  const { holder, kind: holds, resourceKind } = site;
  const { provider, hasSchema, isBuiltIn } = manifest;
  if (!provider) return [];
  // Listing a null in `computed_fields` does not help. Only listing something around it does.
  const isCovered = (blank: Blank): boolean =>
    mayBeComputed(isNull(blank.field.value) ? blank.path.slice(0, -1) : blank.path, manifest);

  const drifting = blanksIn(site, path, manifest)
    .filter(({ field: { value } }) => isNull(value) || isBuiltIn)
    .filter((blank) => !isCovered(blank))
    // Where several are blamed on one text, the failed apply is the one to tell of.
    .sort((a, b) => Number(isNull(a.field.value)) - Number(isNull(b.field.value)));
  return drifting.map(({ field, parent }): BlankSite => {
    const isInPlace = isWrittenIn(field, plan.project);
    // In a map that a function has put together, the field may be hiding another of its name.
    const isOwn = write(parent, { op: "add-field", name: field.name, value: null }) !== undefined;
    const removal = isInPlace ? write(field, { op: "remove" }) : undefined;
    const canExempt = hasSchema && !path.includes(NaN) && !(field === holder && isNull(field.value));
    return {
      kind: "blank",
      holds,
      resourceKind,
      provider,
      field,
      hasSchema,
      at: isInPlace ? field.value.origin : (hasOwnText(field, plan.project) ? field : holder).origin,
      removal: riskyIf(!isOwn, removal),
      filter:
        removal || field === holder ? undefined : filterFields(holder.origin.syntax, isBuiltIn ? [null, ""] : [null]),
      exemption: canExempt ? computedFieldsFor(path, manifest) : undefined,
    };
  });
}

/** A fix that removes the only entry of a list takes the list along, since `[]` would drift. */
function neverEmptied(site: ListSite, project: Project): ListSite {
  const { holder, entries } = site;
  const [only, ...others] = entries;
  if (!only || others.length > 0 || !isWrittenIn(holder, project)) return site;
  const origin = withEdits(only.written.origin, (edit) => write(edit.op === "remove" ? holder : only.written, edit));
  return { ...site, entries: [{ ...only, written: { ...only.written, origin } }] };
}

function blanksIn({ holder, entries, dialect }: ListSite, path: Steps, { object }: Manifest): Blank[] {
  const { value } = holder;
  const items = itemsAt(value);
  const isOpen = value.kind === "list" && value.partial === true;
  if (isNull(value) || (value.kind === "list" && items.length === 0 && !isOpen)) {
    const above = path.slice(0, -1).map((step) => (typeof step === "number" ? EACH : step));
    return [{ field: holder, parent: mapsAt(object, above).find(({ fields }) => fields.includes(holder)), path }];
  }
  // In any other form, an entry's parts are no fields of the object.
  if (dialect.form !== "list" && dialect.form !== "single") return [];
  return entries.flatMap((entry) => {
    const index = dialect.form === "list" ? [isOpen ? NaN : items.indexOf(entry.written)] : [];
    const parent = entry.written;
    return blankFieldsOf(entry, dialect).map((field) => ({ field, parent, path: [...path, ...index, field.name] }));
  });
}

/** Leaves out the blanks that the cluster refuses, which another rule reports. */
function blankFieldsOf(entry: Entry, { required, neverEmpty = [] }: Dialect): Field[] {
  return ROLES.flatMap((role) => {
    const { text, field } = entry[role];
    if (text !== "" || !field || required.includes(role)) return [];
    const lacksKey = role === "key" && entry.operator.text !== "Exists";
    return lacksKey || (isString(field.value) && neverEmpty.includes(role)) ? [] : [field];
  });
}

/** Whether the value is the very text of its field, and no type would put a null in the field's place. */
function isWrittenIn({ origin: { span: name }, value }: Field, project: Project): boolean {
  const { file, start } = value.origin.span;
  if (isDeclared(value) || file !== name.file || start < name.start) return false;
  // Only a list that is written out can be added to.
  if (value.kind === "list" && !write(value, { op: "append", entries: [null] })) return false;
  return /^["']?\s*[=:]?[\s"'(]*$/.test(writtenText({ file, start: name.end, end: start }, project));
}

/** Whether an expression of its own gives the field its value. Else a type or a loop has copied it from an input. */
function hasOwnText({ name, origin, value }: Field, project: Project): boolean {
  const isCopied = isDeclared(value) && (origin.trail?.length ?? 0) >= (value.origin.trail?.length ?? 0);
  return !isCopied && writtenText(origin.span, project).replace(/["']/g, "") === name;
}
