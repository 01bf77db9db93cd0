// The facts for `taint-type` and `toleration-type`: values and schemas of a type that the template does not take, and
// templates that print the wrong value or change a field's type.
import { groupBy } from "../../../base/collections";
import { contains } from "../../../base/span";
import { isNull, isString, isTrue, type Field, type Value } from "../../../base/value";
import type { Dialect } from "../../../catalog/dialects";
import { mentionsList } from "../../../catalog/keywords";
import { OTHER_POD_FIELDS } from "../../../catalog/kubernetes";
import { fieldsNamed, type Action } from "../../../lang/helm/syntax/ast";
import { keyOf, showInput, type InputPath } from "../../../lang/helm/values/input-path";
import { Schema, type Declared } from "../../../lang/helm/values/schema";
import { hasPlaceholder } from "../../../lang/yaml/placeholders";
import type { Repair, ValueSwap, WrongValueSite } from "../../../model/facts/templates";
import { fieldNames, ROLES } from "../../../model/lists/entry";
import type { ListSite } from "../../../model/lists/list-site";
import type { Declaration, InputSite, InputValue } from "../../../model/site";
import { anyTemplateHas } from "../chart/chart";
import { isVendoredChart, schemaOf } from "../chart/files";
import type { ChartAnalysis } from "../render/analysis";
import { distinctUses, type InputUse } from "../render/lists";
import { layersAt, localPath, type ChartInstance } from "../values/instances";
import { lastName, type ListInput, type SampleForm, type TemplateFault } from "./probe";

const MAP_FUNCTIONS = "hasKey|get|dig|index|keys|values|set|pick|omit|pluck";

/** The inputs that a template copies to a list, where one is given or declared in a form that it does not take. */
export function inputSites(landings: readonly ListInput[], analysis: ChartAnalysis): InputSite[] {
  return [...groupBy(landings, ({ input }) => keyOf(input)).values()].flatMap((group) => {
    const [first] = group;
    // A template that prints the affinity as the tolerations is at fault itself.
    if (!first || OTHER_POD_FIELDS.has(lastName(first.input))) return [];
    const uses = distinctUses(group);
    const site = inputSite(first, group, uses, analysis);
    // A sample that could not be rendered proves nothing.
    return site && !uses.some(({ renderer }) => renderer.refusal) ? [site] : [];
  });
}

function inputSite(
  { input, site: { dialect }, trail }: ListInput,
  landings: readonly ListInput[],
  uses: readonly ListInput[],
  analysis: ChartAnalysis,
): InputSite | undefined {
  const { probes, project, releases, defaults } = analysis;
  const takes = (form: SampleForm): boolean => uses.some((use) => probes.takes(use, form));
  const isOwn = ({ chart, prefix }: ChartInstance): boolean =>
    prefix.length === 0 || !isVendoredChart(chart.folder, project);
  // A value that a later one of the same release replaces never reaches the template.
  const layers = releases.flatMap(({ instances }, index) =>
    instances.filter(isOwn).flatMap((instance) => layersAt(instance, input).slice(index === 0 ? 0 : -1)),
  );
  const holders = [...new Set(layers.flatMap(({ field }) => field ?? []))];
  const about = { kind: "input", dialect, name: showInput(input), trail } as const;

  if (!takes("entries")) {
    const values = holders
      .filter(({ value }) => value.kind === "list" && value.items.length > 0)
      .map((holder) => ({ holder, latent: false }));
    const takesNoList =
      values.length > 0 && uses.every((use) => probes.breaks(use, "entries") && probes.breaks(use, "keys"));
    const wanted = takesNoList ? (["string", "map"] as const).find(takes) : undefined;
    return wanted && { ...about, wanted, values, declarations: [], shared: true };
  }
  const values = mistypedValues(holders, landings, takes);
  const declarations = defaults.filter(isOwn).flatMap((instance) => {
    const [schema, path] = [schemaOf(instance.chart, project), localPath(instance, input)];
    return schema && path ? wrongDeclarations(schema, path, dialect, takes) : [];
  });
  if (values.length + declarations.length === 0) return undefined;
  const others = releases.flatMap(({ given }) => given.filter(({ isShared }) => isShared));
  const shared =
    values.some(({ holder }) => others.some(({ written }) => contains(written.origin.span, holder.origin.span))) ||
    !mentionsList(lastName(input)) ||
    isReadElsewhere(input, landings, analysis);
  return { ...about, values, declarations, shared };
}

/** Whether anything but these lists reads the input, and so may depend on its present type. */
function isReadElsewhere(
  input: InputPath,
  landings: readonly ListInput[],
  { results, chart, project }: ChartAnalysis,
): boolean {
  const [key, name] = [keyOf(input), lastName(input).replace(/\W/g, ".")];
  const users = new Set(landings.map(({ renderer }) => renderer.file));
  if (results.some(({ renderer, reads }) => reads.has(key) && !users.has(renderer.file))) return true;
  // The text also shows a use as a map in a branch, or in the notes, that was never rendered.
  return anyTemplateHas(new RegExp(`\\.${name}\\.\\w|\\b(${MAP_FUNCTIONS})\\s[^}|]*\\.${name}\\b`), chart, project);
}

function mistypedValues(
  holders: readonly Field[],
  landings: readonly ListInput[],
  takes: (form: SampleForm) => boolean,
): InputValue[] {
  return holders.flatMap((holder) => {
    const { value } = holder;
    if (value.kind === "list" || value.kind === "unknown" || isNull(value)) return [];
    const latent = isBlank(value) && !landings.some(({ datum }) => datum.field === holder);
    if (value.kind === "map" && takes("map")) return [];
    if (isString(value) && (hasPlaceholder(value.text) || takes("string"))) return [];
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

/** The types in a schema that refuse every value which the template takes at this path. */
function wrongDeclarations(
  schema: Schema,
  path: InputPath,
  dialect: Dialect,
  takes: (form: SampleForm) => boolean,
): Declaration[] {
  const wrong = (declared: Declared, wanted: string, part: Pick<Declaration, "of" | "field">): Declaration[] => {
    const found = schema.blame(declared, wanted);
    const types = declared.types.map((type) => JSON.stringify(type));
    return found ? [{ ...found, ...part, types, enforcer: "Helm" }] : [];
  };
  const [list, entries] = [schema.declared(path), schema.declared(path, ["items"])];
  const takesOther = (): boolean =>
    list?.types.some((type) => (type === "object" && takes("map")) || (type === "string" && takes("string"))) ?? false;

  if (list && !list.types.includes("array")) return takesOther() ? [] : wrong(list, "array", { of: "list" });
  if (entries && !entries.types.includes("object")) {
    return takesOther() || takes("keys") ? [] : wrong(entries, "object", { of: "entries" });
  }
  return fieldNames(dialect).flatMap((name) => {
    const fitting = name === dialect.fields.seconds ? ["integer", "number"] : ["string"];
    const declared = schema.declared(path, ["items"], ["properties", name]);
    const [wanted = ""] = fitting;
    if (!declared || declared.types.some((type) => fitting.includes(type))) return [];
    return wrong(declared, wanted, { of: "entries", field: { name, wanted } });
  });
}

/** Finds a copied block that still names its old input, as in `tolerations: {{ toYaml .Values.affinity }}`. */
export function wrongValues({ landings, probes }: ChartAnalysis): TemplateFault<WrongValueSite>[] {
  const others = landings.filter(({ input }) => OTHER_POD_FIELDS.has(lastName(input)));
  return distinctUses(others).flatMap((use) => {
    // Unknown text that is level with an empty key may as well be the next field.
    if (!probes.run(use, "map").breakages.some(({ damage }) => damage.is === "not-a-list")) return [];
    const { input, actions, site, trail } = use;
    const span = (readersOf(use)[0] ?? actions.at(-1))?.span;
    if (!span) return [];
    const repair = swapValue(use, site.kind);
    return {
      site: { kind: "wrong-value", at: { span, trail }, name: showInput(input), holds: site.kind, repair },
      key: site.holder.origin.span,
    };
  });
}

/** Has a template read another input of the same map, in place of the one that it reads. */
export function swapValue(use: InputUse, to: string): Repair<ValueSwap> | undefined {
  const name = lastName(use.input);
  const changes = readersOf(use).flatMap((action) =>
    fieldsNamed(action, name).flatMap(({ end }) => action.source.change(end - name.length, end, to) ?? []),
  );
  const [from, other] = [showInput(use.input), showInput(use.input.with(-1, to))];
  return changes.length > 0
    ? { edit: { kind: "swap-value", from, to: other }, patch: { changes, risky: true } }
    : undefined;
}

function readersOf({ input, actions, guards }: InputUse): Action[] {
  const near = [...actions, ...guards.slice(0, 1).map(({ action }) => action)];
  return near.filter((action) => fieldsNamed(action, lastName(input)).length > 0);
}

/** Where an action gives a field of the sample the wrong type, as `quote` does to the seconds, it does so to any list. */
export function mistypedFieldSites({ uses, probes }: ChartAnalysis): ListSite[] {
  return [...new Set(uses.map((use) => probes.run(use, "entries")))].flatMap(({ validLists }) =>
    validLists.flatMap(mistypedFieldsIn),
  );
}

/** The list with nothing left to judge but those fields, since the rest is our sample. */
function mistypedFieldsIn(site: ListSite): ListSite[] {
  const entries = site.entries.flatMap((entry) => {
    const roles = ROLES.filter((role) => {
      const { mistyped, field } = entry[role];
      return mistyped && field?.value.kind === "scalar" && field.value.typedBy;
    });
    const others = ROLES.filter((role) => !roles.includes(role)).map((role) => [role, { text: undefined }] as const);
    return roles.length > 0 ? { ...entry, ...Object.fromEntries(others), extras: [] } : [];
  });
  return entries.length > 0 ? [{ ...site, entries, repeats: [] }] : [];
}
