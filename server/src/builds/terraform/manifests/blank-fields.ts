// The nulls, "" and [] of a `kubernetes_manifest` that drift, and the text on which each is reported.
import { riskyIf } from "../../../base/edit";
import { isNull, isString, itemsAt, write, type Field, type Value } from "../../../base/value";
import type { Dialect } from "../../../catalog/dialects";
import { EACH } from "../../../catalog/row";
import { filterFields } from "../../../lang/hcl/edit/resources";
import { isDeclared } from "../../../lang/hcl/evaluate/restrictions";
import type { BlankSite } from "../../../model/facts/drift";
import { ROLES, type Entry } from "../../../model/lists/entry";
import type { ListSite } from "../../../model/lists/list-site";
import { mapsAt } from "../../../model/lists/locate";
import { withEdits } from "../../../model/lists/taint-text";
import type { Project } from "../../project";
import type { Plan } from "../plan";
import { computedFieldsFor, mayBeComputed, writtenText, type Manifest, type Steps } from "./manifest-resource";

interface Blank {
  readonly field: Field;
  readonly parent: Value | undefined;
  readonly path: Steps;
}

/** The nulls, "" and [] of a list that drift, and the text on which each is blamed. */
export function blankSites(site: ListSite, path: Steps, manifest: Manifest, plan: Plan): BlankSite[] {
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
export function neverEmptied(site: ListSite, project: Project): ListSite {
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
