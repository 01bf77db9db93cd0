// What Terraform's types and shared values mean for the entries of a list that is handed on.
import { contains, type Span } from "../../base/span";
import { nearest } from "../../base/spelling";
import { isNull, isString, valueAt, type Value } from "../../base/value";
import { EFFECTS, type Dialect, type UnknownFieldFate } from "../../catalog/dialects";
import { findPoolModules } from "../../catalog/terraform/pool-modules";
import { findPoolResource } from "../../catalog/terraform/pool-resources";
import { isReceiverOfKubernetes } from "../../catalog/terraform/resources";
import { discardedFrom, otherUsersOf } from "../../lang/hcl/evaluate/values";
import { addressOf } from "../../lang/hcl/modules/downloads";
import { localSourceOf } from "../../lang/hcl/modules/module";
import type { Block, HclNode } from "../../lang/hcl/syntax/ast";
import { labelOf, topItemOf } from "../../lang/hcl/syntax/walk";
import { piecesOf } from "../../lang/hcl/text/pieces";
import { fieldNames, type Entry, type EntryField, type ExtraField } from "../../model/lists/entry";
import type { ListSite } from "../../model/lists/list-site";
import { inDialect } from "../../model/lists/locate";
import { isListSite, type Site } from "../../model/site";
import { trailStep } from "../../model/trail";
import { textsIn } from "./arguments";

/** Adapts a site that was found in a document. `fate` is what becomes of a field that Kubernetes does not know. */
export function delivered(site: Site, fate: UnknownFieldFate = { is: "dropped-or-refused" }): Site {
  const adapted = inDialect(site, (dialect) => ({ ...dialect, unknownFieldFate: fate }));
  return isListSite(adapted) ? withLostFields(withEffectsAtUse(adapted)) : adapted;
}

/** Keeps the unknown fields that carry a value, and adds those that a variable's type has dropped. */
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
    if (!isLost || dialect.open || isNull(field.value) || (kept && !isNull(kept))) return [];
    return { field, meant, isDiscarded: true };
  });
}

/**
 * Clouds spell effects in their own way. If one value gives `NO_SCHEDULE` to a node group and to a toleration, no edit of
 * it suits both, so it is moved to its `use` and gets no fix. `source` is the value that it was printed from.
 */
export function atUseIfShared(effect: Value, use: Span, dialect: Dialect, source = effect): Value {
  if (!isString(effect) || dialect.effects.includes(effect.text)) return effect;
  const isWantedBy = (user: HclNode): boolean => {
    const reader = topItemOf(user);
    return reader?.kind === "block" && mayWant(reader, effect.text);
  };
  if (!otherUsersOf(source.origin).some(isWantedBy)) return effect;
  const trail = [trailStep("other-reader", effect.origin.span)];
  return { ...effect, origin: { span: use, trail } };
}

/** The same for each entry of a list. An effect that was printed into a string is looked for in the strings `within`. */
export function withEffectsAtUse(site: ListSite, within?: Value): ListSite {
  return { ...site, entries: site.entries.map((entry) => ({ ...entry, effect: atUse(entry, site.dialect, within) })) };
}

/** The use is the interpolation, or the reference inside the entry. For an entry passed on whole, it is the first that reads it. */
function atUse({ effect, written }: Entry, dialect: Dialect, within: Value | undefined): EntryField {
  const { field, text = "" } = effect;
  if (!field || dialect.effects.includes(text)) return effect;
  const { span, trail = [] } = field.value.origin;
  const pieces = within ? textsIn(within).flatMap(piecesOf) : [];
  const printed = pieces.find(({ of }) => isString(of) && of.text === text && contains(of.origin.span, span));
  const use = printed ?? trail.findLast(({ at }) => contains(written.origin.span, at)) ?? trail[0];
  const value = use && atUseIfShared(field.value, use.at, dialect, printed?.of);
  return value ? { ...effect, field: { ...field, value } } : effect;
}

/** Whether a block may need this spelling. An unknown resource may need a cloud's, and an unknown module either. */
function mayWant(reader: Block, effect: string): boolean {
  const isModule = reader.type === "module";
  if (isModule ? localSourceOf(reader) !== undefined : reader.type !== "resource") return false;
  if (!isModule && isReceiverOfKubernetes(labelOf(reader))) return EFFECTS.includes(effect);
  const rows = isModule ? findPoolModules(addressOf(reader).module) : [findPoolResource(labelOf(reader)) ?? []].flat();
  if (rows.length === 0) return /^[A-Z_]+$/.test(effect) || (isModule && EFFECTS.includes(effect));
  return rows
    .flatMap(({ pools }) => pools)
    .flatMap(({ lists = [], byName }) => [...lists, ...(byName ? [byName] : [])])
    .some(({ dialect }) => dialect.effects.includes(effect));
}
