// The facts for `unused-value`: lists among a chart's values that no template can read, and the places that are read.
import { join } from "node:path";
import { groupsOf, startsWith, uniqueBy } from "../../../base/collections";
import { attempt, NotChecked } from "../../../base/limits";
import { memoizeByIdentity, memoizeByText, once } from "../../../base/memoize";
import { isInside } from "../../../base/paths";
import { fileSource } from "../../../base/source";
import { spanKey } from "../../../base/span";
import { nearest } from "../../../base/spelling";
import { itemsAt, stringAt, stringsBelow, valueAt, type Value } from "../../../base/value";
import type { ListKind } from "../../../catalog/dialects";
import { listKindOf, mentionsList } from "../../../catalog/keywords";
import { KUBERNETES_DIALECTS } from "../../../catalog/settings";
import { ReadableValues } from "../../../lang/helm/analysis/readable-values";
import type { TemplateNode } from "../../../lang/helm/syntax/ast";
import { parseTemplate } from "../../../lang/helm/syntax/parser";
import { ANY_ITEM, isIndex, keyOf, showInput, type InputPath } from "../../../lang/helm/values/input-path";
import type { TemplateSite, UnusedValueSite } from "../../../model/facts/templates";
import type { ExpectedLocation } from "../../../model/lists/list-site";
import { expectedLocationOf } from "../../../model/lists/locate";
import { fileText } from "../../project";
import { manifestsOf, otherFilesOf, templateIn, withDependencies, type Chart } from "../chart/chart";
import { isVendoredChart, keyOfDependency, parentOf, readValues, schemaOf } from "../chart/files";
import type { ChartAnalysis } from "../render/analysis";
import { lastName } from "../render/lists";
import type { ChartInstance } from "../values/instances";
import { listFieldsOf, type ValuesField } from "../values/list-fields";
import { swapValue } from "./input-types";
import { printInAllWorkloads } from "./missing-tolerations";
import { missingRootSites } from "./template-indent";

/** The kind of list that a name is, or nearly is. */
const kindNamed = memoizeByText(
  (name) => listKindOf(name) ?? (nearest(name, ["tolerations", "taints"]) as ListKind | undefined) ?? null,
  2000,
);

/** A values document, and where it stands among the values of the top chart. */
interface ValuesDocument {
  readonly document: Value;
  readonly prefix: InputPath;
  readonly isDefault: boolean;
  /** Something names it as values of this chart. It does not just lie beside them. */
  readonly isNamed?: boolean;
}

/** A list that is at one of the `misplacedKeys` is printed, though in the wrong place. */
export function unusedValueSites(analysis: ChartAnalysis, misplacedKeys: ReadonlySet<string>): TemplateSite[] {
  const { defaults, reads } = analysis;
  if (!defaults.some(({ chart }) => manifestsOf(chart).length > 0)) return [];
  const lists = documentsOf(analysis).flatMap((values) =>
    listFieldsOf(values.document).fields.flatMap(({ field, path }) =>
      field.value.kind === "list"
        ? { ...values, field, path: values.prefix.concat(path), items: field.value.items }
        : [],
    ),
  );
  const readers = new ValueReaders(analysis);
  // An alias shares the entries of its anchor, and one reader is enough for both.
  return groupsOf(lists, ({ items }) => items).flatMap((copies): TemplateSite[] => {
    const first = copies.find(({ field }) => kindNamed(field.name));
    const holds = first && kindNamed(first.field.name);
    if (!first || !holds || misplacedKeys.has(spanKey(first.field.origin.span))) return [];
    if (copies.some(({ path }) => reads.has(keyOf(path))) || copies.some(({ path }) => readers.mayRead(path)))
      return [];
    const withoutRoot = missingRootSites(first.path, analysis);
    if (withoutRoot.length > 0) return withoutRoot;
    return isForAnotherChart(first, readers) ? [] : [siteOf(first, holds, analysis)];
  });
}

function siteOf(list: ValuesField & ValuesDocument, holds: ListKind, analysis: ChartAnalysis): UnusedValueSite {
  const { field, path, document, prefix, isDefault } = list;
  const candidates = prefix.length === 0 ? locationsReadIn(document, holds, analysis) : [];
  const name = showInput(path.slice(prefix.length));
  const site = { kind: "unused-value", field, name, path, isDefault, candidates } as const;
  const meant = candidates.find((each) => isBeside(each.path, path) && nearest(field.name, each.path.slice(-1)));
  if (meant) {
    const schemaPatch = schemaOf(analysis.chart, analysis.project)?.rename(path, lastName(meant.path));
    return { ...site, misspelling: { of: meant, schemaPatch } };
  }
  // It may be the template that misspells the name.
  const misspelt = analysis.listInputs.find(
    ({ input }) =>
      isBeside(input, path) && analysis.layersAt(input).length === 0 && nearest(lastName(input), [field.name]),
  );
  if (misspelt) return { ...site, repair: swapValue(misspelt, field.name) };
  return { ...site, repair: isDefault && holds === "tolerations" ? printInAllWorkloads(path, analysis) : undefined };
}

function isBeside(a: InputPath, b: InputPath): boolean {
  return keyOf(a.slice(0, -1)) === keyOf(b.slice(0, -1));
}

/** The defaults of the chart and of the subcharts that are its own, and the overrides that it alone is given. */
function documentsOf({ chart: top, project, defaults, releases }: ChartAnalysis): ValuesDocument[] {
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
      readValues(join(chart.folder, "values.yaml"), project).map((document) => ({ document, prefix, isDefault: true })),
    ),
    ...given.map(({ written, isNamed }) => ({ document: written, prefix: [], isDefault: false, isNamed })),
  ];
}

/** People keep the values of other charts beside their own, under names such as values-redis.yaml. */
function isForAnotherChart({ document, isDefault, isNamed }: ValuesDocument, readers: ValueReaders): boolean {
  if (isDefault || isNamed || document.kind !== "map" || document.fields.length < 3) return false;
  return document.fields.filter(({ name }) => readers.mayRead([name])).length * 2 < document.fields.length;
}

/** The lists of one kind that the templates print, as places in a values document. */
export function locationsReadIn(document: Value, holds: ListKind, { uses, probes }: ChartAnalysis): ExpectedLocation[] {
  if (document.kind !== "map") return [];
  const fitting = uses.flatMap((use) => {
    const path = use.input;
    const { validLists, breakages } = probes.run(use, "entries");
    // A template that prints a list badly still reads it.
    const isMeant = breakages.length > 0 && listKindOf(lastName(path)) === holds;
    const dialect = validLists.find(({ kind }) => kind === holds)?.dialect ?? (isMeant && KUBERNETES_DIALECTS[holds]);
    return dialect && !path.some((name) => name === ANY_ITEM || isIndex(name)) ? { path, dialect } : [];
  });
  return uniqueBy(fitting, ({ path }) => keyOf(path)).map((place) => expectedLocationOf(document, place));
}

/**
 * Whether any template can read an input, from the text of the templates and so under any values. What cannot be seen,
 * such as a dependency that is not on disk, is taken to read everything.
 */
export class ValueReaders {
  /** A string or file that names a list could not be parsed as a template. */
  private hasUnparsedText = false;

  constructor(private readonly analysis: ChartAnalysis) {}

  mayRead(path: InputPath): boolean {
    return this.analysis.defaults.some((instance) => this.isReadBy(instance, path)) || this.hasUnparsedText;
  }

  private isReadBy({ chart, prefix }: ChartInstance, path: InputPath): boolean {
    const global = path.indexOf("global");
    // A chart's globals go to it and to all below it.
    const reachesBelow = (below: InputPath): boolean => global >= 0 && startsWith(below, path.slice(0, global));
    const local = startsWith(path, prefix) ? path.slice(prefix.length) : undefined;
    const isHandedOn = chart.dependencies.some(
      ({ key, chart }) => !chart && (local?.[0] === key || reachesBelow([...prefix, key])),
    );
    // `import-values` copies parts of a subchart's values to other places.
    const imported = itemsAt(chart.metadata, "dependencies").filter((entry) => valueAt(entry, "import-values"));
    if (isHandedOn || local?.[0] === "exports" || imported.some((entry) => keyOfDependency(entry) === local?.[0]))
      return true;

    const paths = [...(local ? [local] : []), ...(reachesBelow(prefix) ? [path.slice(global)] : [])];
    if (paths.length === 0) return false;
    const values = this.readableBy(chart);
    const isRead = (each: InputPath): boolean =>
      !values ||
      values.mayRead(["Values", ...each]) ||
      chart.dependencies.some(({ key }) =>
        values.mayRead(["Subcharts", key, "Values", ...(each[0] === key ? each.slice(1) : each)]),
      );
    return paths.some(isRead);
  }

  /** Null if a template cannot be parsed, as while it is being typed. */
  private readonly readableBy = memoizeByIdentity((chart: Chart): ReadableValues | null => {
    const { project, engine, skipped } = this.analysis;
    const values = new ReadableValues({ findDefine: engine.findDefine, looseTemplates: this.looseTemplates });
    const printing = stringAt(chart.metadata, "type") === "library" ? [] : chart.templates;
    const templates = printing.flatMap((file) => templateIn(file, project) ?? []);
    for (const template of templates) if (!(template instanceof NotChecked)) values.add(template.body);
    return skipped.length === 0 && !templates.some((template) => template instanceof NotChecked) ? values : null;
  });

  /** The strings among the values, and the chart's other files, that `tpl` may run as templates. */
  private readonly looseTemplates = once((): (readonly TemplateNode[])[] => {
    const { chart: top, project, releases } = this.analysis;
    const layers = releases.flatMap(({ instances }) => instances.flatMap((instance) => instance.layers));
    const documents = new Set(layers.map(({ written }) => written));
    const files = withDependencies(top).flatMap((chart) => otherFilesOf(chart, project));
    const strings = [...documents].flatMap((document) => stringsBelow(document, { withKeys: true }));
    const texts = [...strings, ...files.map((file) => fileText(file, project))];
    return [...new Set(texts)].flatMap((text) => {
      const template = text.includes("{{") ? attempt(() => parseTemplate(fileSource("", text))) : undefined;
      this.hasUnparsedText ||= template instanceof NotChecked && mentionsList(text);
      return !template || template instanceof NotChecked ? [] : [template.body];
    });
  });
}
