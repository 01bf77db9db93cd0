// The facts for `missing-tolerations`: workloads that take no tolerations, in a chart that offers one list of them.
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
import type { MissingTolerationsSite, Repair, TolerationsBlock } from "../../../model/facts/templates";
import { trailStep } from "../../../model/trail";
import { fileText } from "../../project";
import { manifestsOf } from "../chart/chart";
import { explore, type ChartAnalysis } from "../render/analysis";
import { renderLists, type Landing, type RenderedManifest } from "../render/lists";
import { listFieldsOf } from "../values/list-fields";
import { lastName, runProbe } from "./probe";
import { workloadIn, type PrintedWorkload } from "./probe-output";

const WORKLOAD = new RegExp(
  `^kind:.*\\b(${KINDS.flatMap(({ pods, kinds }) => (pods ? kinds : [])).join("|")})\\b`,
  "m",
);

/** A workload whose pods may have no tolerations. */
interface Candidate {
  readonly at: Span;
  readonly workload: PrintedWorkload;
  readonly manifest: RenderedManifest;
}

/** Where a chart offers one list of tolerations, it is meant for all of its pods. */
export function missingTolerationsSites(analysis: ChartAnalysis): MissingTolerationsSite[] {
  const [input, ...others] = offeredLists(analysis);
  const landing = input && analysis.landings.find((each) => keyOf(each.input) === keyOf(input));
  if (!landing || others.length > 0) return [];
  return workloadsWithout(landing.input, analysis).map((candidate) => ({
    kind: "missing-tolerations",
    at: { span: candidate.at, trail: [trailStep("gets-tolerations", landing.site.holder.origin.span)] },
    resourceKind: candidate.workload.kind,
    name: showInput(landing.input),
    repair: repairOf([candidate], landing.input, landing),
  }));
}

/** Where no template reads the one list that a chart offers, this has each of its workloads print it. */
export function printInAllWorkloads(input: InputPath, analysis: ChartAnalysis): Repair<TolerationsBlock> | undefined {
  return offeredLists(analysis).length === 1 ? repairOf(workloadsWithout(input, analysis), input) : undefined;
}

/** The lists of tolerations that are in the chart's defaults or printed by it, but not those of its dependencies. */
function offeredLists({ defaults: [top], chart, landings }: ChartAnalysis): InputPath[] {
  const written = (top?.layers ?? []).flatMap(({ written }) => listFieldsOf(written).fields.map(({ path }) => path));
  const printed = landings.filter(({ renderer }) => renderer.instance.prefix.length === 0).map(({ input }) => input);
  const own = [...written, ...printed].filter(
    (path) => listKindOf(lastName(path)) === "tolerations" && !chart.dependencies.some(({ key }) => key === path[0]),
  );
  return uniqueBy(own, keyOf);
}

function workloadsWithout(input: InputPath, analysis: ChartAnalysis): Candidate[] {
  const { chart, project, defaults, results } = analysis;
  const [top] = defaults;
  const files = manifestsOf(chart).filter(
    (file) => WORKLOAD.test(fileText(file, project)) && !relative(chart.folder, file).split(sep).includes("tests"),
  );
  const found = files.flatMap((file) => {
    const known = results.filter(
      ({ renderer }) => renderer.file === file && renderer.instance === top && renderer.hasLists,
    );
    const renderer = top && known.length === 0 ? analysis.rendererOf(top, file) : undefined;
    const explored = renderer ? attempt(() => explore(renderer)) : known;
    return explored instanceof NotChecked ? [] : explored.flatMap(({ manifests }) => manifests.flatMap(candidateIn));
  });
  // No rendering of a workload may mention a list, nor a thorough one in which the input is filled.
  return [...groupBy(found, ({ at }) => spanKey(at)).values()].flatMap((renderings) => {
    const [first] = renderings;
    if (!first || renderings.some(({ manifest }) => manifest.lines.some(({ content }) => mentionsList(content))))
      return [];
    const guesses = withGuess(first.manifest.guesses, { input, be: "supplied" });
    const whole = attempt(() => renderLists({ renderer: first.manifest.renderer, guesses }, true));
    const again = whole instanceof NotChecked ? [] : whole.manifests.flatMap(candidateIn);
    return again.find((each) => spanKey(each.at) === spanKey(first.at) && surelyHasNone(each)) ?? [];
  });
}

/** A workload is reported at its `kind:` line, which has to be written in a template. */
function candidateIn(manifest: RenderedManifest): Candidate[] {
  const workload = workloadIn(manifest.lines);
  const { piece, span } = workload ? headOf(workload.kindLine) : {};
  if (!workload || !span || !piece?.written) return [];
  const { kindLine } = workload;
  const isPlain = kindLine.pieces.every(({ written }) => written);
  return [{ at: isPlain ? { ...span, end: span.start + kindLine.content.length } : span, workload, manifest }];
}

/** True if the pod surely has no tolerations, since no unknown text could be them. Helm test pods do not count. */
function surelyHasNone({ workload: { spec, column }, manifest: { lines } }: Candidate): boolean {
  const mayBeField = ({ content, indent }: Line): boolean => content.startsWith(HOLE) && indent <= column;
  return (
    !spec.content.includes(HOLE) &&
    !lines.slice(lines.indexOf(spec)).some(mayBeField) &&
    !lines.some(({ content }) => mentionsList(content) || /helm\.sh\/hook["']?:.*\btest/.test(content))
  );
}

function repairOf(
  candidates: readonly Candidate[],
  input: InputPath,
  sibling?: Landing,
): Repair<TolerationsBlock> | undefined {
  const changes = candidates.map(({ workload: { spec, column }, manifest }) => {
    const place = linePlaceOf(spec);
    const options = blocksFor(input, column, sibling).flatMap((text) => place?.below(text) ?? []);
    return options.find((change) => {
      const renderer = change.file === manifest.renderer.file ? manifest.renderer.patched([change]) : undefined;
      const [before, after] = [manifest.renderer, renderer].map(
        (each) => each && runProbe({ ...manifest, renderer: each, input }, "entries"),
      );
      return before && after?.breakages.length === 0 && after.validLists.length > before.validLists.length;
    });
  });
  if (candidates.length === 0 || !changes.every((change) => change !== undefined)) return undefined;
  const resourceKinds = candidates.map(({ workload }) => workload.kind);
  return { edit: { kind: "add-tolerations", name: showInput(input), resourceKinds }, patch: { changes, risky: true } };
}

/** The blocks to try: a copy of another workload's, so that the chart keeps to one idiom, and then the usual one. */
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
