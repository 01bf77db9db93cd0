// Where, in a values file, a list would have to be for a template to read it.
import { uniqueBy } from "../../../base/collections";
import { contains } from "../../../base/span";
import type { Value } from "../../../base/value";
import type { ListKind } from "../../../catalog/dialects";
import { listKindOf } from "../../../catalog/keywords";
import { KUBERNETES_DIALECTS } from "../../../catalog/own-kinds";
import { EACH, isIndex, keyOf, type InputPath } from "../../../lang/helm/values/input-path";
import { membersOf } from "../../../lang/helm/values/merged";
import type { Home } from "../../../model/lists/expected-location";
import { homeOf } from "../../../model/lists/locate";
import type { StraySite } from "../../../model/site";
import type { Survey } from "../analysis";
import type { Placed } from "../given-lists";

/** The lists of a kind that the templates print, as places in a document. Those most like `path` come first. */
export function homesIn(document: Value, path: InputPath, holds: ListKind, { uses, forms }: Survey): Home[] {
  if (document.kind !== "map") return [];
  const likeness = (other: InputPath): number =>
    other.slice(0, -1).filter((name) => path.includes(name)).length - other.length / 100;
  const fitting = uses.flatMap((use) => {
    const { arrivals, spoilages } = forms.trial(use, "entries");
    // A template that prints a list badly is to be mended, and still reads it.
    const isMeant = spoilages.length > 0 && listKindOf(use.input.at(-1) ?? "") === holds;
    const dialect = arrivals.find(({ kind }) => kind === holds)?.dialect ?? (isMeant && KUBERNETES_DIALECTS[holds]);
    return dialect && !use.input.some((name) => name === EACH || isIndex(name)) ? { input: use.input, dialect } : [];
  });
  return uniqueBy(fitting, ({ input }) => keyOf(input))
    .sort((a, b) => likeness(b.input) - likeness(a.input))
    .map(({ input, dialect }) => homeOf(document, { path: input, dialect }));
}

/** For a list that has slipped into another value, such as the affinity, and is printed with that. */
export function homeAmongValues({ field, holds }: StraySite, survey: Survey): Home | undefined {
  const { span } = field.origin;
  const document = survey.releases
    .flatMap(({ instances }) => instances[0]?.layers ?? [])
    .find(({ written }) => contains(written.origin.span, span))?.written;
  const found = document && fieldsIn(document).find((each) => contains(each.field.origin.span, span));
  const [home] = document && found ? homesIn(document, found.path, holds, survey) : [];
  return home;
}

/** All the fields below a value, in lists too. */
function fieldsIn(value: Value, path: InputPath = [], found: Placed[] = []): Placed[] {
  if (value.kind !== "map" && value.kind !== "list") return found;
  for (const [name, { written, field }] of membersOf(value)) {
    if (field) found.push({ field, path: [...path, name] });
    fieldsIn(written, [...path, name], found);
  }
  return found;
}
