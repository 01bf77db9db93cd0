// What all lists have in common that Terraform hands on inside a document.
import { inDialect } from "../../../scheduling/locate";
import { isListSite, type Site } from "../../../scheduling/site";
import { isNull } from "../../../values/value";

export const DROPPED_OR_REFUSED = "it is dropped or refused";

/** `fate` is what becomes of a field that Kubernetes does not know. */
export function delivered(site: Site, fate: string): Site {
  const adapted = inDialect(site, (dialect) => ({ ...dialect, unknownFieldFate: fate }));
  if (!isListSite(adapted)) return adapted;
  // An `optional()` attribute that nobody sets is printed as null, and nothing is lost with it.
  const entries = adapted.entries.map((entry) => ({
    ...entry,
    extras: entry.extras.filter(({ field, glued }) => glued !== undefined || !isNull(field.value)),
  }));
  return { ...adapted, entries };
}
