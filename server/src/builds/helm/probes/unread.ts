// Lists among the values that no template can read.
import { join } from "node:path";
import { groupBy } from "../../../base/collections";
import type { Patch } from "../../../base/edit";
import { isInside } from "../../../base/paths";
import { memoizeByText } from "../../../base/memoize";
import { spanKey } from "../../../base/span";
import { nearest } from "../../../base/spelling";
import { itemsAt, type Value } from "../../../base/value";
import { POD_TOLERATIONS, type ListKind } from "../../../catalog/dialects";
import { listKindOf, mentionsList } from "../../../catalog/keywords";
import { keyOf, showInput, type InputPath } from "../../../lang/helm/values/input-path";
import type { RootlessSite, UnreadSite } from "../../../model/facts/templates";
import { looksLikeEntry } from "../../../model/lists/entry";
import type { ExpectedLocation } from "../../../model/lists/expected-location";
import type { ChartAnalysis } from "../render/analysis";
import { isVendoredChart, parentOf, readValues } from "../chart/files";
import { listsAmongValues, type ValuesField } from "../values/list-fields";
import { manifestsOf } from "../values/instances";
import { takenByBare } from "./bare";
import { schemaOf } from "./declarations";
import { homesIn } from "./homes";
import { rootlessSites } from "./lost-root";
import { renaming } from "./mixups";
import { ValueReaders } from "./readers";

const MOST_HOMES = 4;

const kindNamed = memoizeByText(
  (name) => listKindOf(name) ?? (nearest(name, ["tolerations", "taints"]) as ListKind | undefined) ?? null,
  2000,
);

/** A values document, and where it stands among the values of the top chart. */
interface Sheet {
  readonly document: Value;
  readonly prefix: InputPath;
  readonly isDefault: boolean;
  readonly isNamed?: boolean;
}

/** `strays` are the places of misplaced keys. A list that is misplaced is not also unread. */
export function unreadSites(analysis: ChartAnalysis, strays: ReadonlySet<string>): (UnreadSite | RootlessSite)[] {
  const { defaults, reads } = analysis;
  if (!defaults.some(({ chart }) => manifestsOf(chart).length > 0)) return [];
  const lists = sheetsOf(analysis).flatMap((sheet) =>
    listsAmongValues(sheet.document).fields.flatMap(({ field, path }) =>
      field.value.kind === "list" ? { field, path: sheet.prefix.concat(path), sheet, items: field.value.items } : [],
    ),
  );
  const readers = new ValueReaders(analysis);
  // An alias shares the entries of its anchor, and one reader is enough for both.
  return [...groupBy(lists, ({ items }) => items).values()].flatMap((copies): (UnreadSite | RootlessSite)[] => {
    const first = copies.find((each) => kindOf(each));
    const holds = first && kindOf(first);
    if (!first || !holds || strays.has(spanKey(first.field.origin.span))) return [];
    if (copies.some(({ path }) => reads.has(keyOf(path))) || copies.some(({ path }) => readers.mayRead(path)))
      return [];
    const rootless = rootlessSites(first.path, analysis);
    if (rootless.length > 0) return rootless;
    return isForAnotherChart(first.sheet, readers) ? [] : siteOf(first, first.sheet, holds, analysis);
  });
}

function siteOf({ field, path }: ValuesField, sheet: Sheet, holds: ListKind, analysis: ChartAnalysis): UnreadSite[] {
  const candidates = sheet.prefix.length === 0 ? homesIn(sheet.document, path, holds, analysis) : [];
  const sibling = candidates.find(
    (expected) => isBeside(expected.path, path) && nearest(field.name, expected.path.slice(-1)) !== undefined,
  );
  const site = { kind: "unread", field, name: showInput(path.slice(sheet.prefix.length)) } as const;
  // A word that is merely like the list's name may be a setting in its own right.
  const isOffered = itemsAt(field.value).length === 0 && sibling && !sibling.occupant && mentionsList(`${field.name}:`);
  if (!listKindOf(field.name) && !isOffered && !itemsAt(field.value).some(isEntry)) return [];
  if (sibling)
    return [{ ...site, candidates: [sibling], isMisspelt: true, declared: declaredRename(path, sibling, analysis) }];
  // It may be the template that has the slip.
  const misread = analysis.landings.find(
    ({ input }) =>
      isBeside(input, path) && analysis.layersAt(input).length === 0 && nearest(input.at(-1) ?? "", [field.name]),
  );
  const wiring = sheet.isDefault && holds === "tolerations" ? takenByBare(path, analysis) : undefined;
  const repair = misread ? renaming(misread, field.name) : wiring;
  return [{ ...site, candidates: sheet.isDefault ? [] : candidates.slice(0, MOST_HOMES), isMisspelt: false, repair }];
}

function isBeside(a: InputPath, b: InputPath): boolean {
  return keyOf(a.slice(0, -1)) === keyOf(b.slice(0, -1));
}

function declaredRename(path: InputPath, to: ExpectedLocation, { chart, project }: ChartAnalysis): Patch | undefined {
  return schemaOf(chart, project)?.rename(path, to.path.at(-1) ?? "");
}

function kindOf({ field: { name } }: ValuesField): ListKind | undefined {
  return kindNamed(name) ?? undefined;
}

function isEntry(value: Value): boolean {
  return looksLikeEntry(value, POD_TOLERATIONS);
}

/** The defaults of the chart and of the subcharts that are its own, and the overrides that it alone is given. */
function sheetsOf({ chart: top, project, defaults, releases }: ChartAnalysis): Sheet[] {
  // Its parent may read what a subchart does not, so a subchart's defaults are judged with the parent.
  const isSubchart = parentOf(top.folder, project) !== undefined;
  const own = defaults.filter(
    ({ chart, prefix }) =>
      !isSubchart &&
      (prefix.length === 0 || (isInside(top.folder, chart.folder) && !isVendoredChart(chart.folder, project))) &&
      (manifestsOf(chart).length > 0 || chart.dependencies.length > 0),
  );
  const given = releases.flatMap((release) => release.given).filter(({ isShared }) => !isShared);
  return [
    ...own.flatMap(({ chart, prefix }) =>
      readValues(join(chart.folder, "values.yaml"), project).map((document) => ({
        document,
        prefix,
        isDefault: true,
      })),
    ),
    ...given.map(({ written, isNamed }) => ({ document: written, prefix: [], isDefault: false, isNamed })),
  ];
}

/** People keep the values of other charts beside their own, under names such as values-redis.yaml. */
function isForAnotherChart({ document, isDefault, isNamed }: Sheet, readers: ValueReaders): boolean {
  if (isDefault || isNamed || document.kind !== "map" || document.fields.length < 3) return false;
  return document.fields.filter(({ name }) => readers.mayRead([name])).length * 2 < document.fields.length;
}
