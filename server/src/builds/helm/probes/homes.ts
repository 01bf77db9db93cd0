// Where, in a values file, a list would have to be for a template to read it.
import { uniqueBy } from "../../../base/collections";
import { contains } from "../../../base/span";
import type { Value } from "../../../base/value";
import type { ListKind } from "../../../catalog/dialects";
import { listKindOf } from "../../../catalog/keywords";
import { KUBERNETES_DIALECTS } from "../../../catalog/settings";
import { ANY_ITEM, isIndex, keyOf, type InputPath } from "../../../lang/helm/values/input-path";
import { childLayersOf } from "../../../lang/helm/values/merged";
import type { ExpectedLocation } from "../../../model/lists/expected-location";
import { expectedLocationOf } from "../../../model/lists/locate";
import type { MisplacedList } from "../../../model/site";
import type { ChartAnalysis } from "../render/analysis";
import type { ValuesField } from "../values/list-fields";

/** The lists of a kind that the templates print, as places in a document. Those most like `path` come first. */
export function homesIn(
  document: Value,
  path: InputPath,
  holds: ListKind,
  { uses, forms }: ChartAnalysis,
): ExpectedLocation[] {
  if (document.kind !== "map") return [];
  const likeness = (other: InputPath): number =>
    other.slice(0, -1).filter((name) => path.includes(name)).length - other.length / 100;
  const fitting = uses.flatMap((use) => {
    const { arrivals, breakages } = forms.probe(use, "entries");
    // A template that prints a list badly is to be mended, and still reads it.
    const isMeant = breakages.length > 0 && listKindOf(use.input.at(-1) ?? "") === holds;
    const dialect = arrivals.find(({ kind }) => kind === holds)?.dialect ?? (isMeant && KUBERNETES_DIALECTS[holds]);
    return dialect && !use.input.some((name) => name === ANY_ITEM || isIndex(name))
      ? { input: use.input, dialect }
      : [];
  });
  return uniqueBy(fitting, ({ input }) => keyOf(input))
    .sort((a, b) => likeness(b.input) - likeness(a.input))
    .map(({ input, dialect }) => expectedLocationOf(document, { path: input, dialect }));
}

/** For a list that has slipped into another value, such as the affinity, and is printed with that. */
export function homeAmongValues(
  { field, holds }: MisplacedList,
  analysis: ChartAnalysis,
): ExpectedLocation | undefined {
  const { span } = field.origin;
  const document = analysis.releases
    .flatMap(({ instances }) => instances[0]?.layers ?? [])
    .find(({ written }) => contains(written.origin.span, span))?.written;
  const found = document && fieldsIn(document).find((each) => contains(each.field.origin.span, span));
  const [expected] = document && found ? homesIn(document, found.path, holds, analysis) : [];
  return expected;
}

/** All the fields below a value, in lists too. */
function fieldsIn(value: Value, path: InputPath = [], found: ValuesField[] = []): ValuesField[] {
  if (value.kind !== "map" && value.kind !== "list") return found;
  for (const [name, { written, field }] of childLayersOf(value)) {
    if (field) found.push({ field, path: [...path, name] });
    fieldsIn(written, [...path, name], found);
  }
  return found;
}
