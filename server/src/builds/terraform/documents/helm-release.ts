import { resolve } from "node:path";
import { groupBy } from "../../../base/collections";
import { isInside } from "../../../base/paths";
import { spanKey } from "../../../base/span";
import { isPartial, itemsAt, valueAt, type Field, type Value } from "../../../base/value";
import type { UnknownFieldFate } from "../../../catalog/dialects";
import { mentionsList } from "../../../catalog/keywords";
import { HELM_RELEASE } from "../../../catalog/terraform/documents";
import { otherUsersOf } from "../../../lang/hcl/evaluate/values";
import { textOf } from "../../../lang/hcl/syntax/walk";
import { visitFields } from "../../../model/lists/locate";
import type { Site } from "../../../model/site";
import { isChart } from "../../helm/chart/files";
import { inspectChart } from "../../helm/inspect";
import { sitesInForce, withAssignments, type Given, type Override, type ReleaseValues } from "../../helm/values/stack";
import { withPackedRefusals } from "../../helm/chart/archives";
import { parsePath } from "../../helm/values/set-syntax";
import { argumentOf, knownText, possibleResources, type Live } from "../arguments";
import type { Plan } from "../plan";
import { delivered } from "./delivery";
import { assignmentsIn, entriesOf, SET_ARGUMENTS, unparsedSites } from "./helm-set";
import { textMentionsList } from "./unseen-charts";

/** The provider is built on Helm 3. */
const FATE: UnknownFieldFate = { is: "dropped", by: "Helm" };

interface Release extends ReleaseValues {
  /** The chart's folder, if it is in scope. */
  readonly folder: string | undefined;
  /** Tells one chart from another. */
  readonly chartId: string;
  readonly unparsed: readonly Site[];
}

export function* helmReleaseSites(plan: Plan): Iterable<Site> {
  const { project } = plan;
  const releases = possibleResources(plan, [HELM_RELEASE])
    .filter(givesList)
    .map((release) => readRelease(release, plan));
  const isShared = sharingAmong(releases);
  for (const [folder, group] of groupBy(releases, (release) => release.folder)) {
    yield* group.flatMap(({ unparsed }) => unparsed);
    if (folder === undefined) {
      yield* group.flatMap(({ given }) => sitesInForce(given, HELM_RELEASE)).map((site) => delivered(site, FATE));
      continue;
    }
    const overrides = group.map(({ given }) => overrideOf(given, isShared));
    const { sites, skipped, secrets } = withPackedRefusals(inspectChart(folder, overrides, project), folder, project);
    plan.charts.add(folder);
    if (secrets) plan.chartSecrets.push(secrets);
    plan.skipped.push(...skipped);
    yield* sites.map((site) => delivered(site, FATE));
  }
}

/** A chart's own faults are found with the chart. */
function givesList(release: Live): boolean {
  const entries = SET_ARGUMENTS.flatMap((name) => itemsAt(entriesOf(release, name)));
  const paths = entries.flatMap((entry) => parsePath(knownText(valueAt(entry, "name")) ?? "") ?? []);
  return (
    paths.some((step) => mentionsList(`${step}:`)) || itemsAt(argumentOf(release, "values")).some(textMentionsList)
  );
}

export function readRelease(release: Live, plan: Plan): Release {
  const { scope } = release;
  const values = argumentOf(release, "values");
  const texts = itemsAt(values);
  const sets = SET_ARGUMENTS.map((name) => entriesOf(release, name));
  const assignments = sets.flatMap((entries) => assignmentsIn(entries, scope));

  // The provider reads the first document of each string. A chart may fill in what looks like a template.
  const documents = texts.map((text) => scope.reading.documents(text, { keepPlaceholders: true })?.slice(0, 1));
  const given = texts.flatMap((text, index) =>
    (documents[index] ?? [])
      .filter(({ kind }) => kind === "map")
      .map((written) => ({ written, isNamed: true, isShared: mayServeOthers(text, written, plan) })),
  );
  const isOpen =
    (values !== undefined && (values.kind !== "list" || isPartial(values))) ||
    documents.some((each) => !each || each.some(({ kind }) => kind !== "map"));
  const chart = knownText(argumentOf(release, "chart"));
  const folder = folderOf(chart, release, plan);
  if (folder !== undefined) scope.sensitive.passToChart();
  return {
    folder,
    chartId: folder ?? chart ?? textOf(release.block),
    ...withAssignments({ given, isOpen }, assignments),
    unparsed: sets.flatMap((entries) => unparsedSites(entries, HELM_RELEASE)),
  };
}

/** A path is relative to where Terraform runs. A `repository` that is no URL is a folder. */
function folderOf(chart: string | undefined, release: Live, { root, project }: Plan): string | undefined {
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
function sharingAmong(releases: readonly Release[]): (values: Value) => boolean {
  const uses = releases.flatMap(({ chartId, given }) =>
    given.flatMap(({ written }) => listFieldsIn(written).map(({ origin }) => ({ chartId, at: spanKey(origin.span) }))),
  );
  const byPlace = groupBy(uses, ({ at }) => at);
  return (values) =>
    listFieldsIn(values).some(({ origin }) => {
      const [first, ...others] = byPlace.get(spanKey(origin.span)) ?? [];
      return others.some(({ chartId }) => chartId !== first?.chartId);
    });
}

function overrideOf(given: readonly Given[], isShared: (values: Value) => boolean): Override {
  const files = given.flatMap(({ written }) => listFieldsIn(written).map(({ origin }) => origin.span.file));
  const marked = given.map((each) => ({ ...each, isShared: each.isShared === true || isShared(each.written) }));
  return { files: [...new Set(files)], read: () => marked };
}

function listFieldsIn(values: Value): Field[] {
  const fields: Field[] = [];
  visitFields(values, (field) => {
    const isList = mentionsList(`${field.name}:`);
    if (isList) fields.push(field);
    return !isList;
  });
  return fields;
}
