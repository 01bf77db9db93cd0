// What all lists have in common that Terraform hands on inside a document.
import { nearest } from "../../../base/spelling";
import { isNull, valueAt } from "../../../base/value";
import type { Dialect, UnknownFieldFate } from "../../../catalog/dialects";
import { discardedFrom } from "../../../lang/hcl/evaluate/values";
import { fieldNames, type Entry, type Extra } from "../../../model/lists/entry";
import type { ListSite } from "../../../model/lists/list-site";
import { inDialect } from "../../../model/lists/locate";
import { isListSite, type Site } from "../../../model/site";
import { withEffectsAtUse } from "../contested-effects";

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
function discardedIn({ written }: Entry, dialect: Dialect): Extra[] {
  return discardedFrom(written).flatMap((field) => {
    const meant = nearest(field.name, fieldNames(dialect));
    const isLost = meant !== undefined && (meant !== field.name || meant === dialect.fields.seconds);
    const kept = meant === undefined ? undefined : valueAt(written, meant);
    return isLost && !dialect.open && !isNull(field.value) && (!kept || isNull(kept))
      ? { field, meant, isDiscarded: true }
      : [];
  });
}
