import { groupBy } from "../../../base/collections";
import { contains } from "../../../base/span";
import { isString, isTrue, type Field, type Value } from "../../../base/value";
import { mentionsList } from "../../../catalog/keywords";
import { OTHER_POD_FIELDS } from "../../../catalog/kubernetes";
import { keyOf, showInput, type InputPath } from "../../../lang/helm/values/input-path";
import type { Layer } from "../../../lang/helm/values/merged";
import { hasPlaceholder } from "../../../lang/yaml/placeholders";
import type { InputSite, InputValue } from "../../../model/site";
import type { ChartAnalysis } from "../render/analysis";
import { anyTemplateHas } from "../chart/chart";
import { isVendoredChart } from "../chart/files";
import { onePerWay } from "../render/lists";
import { layersAt, localPath, type ChartInstance } from "../values/instances";
import { schemaOf, wrongDeclarations } from "./declarations";
import type { SampleForm } from "./forms";
import type { Arrival } from "./given";

const MAP_FUNCTIONS = "hasKey|get|dig|index|keys|values|set|pick|omit|pluck";

/** The inputs that a template copies to a list, where one is given or declared in a form that it does not take. */
export function inputSites(landings: readonly Arrival[], analysis: ChartAnalysis): InputSite[] {
  return [...groupBy(landings, ({ input }) => keyOf(input)).values()].flatMap((group) => {
    const [first] = group;
    // A template that prints the affinity as the tolerations is at fault itself.
    if (!first || OTHER_POD_FIELDS.has(first.input.at(-1) ?? "")) return [];
    const uses = onePerWay(group);
    const site = inputSite(first, group, uses, analysis);
    // A sample that could not be rendered proves nothing.
    return site && !uses.some(({ renderer }) => renderer.refusal) ? [site] : [];
  });
}

function inputSite(
  { input, site: { dialect }, trail }: Arrival,
  landings: readonly Arrival[],
  uses: readonly Arrival[],
  analysis: ChartAnalysis,
): InputSite | undefined {
  const { forms, project, releases, defaults } = analysis;
  const isTaken = (form: SampleForm): boolean => uses.some((use) => forms.takes(use, form));
  const isOwn = ({ chart, prefix }: ChartInstance): boolean =>
    prefix.length === 0 || !isVendoredChart(chart.folder, project);
  // A value that a later one of the same release replaces never reaches the template.
  const holders = holdersIn(
    releases.flatMap(({ instances }, index) =>
      instances.filter(isOwn).flatMap((instance) => layersAt(instance, input).slice(index === 0 ? 0 : -1)),
    ),
  );
  const about = { kind: "input", dialect, name: showInput(input), trail } as const;

  if (!isTaken("entries")) {
    const values = holders
      .filter(({ value }) => value.kind === "list" && value.items.length > 0)
      .map((holder) => ({ holder, latent: false }));
    const takesNoList =
      values.length > 0 && uses.every((use) => forms.breaks(use, "entries") && forms.breaks(use, "keys"));
    const wanted = takesNoList ? (["string", "map"] as const).find(isTaken) : undefined;
    return wanted && { ...about, wanted, values, declarations: [], shared: true };
  }
  const values = wrongValues(holders, landings, isTaken);
  const declarations = defaults.filter(isOwn).flatMap((instance) => {
    const [schema, path] = [schemaOf(instance.chart, project), localPath(instance, input)];
    return schema && path ? wrongDeclarations(schema, path, dialect, isTaken) : [];
  });
  if (values.length + declarations.length === 0) return undefined;
  const others = releases.flatMap(({ given }) => given.filter(({ isShared }) => isShared));
  const shared =
    values.some(({ holder }) => others.some(({ written }) => contains(written.origin.span, holder.origin.span))) ||
    !mentionsList(input.at(-1) ?? "") ||
    isReadElsewhere(input, landings, analysis);
  return { ...about, values, declarations, shared };
}

function isReadElsewhere(input: InputPath, landings: readonly Arrival[], analysis: ChartAnalysis): boolean {
  const [key, name] = [keyOf(input), (input.at(-1) ?? "").replace(/\W/g, ".")];
  const users = new Set(landings.map(({ renderer }) => renderer.file));
  return (
    analysis.outcomes.some(({ renderer, reads }) => reads.has(key) && !users.has(renderer.file)) ||
    // The text also shows a use as a map in a branch, or in the notes, that was never rendered.
    anyTemplateHas(
      new RegExp(`\\.${name}\\.\\w|\\b(${MAP_FUNCTIONS})\\s[^}|]*\\.${name}\\b`),
      analysis.chart,
      analysis.project,
    )
  );
}

function holdersIn(layers: readonly Layer[]): Field[] {
  return [...new Set(layers.flatMap(({ field }) => field ?? []))];
}

function wrongValues(
  holders: readonly Field[],
  landings: readonly Arrival[],
  isTaken: (form: SampleForm) => boolean,
): InputValue[] {
  return holders.flatMap((holder) => {
    const { value } = holder;
    if (value.kind === "list" || value.kind === "unknown" || (value.kind === "scalar" && value.type === "null"))
      return [];
    const latent = isBlank(value) && !landings.some(({ datum }) => datum.field === holder);
    if (value.kind === "map" && isTaken("map")) return [];
    if (isString(value) && (hasPlaceholder(value.text) || isTaken("string"))) return [];
    // `false` is a usual way to say "none".
    if (value.kind === "scalar" && !isString(value) && latent) return [];
    return [{ holder, latent }];
  });
}

/** Whether `if` and `with` skip it. */
function isBlank(value: Value): boolean {
  if (value.kind !== "scalar") return value.kind === "map" && value.fields.length === 0;
  return value.type === "boolean" ? !isTrue(value) : value.text === "" || value.number === 0;
}
