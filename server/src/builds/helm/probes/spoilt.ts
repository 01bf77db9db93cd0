// Templates that ruin a well-formed list.
import { groupBy } from "../../../base/collections";
import { spanKey, type Span } from "../../../base/span";
import { isNull, isString, type Value } from "../../../base/value";
import { listKindOf } from "../../../catalog/keywords";
import { trailOf } from "../../../lang/helm/output/document";
import { headOf } from "../../../lang/helm/output/lines";
import { keyOf, showInput } from "../../../lang/helm/values/input-path";
import { withoutPlaceholders } from "../../../lang/yaml/placeholders";
import type { BrokenListSite } from "../../../model/facts/templates";
import { ROLES } from "../../../model/lists/entry";
import type { ListSite } from "../../../model/lists/list-site";
import { listSite } from "../../../model/lists/locate";
import { trailStep } from "../../../model/trail";
import type { ChartAnalysis } from "../render/analysis";
import { wayOf, type Use } from "../render/lists";
import { layersAt } from "../values/instances";
import { mayGetOtherLists } from "../values/values-files";
import { tryForm, type SampleForm } from "./forms";
import { editableActions, mend, type Mending } from "./mending";
import type { BrokenOutput, Spot } from "./probe";
import { stringBranchSites } from "./strings";

/** A fault of a template, and the list that it ruins. */
export interface Blamed<T> {
  readonly site: T;
  /** Where the key of the list is written, if it has one. */
  readonly key?: Span;
  /** The lists among the values that it is meant to print. Their entries are right or wrong whatever it does. */
  readonly meant?: readonly ListSite[];
}

export function brokenListSites(analysis: ChartAnalysis): Blamed<BrokenListSite>[] {
  const unnamed = analysis.landings.filter(
    (use) => !listKindOf(use.input.at(-1) ?? "") && isList(defaultOf(use, analysis)),
  );
  const ways = [...groupBy(withoutBystanders([...analysis.uses, ...unnamed]), wayOf).values()];
  const blamed = ways.flatMap((uses) => {
    const names = uses.map(({ input }) => showInput(input));
    return (uses[0] ? faultsOf(uses[0], analysis) : []).map((each) => withNames(each, names));
  });
  // One fault in a helper is met once for each of its callers.
  const alike = groupBy(blamed, ({ site }) => [spanKey(site.at.span), site.damage.is, site.isEmpty].join());
  return [...alike.values()].flatMap((group) => {
    const names = [...new Set(group.flatMap(({ site }) => site.names))];
    return group.map((each) => withNames(each, names));
  });
}

function withNames(blamed: Blamed<BrokenListSite>, names: readonly string[]): Blamed<BrokenListSite> {
  return { ...blamed, site: { ...blamed.site, names } };
}

/** `toYaml $` prints every list of the chart. If the block around it tests one of them, it is about that one. */
function withoutBystanders(uses: readonly Use[]): Use[] {
  const printerOf = ({ renderer, actions }: Use): string =>
    [renderer.file, ...actions.map(({ span }) => spanKey(span))].join();
  const testing = new Set(uses.filter(isGuarded).map(printerOf));
  return uses.filter((use) => !use.isEnclosed || isGuarded(use) || !testing.has(printerOf(use)));
}

function isGuarded({ guards, input }: Use): boolean {
  return guards.some(({ filled }) => filled.some((tested) => keyOf(tested) === keyOf(input)));
}

function faultsOf(use: Use, analysis: ChartAnalysis): Blamed<BrokenListSite>[] {
  const found = blame(use, "entries", analysis);
  if (found.length > 0) return found;
  const forStrings = stringBranchSites(use, analysis).map((site) => ({ site }));
  if (forStrings.length > 0 || isGuarded(use)) return forStrings;
  const offered = defaultOf(use, analysis);
  if (!offered || isNull(offered)) return blame(use, "null", analysis);
  return offered.kind === "list" && offered.items.length === 0 ? blame(use, "empty", analysis) : [];
}

/** Where an action gives a field of the sample the wrong type, as `quote` does to the seconds, it does so to any list. */
export function retypedSites({ uses, forms }: ChartAnalysis): ListSite[] {
  return [...new Set(uses.map((use) => forms.probe(use, "entries")))].flatMap(({ arrivals }) =>
    arrivals.flatMap(retypedIn),
  );
}

function retypedIn(site: ListSite): ListSite[] {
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

function blame(use: Use, form: SampleForm, analysis: ChartAnalysis): Blamed<BrokenListSite>[] {
  const { breakages } = analysis.forms.probe(use, form);
  if (breakages.length === 0 || !isTemplatesFault(use, form, breakages, analysis)) return [];
  const { input, renderer } = use;
  const name = showInput(input);
  const holdsOtherForm = analysis
    .layersAt(input)
    .some(({ written }) => isString(written) && written.text.trim() !== "");
  // Values that we do not follow cannot be evaluated, and may be in a form that works today.
  const mayGetOtherForm = (): boolean =>
    (analysis.forms.takes(use, "map") || analysis.forms.takes(use, "string")) &&
    mayGetOtherLists(analysis.chart.folder, analysis.project);

  return breakages.flatMap((breakage) => {
    const { damage, argumentErrors, spots, isInDoubt } = breakage;
    const edit = mend(use, form, breakage, analysis);
    const spot = spots.find(({ key }) => key) ?? spots[0];
    const actions = argumentErrors[0]?.actions ?? spot?.actions ?? [];
    const span = edit?.at ?? editableActions(actions, renderer)[0]?.span;
    if (!span || (isInDoubt && !edit)) return [];

    const holder = layersAt(renderer.instance, input).at(-1)?.field;
    const trail = [...(holder ? [trailStep("list-source", holder.origin.span)] : []), ...trailOf(actions)];
    // A helper has other callers, and a value in another form would no longer do.
    const risky =
      edit &&
      (edit.isRisky === true ||
        edit.at.file !== renderer.file ||
        (edit.changesForm && holdsOtherForm) ||
        mayGetOtherForm());
    const repair = edit && { title: edit.title, patch: { changes: edit.changes, risky } };
    const holds = listKindOf(input.at(-1) ?? "") ?? "tolerations";
    const at = { span, trail };
    return {
      site: { kind: "broken-list", at, names: [name], holds, damage, isEmpty: form !== "entries", repair },
      key: spot?.key && headOf(spot.key).span,
      meant: edit && listsOnceMended(use, edit, analysis),
    };
  });
}

/** The given lists, as what the repaired template would copy them to. */
function listsOnceMended(use: Use, { changes }: Mending, analysis: ChartAnalysis): ListSite[] {
  const { input, datum } = use;
  const holders = analysis.releases
    .flatMap(({ instances }) => instances.flatMap((instance) => layersAt(instance, input).at(-1)?.field ?? []))
    .filter(({ value }) => value.kind === "list" && value.items.length > 0);
  // A template that takes the entries apart may translate them.
  const isWhole = datum.input?.length === input.length;
  const renderer = isWhole && holders.length > 0 ? use.renderer.patched(changes) : undefined;
  const [arrival] = renderer ? tryForm({ ...use, renderer }, "entries").arrivals : [];
  if (!arrival) return [];
  return [...new Set(holders)].map((holder) =>
    listSite(undefined, { ...holder, value: withoutPlaceholders(holder.value) }, arrival.dialect, arrival.resourceKind),
  );
}

/** It is, if the template takes no list and the chart offers one, or if it takes no form at all. */
function isTemplatesFault(
  use: Use,
  form: SampleForm,
  breakages: readonly BrokenOutput[],
  analysis: ChartAnalysis,
): boolean {
  const { forms } = analysis;
  if (form !== "entries") return breakages.every(({ spots }) => spots.some(({ key }) => key));
  // It works on the text of each entry, so it wants a list of strings that we have no sample of.
  if (
    breakages.some(
      ({ argumentErrors: [argumentError] }) =>
        argumentError?.wanted === "text" && argumentError.datum.kind !== "list" && !/^n?indent$/.test(argumentError.by),
    )
  )
    return false;
  const isAstray = breakages.every(({ damage }) => damage.is === "astray");
  const isAtKey = breakages.every(
    ({ damage, spots }) => damage.is !== "form" && damage.is !== "enclosed" && spots.some(({ key }) => key),
  );
  // Away from the key of a list, strings may be all that it is meant for.
  if (isAstray && breakages.some(({ spots }) => spots.some((spot) => isArgument(spot, use)))) return false;
  if (isAstray || isAtKey ? forms.takes(use, "keys") : !forms.breaks(use, "keys")) return false;
  if (isList(defaultOf(use, analysis))) return true;
  // A template that takes a value apart may want a map of any shape, and we have samples of few.
  const isWhole = use.datum.input?.length === use.input.length;
  const isLayout = isAtKey && breakages.every(({ damage }) => damage.is !== "misuse");
  const fails = (other: SampleForm): boolean => (isLayout ? !forms.takes(use, other) : forms.breaks(use, other));
  return isWhole && fails("map") && fails("string");
}

function isArgument({ key, line }: Spot, { input }: Use): boolean {
  return !key && (listKindOf(input.at(-1) ?? "") === "taints" || ["args", "command"].includes(line.parent?.key ?? ""));
}

function defaultOf({ renderer, input }: Use, { defaults }: ChartAnalysis): Value | undefined {
  const instance = defaults.find(({ prefix }) => keyOf(prefix) === keyOf(renderer.instance.prefix));
  return instance && layersAt(instance, input)[0]?.written;
}

function isList(value: Value | undefined): boolean {
  return value?.kind === "list";
}
