// Whether any template can read a value, under any values at all.
import { allDefined, startsWith } from "../../../base/collections";
import { attempt, NotChecked, unlessRefused } from "../../../base/limits";
import { memoizeByIdentity, once } from "../../../base/memoize";
import { fileSource } from "../../../base/source";
import { itemsAt, stringAt, stringsBelow, valueAt } from "../../../base/value";
import { mentionsList } from "../../../catalog/keywords";
import { ReadableValues } from "../../../lang/helm/analysis/readable-values";
import type { TemplateNode } from "../../../lang/helm/syntax/ast";
import { parseTemplate } from "../../../lang/helm/syntax/parser";
import type { InputPath } from "../../../lang/helm/values/input-path";
import { fileText } from "../../project";
import { otherFilesOf, templateIn, withDependencies, type Chart } from "../chart/chart";
import { keyOfDependency } from "../chart/files";
import type { ChartAnalysis } from "../render/analysis";
import type { ChartInstance } from "../values/instances";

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
    const printing = stringAt(chart.metadata, "type") === "library" ? [] : chart.templates;
    const templates = printing.flatMap((file) => templateIn(file, project) ?? []);
    const bodies = allDefined(templates.map((template) => unlessRefused(template)?.body));
    if (!bodies || skipped.length > 0) return null;
    return new ReadableValues(bodies, { findDefine: engine.findDefine, looseTemplates: this.looseTemplates });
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
