// Clouds spell effects in their own way. Where both spellings are wanted of one value, no edit of it can suit both.
import { contains, type Span } from "../../base/span";
import { isString, type Value } from "../../base/value";
import { EFFECTS, type Dialect } from "../../catalog/dialects";
import { findPoolModules } from "../../catalog/terraform/pool-modules";
import { findPoolResource } from "../../catalog/terraform/pool-resources";
import { isReceiverOfKubernetes } from "../../catalog/terraform/resources";
import { otherUsersOf } from "../../lang/hcl/evaluate/values";
import { addressOf } from "../../lang/hcl/modules/downloads";
import { localSourceOf } from "../../lang/hcl/modules/module";
import type { Block } from "../../lang/hcl/syntax/ast";
import { ancestorsOf, labelOf } from "../../lang/hcl/syntax/walk";
import { piecesOf } from "../../lang/hcl/text/pieces";
import type { Entry, EntryField } from "../../model/lists/entry";
import type { ListSite } from "../../model/lists/list-site";
import { trailStep } from "../../model/trail";
import { textsIn } from "./arguments";

/** The effect as it is, or moved to `use` and with no text to edit. `source` is the value that it was printed from. */
export function atUseIfContested(effect: Value, use: Span, dialect: Dialect, source = effect): Value {
  if (!isString(effect) || dialect.effects.includes(effect.text)) return effect;
  const readers = otherUsersOf(source.origin)
    .flatMap((user) => ancestorsOf(user).slice(0, 1))
    .filter((node) => node.kind === "block");
  if (!readers.some((reader) => mayWant(reader, effect.text))) return effect;
  const trail = [trailStep("other-reader", effect.origin.span)];
  return { ...effect, origin: { span: use, trail } };
}

/** For entries that are values. Those in strings are looked for among the strings `within`. */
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
  const value = use && atUseIfContested(field.value, use.at, dialect, printed?.of);
  return value ? { ...effect, field: { ...field, value } } : effect;
}

/** A resource that we do not know may be a cloud's, and such a module may be anyone's. */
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
