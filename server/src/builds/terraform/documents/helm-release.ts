// `helm_release`: Terraform's side, which is the values. Helm's code does the rest.
import { resolve } from "node:path";
import { groupBy } from "../../../base/collections";
import { combine, type Edit, type Patch } from "../../../base/edit";
import { memoizeByIdentity, once } from "../../../base/memoize";
import { isInside } from "../../../base/paths";
import { stringOf } from "../../../base/pieces";
import { contains, spanKey, type Span } from "../../../base/span";
import { fieldOf, isNull, isPartial, itemsAt, valueAt, withCauseOf, write, type Value } from "../../../base/value";
import type { UnknownFieldFate } from "../../../catalog/dialects";
import { listKindOf, mentionsList } from "../../../catalog/keywords";
import { HELM_RELEASE, HELM_SET_TOLERATIONS } from "../../../catalog/terraform/documents";
import { appendBlocks } from "../../../lang/hcl/edit/blocks";
import { patchOf } from "../../../lang/hcl/edit/patch";
import { ItemsSyntax } from "../../../lang/hcl/edit/syntax";
import { evaluate } from "../../../lang/hcl/evaluate/evaluate";
import { isPlaceholder, withoutBlanks } from "../../../lang/hcl/evaluate/placeholders";
import { editableIn, writtenAt, type HclScope } from "../../../lang/hcl/evaluate/scope";
import { asText, list, map, otherUsersOf, string, unknown, unlessInvalid } from "../../../lang/hcl/evaluate/values";
import { SENSITIVE_SETS } from "../../../lang/hcl/modules/sensitive-text";
import type { Block } from "../../../lang/hcl/syntax/ast";
import { labelOf, nameOf, spanOf, textOf } from "../../../lang/hcl/syntax/walk";
import { piecesOf } from "../../../lang/hcl/text/pieces";
import type { Gap } from "../../../model/gap";
import { listSite } from "../../../model/lists/list-site";
import { visitFields } from "../../../model/lists/locate";
import type { Site } from "../../../model/site";
import { inspect, type Evaluation } from "../../build";
import { isChart } from "../../helm/chart/files";
import { evaluateReleases } from "../../helm/evaluate";
import type { ReleaseSpec } from "../../helm/release";
import { parseSetPath, typeOfSetValue } from "../../helm/values/set-syntax";
import {
  assignmentOf,
  unknownAssignment,
  unknownAt,
  valueOfSetEntry,
  type Assignment,
} from "../../helm/values/set-values";
import { inlineValues, stackValues, unknownValues, type ValuesSource } from "../../helm/values/stack";
import type { Project } from "../../project";
import {
  argumentOf,
  expandNested,
  knownText,
  nameSpanOf,
  possibleResources,
  type LiveBlock,
  type LiveInstance,
} from "../arguments";
import { delivered } from "../entries";
import type { Plan, PlannedObject } from "../plan";
import { textMentionsList } from "./documents";

/** The provider is built on Helm 3. */
const FATE: UnknownFieldFate = { is: "dropped", by: "Helm" };

interface HelmRelease {
  readonly spec: ReleaseSpec;
  /** Tells one chart from another. */
  readonly chartId: string;
  readonly unparsed: readonly Site[];
}

export function readHelmReleases(plan: Plan): PlannedObject[] {
  const { project } = plan;
  const resources = possibleResources(plan, [HELM_RELEASE]);
  const releaseOf = memoizeByIdentity((resource: LiveInstance) => readRelease(resource, plan));
  const withLists = once(() => new Set(resources.filter(givesList)));
  // A chart is analysed once for all its releases, so the first of them gets the lists of the others too.
  const batches = once(() => {
    const isShared = sharingAmong([...withLists()].map(releaseOf));
    const byChart = groupBy(withLists(), (resource) => releaseOf(resource).spec.folder ?? resource);
    for (const folder of byChart.keys()) if (typeof folder === "string") plan.charts.add(folder);
    const specOf = (resource: LiveInstance): ReleaseSpec => withSharing(releaseOf(resource).spec, isShared);
    return new Map([...byChart.values()].map((batch) => [batch[0], batch.map(specOf)]));
  });
  return resources.map((resource) => ({
    resource,
    sites: () => (withLists().has(resource) ? releaseOf(resource).unparsed : []),
    chart(interest) {
      if (interest === "lists") {
        const specs = batches().get(resource);
        return specs && (() => evaluateLists(specs, project));
      }
      const spec = resource.isSwitchedOff ? undefined : releaseOf(resource).spec;
      return spec && (() => evaluateReleases([spec], interest, project));
    },
  }));
}

function evaluateLists(specs: readonly ReleaseSpec[], project: Project): Evaluation {
  const { sites, ...rest } = inspect({ evaluate: () => evaluateReleases(specs, "lists", project) });
  return { ...rest, objects: [], sites: sites.map((site) => delivered(site, FATE)) };
}

/** One that gives none is skipped for the lists, since a chart's own faults are found with the chart. */
function givesList(release: LiveInstance): boolean {
  const entries = SET_ARGUMENTS.flatMap((name) => itemsAt(entriesOf(release, name)));
  const paths = entries.flatMap((entry) => parseSetPath(knownText(valueAt(entry, "name")) ?? "") ?? []);
  if (paths.some((step) => mentionsList(`${step}:`))) return true;
  return itemsAt(argumentOf(release, "values")).some(textMentionsList);
}

function readRelease(release: LiveInstance, plan: Plan): HelmRelease {
  const { scope } = release;
  const values = argumentOf(release, "values");
  const texts = itemsAt(values);
  const sets = SET_ARGUMENTS.map((name) => entriesOf(release, name));
  const assignments = sets.flatMap((entries) => assignmentsIn(entries, scope));

  // The provider reads the first document of each string. A chart may fill in what looks like a template.
  const sources = texts.flatMap((text): ValuesSource[] => {
    const documents = scope.reader.documents(text, { keepPlaceholders: true });
    const written = documents?.[0];
    if (written?.kind === "map") return [{ ...inlineValues(written), isShared: mayServeOthers(text, written, plan) }];
    return documents?.length === 0 ? [] : [unknownValues(text)];
  });
  if (values && (values.kind !== "list" || isPartial(values))) sources.push(unknownValues(values));
  const stack = stackValues(sources, assignments, plan.project);
  const files = stack.given.flatMap(({ written }) => listSpansIn(written).map(({ file }) => file));
  const name = knownText(argumentOf(release, "name"));
  const label = name ?? labelOf(release.block, 1);
  const postRenderer = release.block.items.find((item) => nameOf(item) === "postrender");
  const chart = knownText(argumentOf(release, "chart"));
  const folder = folderOf(chart, release, plan);
  if (folder !== undefined) scope.sensitive.passToChart();
  return {
    spec: {
      id: `${release.id} ${HELM_RELEASE}`,
      folder,
      chartAt: argumentOf(release, "chart")?.origin.span,
      files: [...new Set(files)],
      values: () => stack,
      name,
      label,
      resourceKind: HELM_RELEASE,
      variant: `${HELM_RELEASE} ${label}`,
      postRenderer: postRenderer && nameSpanOf(postRenderer),
    },
    chartId: folder ?? chart ?? textOf(release.block),
    unparsed: sets.flatMap(unparsedSites),
  };
}

/** A path is relative to where Terraform runs. A `repository` that is no URL is a folder. */
function folderOf(chart: string | undefined, release: LiveInstance, { root, project }: Plan): string | undefined {
  const given = argumentOf(release, "repository");
  const repository = given ? knownText(given) : "";
  if (chart === undefined || repository === undefined || `${repository}${chart}`.includes("://")) return undefined;
  const folder = resolve(root, chart.includes("/") ? "" : repository, chart);
  return isInside(project.root, folder) && isChart(folder, project) ? folder : undefined;
}

/** Whether something else reads the string or what it encodes, or another root may read its file. */
function mayServeOthers(text: Value, { origin }: Value, { root }: Plan): boolean {
  return otherUsersOf(text.origin).length + otherUsersOf(origin).length > 0 || !isInside(root, origin.span.file);
}

/** Whether any field of some values is given to more than one chart, as by a `for_each` over charts. */
function sharingAmong(releases: readonly HelmRelease[]): (values: Value) => boolean {
  const uses = releases.flatMap(({ chartId, spec }) =>
    spec.values().given.flatMap(({ written }) => listSpansIn(written).map((at) => ({ chartId, at }))),
  );
  const byPlace = groupBy(uses, ({ at }) => spanKey(at));
  return (values) =>
    listSpansIn(values).some((at) => {
      const [first, ...others] = byPlace.get(spanKey(at)) ?? [];
      return others.some(({ chartId }) => chartId !== first?.chartId);
    });
}

function withSharing(spec: ReleaseSpec, isShared: (values: Value) => boolean): ReleaseSpec {
  const stack = spec.values();
  const given = stack.given.map((each) => ({ ...each, isShared: each.isShared === true || isShared(each.written) }));
  return { ...spec, values: () => ({ ...stack, given }) };
}

/** Where the names of its lists are written. */
function listSpansIn(values: Value): Span[] {
  const spans: Span[] = [];
  visitFields(values, ({ name, origin }) => {
    const isList = mentionsList(`${name}:`);
    if (isList) spans.push(origin.span);
    return !isList;
  });
  return spans;
}

/** In the order in which the provider applies them. */
export const SET_ARGUMENTS = ["set", "set_list", ...SENSITIVE_SETS];

/** A list as text, such as `[a, b]`. Helm takes what follows a bare comma for the next assignment, and fails. */
const BREAKS_PARSE = /^\[[^=]*[^\\=],[^=]*$/;

/** The entries under one name, as a list of maps. They are blocks in provider 2, and objects in provider 3. */
function entriesOf(release: LiveInstance, name: string): Value {
  const entries = writtenEntries(release, name);
  if (SENSITIVE_SETS.includes(name))
    for (const entry of itemsAt(entries)) release.scope.sensitive.mark(valueAt(entry, "value"));
  return entries;
}

function writtenEntries(release: LiveInstance, name: string): Value {
  const { block, scope } = release;
  const last = block.items.findLast((item): item is Block => item.kind === "block" && nameOf(item) === name);
  if (!last) {
    const given = argumentOf(release, name) ?? list([], { span: spanOf(block) });
    // In JSON, a single block is an object with no list around it.
    return block.file.isJson && given.kind === "map" ? list([given], { span: given.origin.span }) : given;
  }

  const { blocks, partial } = expandNested(release, name);
  const append = (edit: Edit): Patch | undefined =>
    edit.op === "append" ? patchOf(last.file, appendBlocks(last, edit.entries)) : undefined;
  return list(blocks.map(entryIn), { span: spanOf(last), syntax: editableIn(scope, { write: append }) }, partial);
}

function entryIn({ block: body, scope }: LiveBlock): Value {
  const fields = body.items.flatMap((item) => {
    if (item.kind !== "attribute") return [];
    const origin = { span: nameSpanOf(item), syntax: editableIn(scope, new ItemsSyntax([item])) };
    return { name: item.name, value: evaluate(item.value, scope), origin };
  });
  return map(fields, writtenAt(body, scope));
}

/** A gap stands for one whose path is unknown. */
export function assignmentsIn(entries: Value, scope: HclScope): (Assignment | Gap)[] {
  if (entries.kind !== "list") return [unknownAssignment(entries)];
  const known = entries.items.map((entry) => {
    const name = knownText(valueAt(entry, "name"));
    // The provider reads a literal as YAML, and does not follow the indexes in its name.
    const isOpaque = name === undefined || (knownText(valueAt(entry, "type")) === "literal" && /[.[]/.test(name));
    return isOpaque ? unknownAssignment(entry) : assignmentOf(entry, entries, valueOf(entry, scope));
  });
  return entries.partial ? [...known, unknownAssignment(entries)] : known;
}

function valueOf(entry: Value, { reader }: HclScope): Value {
  const [written, type] = [valueAt(entry, "value"), valueAt(entry, "type")];
  const unknownValue = (): Value => withCauseOf(unknownAt(entry), [written && withoutBlanks(written), type, entry]);
  if (!written || type?.kind === "unknown" || isPlaceholder(written) || (!type && isPartial(entry)))
    return unknownValue();
  if (knownText(type) === "literal") return reader.documents(written, { isTentative: true })?.[0] ?? unknownValue();
  if (written.kind === "list") return list(written.items.map(listed), { span: written.origin.span }, written.partial);

  const text = isNull(written) ? "" : unlessInvalid(() => asText(written));
  if (text === undefined) return unknownValue();
  const isString = knownText(type) === "string";
  return valueOfSetEntry(string(text, written.origin), {
    isString,
    retypedBy: "set-type",
    escape: (same) => same,
    retype: (to) => combine([...(to === text ? [] : [write(written, { op: "set", to })]), toggleType(entry, isString)]),
  });
}

function listed(item: Value): Value {
  const text = knownText(item);
  if (text === undefined) return unknownAt(item);
  return { kind: "scalar", ...typeOfSetValue(text, false), origin: { span: item.origin.span } };
}

/** Not offered where the type is written once for entries of several names, as in a loop over a map of settings. */
function toggleType(entry: Value, isString: boolean): Patch | undefined {
  const [type, name] = [fieldOf(entry, "type"), valueAt(entry, "name")?.origin.span];
  // An attribute that a variable's type adds lies at its object.
  const holder = [type?.value.origin.span, entry.origin.span].find((span) => span && name && contains(span, name));
  const patch = !type
    ? write(entry, { op: "add-field", name: "type", value: "string" })
    : isString
      ? write(type, { op: "remove" })
      : write(type.value, { op: "set", to: "string" });
  const isOwn = patch?.changes.every(
    ({ file, start, end }) => holder?.file === file && start <= holder.end && holder.start <= end,
  );
  return isOwn ? patch : undefined;
}

/** A whole list as JSON text, which fails before any chart sees it. */
function unparsedSites(entries: Value): Site[] {
  return itemsAt(entries).flatMap((entry): Site | Site[] => {
    const [name, value, type] = [valueAt(entry, "name"), valueAt(entry, "value"), valueAt(entry, "type")];
    const last = parseSetPath(knownText(name) ?? "")?.at(-1);
    const isParsed = !type || isNull(type) || /^(auto|string|)$/.test(knownText(type) ?? "?");
    if (!name || !value || !isParsed || typeof last !== "string" || listKindOf(last) !== "tolerations") return [];
    if (!BREAKS_PARSE.test(stringOf(piecesOf(value)))) return [];
    const holder = { name: last, origin: { span: name.origin.span }, value: unknown(value.origin) };
    return { ...listSite(undefined, holder, HELM_SET_TOLERATIONS, HELM_RELEASE), wrongSyntax: { is: "set-text" } };
  });
}
