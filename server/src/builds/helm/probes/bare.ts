// Workloads that take no tolerations.
import { relative, sep } from "node:path";
import { groupBy, uniqueBy } from "../../../base/collections";
import { attempt, NotChecked } from "../../../base/limits";
import { spanKey, type Span } from "../../../base/span";
import { listKindOf, mentionsList } from "../../../catalog/keywords";
import { KINDS } from "../../../catalog/kubernetes";
import { KeyBlock, linePlaceOf } from "../../../lang/helm/edit/blocks";
import { headOf, HOLE, type Line } from "../../../lang/helm/output/lines";
import { keyOf, showInput, type InputPath } from "../../../lang/helm/values/input-path";
import { withGuess } from "../../../lang/helm/values/values";
import type { BareSite, Repair } from "../../../model/facts/templates";
import { trailStep } from "../../../model/trail";
import { sourceOf } from "../../project";
import { explore, type ChartAnalysis } from "../render/analysis";
import { play, type Landing, type RenderedManifest } from "../render/lists";
import { manifestsOf } from "../values/instances";
import { listsAmongValues } from "../values/list-fields";
import { tryForm } from "./forms";
import { workloadIn, type PrintedWorkload } from "./workloads";

const WORKLOAD = new RegExp(
  `^kind:.*\\b(${KINDS.flatMap(({ pods, kinds }) => (pods ? kinds : [])).join("|")})\\b`,
  "m",
);

interface Bare {
  readonly at: Span;
  readonly workload: PrintedWorkload;
  readonly manifest: RenderedManifest;
}

/** Where a chart offers one list of tolerations, it is meant for all of its pods. */
export function bareSites(analysis: ChartAnalysis): BareSite[] {
  const [input, ...others] = offeredBy(analysis);
  const landing = input && analysis.landings.find((each) => keyOf(each.input) === keyOf(input));
  if (!landing || others.length > 0) return [];
  return bareIn(landing.input, analysis).map((bare) => ({
    kind: "bare",
    at: {
      span: bare.at,
      trail: [trailStep("gets-tolerations", landing.site.holder.origin.span)],
    },
    resourceKind: bare.workload.kind,
    name: showInput(landing.input),
    repair: repairOf([bare], landing.input, landing),
  }));
}

/** Has the workloads print the one list that a chart offers, and that none of them reads. */
export function takenByBare(input: InputPath, analysis: ChartAnalysis): Repair | undefined {
  return offeredBy(analysis).length === 1 ? repairOf(bareIn(input, analysis), input) : undefined;
}

function offeredBy({ defaults: [top], chart, landings }: ChartAnalysis): InputPath[] {
  const written = (top?.layers ?? []).flatMap(({ written }) =>
    listsAmongValues(written).fields.map(({ path }) => path),
  );
  const printed = landings.filter(({ renderer }) => renderer.instance.prefix.length === 0).map(({ input }) => input);
  const own = [...written, ...printed].filter(
    (path) => listKindOf(path.at(-1) ?? "") === "tolerations" && !chart.dependencies.some(({ key }) => key === path[0]),
  );
  return uniqueBy(own, keyOf);
}

function bareIn(input: InputPath, analysis: ChartAnalysis): Bare[] {
  const { chart, project, defaults, outcomes } = analysis;
  const [top] = defaults;
  const files = manifestsOf(chart).filter(
    (file) =>
      WORKLOAD.test(sourceOf(file, project)?.text ?? "") && !relative(chart.folder, file).split(sep).includes("tests"),
  );
  const found = files.flatMap((file) => {
    const known = outcomes.filter(
      ({ renderer }) => renderer.file === file && renderer.instance === top && renderer.hasLists,
    );
    const renderer = top && known.length === 0 ? analysis.rendererOf(top, file) : undefined;
    const explored = renderer ? attempt(() => explore(renderer)) : known;
    return explored instanceof NotChecked ? [] : explored.flatMap(({ manifests }) => manifests.flatMap(bareOf));
  });
  return [...groupBy(found, ({ at }) => spanKey(at)).values()].flatMap((views) => {
    const [first] = views;
    if (!first || views.some(({ manifest }) => manifest.lines.some(({ content }) => mentionsList(content)))) return [];
    const guesses = withGuess(first.manifest.guesses, { input, be: "supplied" });
    const whole = attempt(() => play({ renderer: first.manifest.renderer, guesses }, true));
    const again = whole instanceof NotChecked ? [] : whole.manifests.flatMap(bareOf);
    return again.filter((bare) => spanKey(bare.at) === spanKey(first.at) && isPlainlyBare(bare)).slice(0, 1);
  });
}

function bareOf(manifest: RenderedManifest): Bare[] {
  const workload = workloadIn(manifest.lines);
  const { piece, span } = workload ? headOf(workload.kindLine) : {};
  if (!workload || !span || !piece?.written) return [];
  const { kindLine } = workload;
  const isPlain = kindLine.pieces.every(({ written }) => written);
  return [{ at: isPlain ? { ...span, end: span.start + kindLine.content.length } : span, workload, manifest }];
}

/** No test, and nothing unknown that could be a field of the pod's spec. */
function isPlainlyBare({ workload: { spec, column }, manifest: { lines } }: Bare): boolean {
  const mayBeField = ({ content, indent }: Line): boolean => content.startsWith(HOLE) && indent <= column;
  return (
    !spec.content.includes(HOLE) &&
    !lines.slice(lines.indexOf(spec)).some(mayBeField) &&
    !lines.some(({ content }) => mentionsList(content) || /helm\.sh\/hook["']?:.*\btest/.test(content))
  );
}

function repairOf(bares: readonly Bare[], input: InputPath, sibling?: Landing): Repair | undefined {
  const changes = bares.map(({ workload: { spec, column }, manifest }) => {
    const place = linePlaceOf(spec);
    const options = blocksFor(input, column, sibling).flatMap((text) => place?.below(text) ?? []);
    return options.find((change) => {
      const renderer = change.file === manifest.renderer.file ? manifest.renderer.patched([change]) : undefined;
      const [before, after] = [manifest.renderer, renderer].map(
        (each) => each && tryForm({ ...manifest, renderer: each, input }, "entries"),
      );
      return before && after?.breakages.length === 0 && after.arrivals.length > before.arrivals.length;
    });
  });
  if (bares.length === 0 || !changes.every((change) => change !== undefined)) return undefined;
  const takers = bares.length === 1 ? `the ${bares[0]?.workload.kind ?? ""}` : `the ${bares.length} workloads`;
  return { title: `give ${takers} the chart's ${showInput(input)}`, patch: { changes, risky: true } };
}

/** The block of a sibling, so that the chart keeps to one idiom, and failing that the usual one. */
function blocksFor(input: InputPath, column: number, sibling: Landing | undefined): string[] {
  const key = sibling?.manifest.lines.find((line) => line.key === sibling.site.holder.name);
  const place = key && linePlaceOf(key);
  const block = place && KeyBlock.at(place, mentionsList);
  const copied = key && block && !block.isInDefine ? [block.shifted(column - key.column)] : [];
  const margin = " ".repeat(column);
  const usual = ["", "$"].map((root) =>
    [
      `{{- with ${root}.Values.${input.join(".")} }}`,
      "tolerations:",
      `  {{- toYaml . | nindent ${column + 2} }}`,
      "{{- end }}",
    ]
      .map((line) => margin + line)
      .join("\n"),
  );
  return [...copied, ...usual];
}
