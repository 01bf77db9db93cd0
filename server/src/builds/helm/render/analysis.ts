import { attempt, NotChecked, unlessRefused } from "../../../base/limits";
import { memoizeByIdentity } from "../../../base/memoize";
import { isInside } from "../../../base/paths";
import type { Span } from "../../../base/span";
import type { Value } from "../../../base/value";
import type { Action } from "../../../lang/helm/syntax/ast";
import { keyOf, type InputPath } from "../../../lang/helm/values/input-path";
import type { Layer } from "../../../lang/helm/values/merged";
import type { Project } from "../../project";
import { isJudgedAlone, manifestsOf, type Chart } from "../chart/chart";
import { fileMentionsList, isVendoredChart, printsOnlyCrds } from "../chart/files";
import { ChartProbes, variantsIn } from "../probes/probe";
import { defaultRelease, Release, type ReleaseSpec } from "../release";
import { layersAt, type ChartInstance } from "../values/instances";
import { listFieldsOf } from "../values/list-fields";
import type { GivenValues } from "../values/stack";
import { engineOf, type ChartEngine } from "./engine";
import { explore } from "./explore";
import { distinctUses, renderLists, type InputUse, type ListInput, type RenderResult } from "./lists";
import { exchangeRenderers, TemplateRenderer, type Renderers } from "./renderer";

const MOST_NEIGHBOURS = 6;

/** As in `helm template`. The chart's own name could equal a key that is written out, or make a long one too long. */
const UNKNOWN_NAME = "release-name";

/**
 * All renderings of a chart near its lists: each release as it is, and in the other branches of its templates. The
 * probes draw their facts from these.
 */
export class ChartAnalysis {
  /** The first has the defaults alone. */
  readonly releases: Release[] = [];
  readonly results: RenderResult[] = [];
  /** Those of `results` that Helm prints too: nothing is guessed, and their chart is switched on. */
  readonly inForce: { readonly release: Release; readonly result: RenderResult }[] = [];
  readonly uses: InputUse[] = [];
  readonly listInputs: ListInput[] = [];
  /** The keys of the inputs that any rendering looked at. */
  readonly reads = new Set<string>();
  /** These concern only their own release. */
  readonly unreadValues: NotChecked[] = [];
  readonly probes = new ChartProbes();
  readonly engine: ChartEngine;
  /** What each template of each instance reads with the defaults. */
  private readonly readsOf = new Map<string, ReadonlySet<string>>();
  private readonly refusals: NotChecked[];
  private readonly renderers: Renderers = new Map();
  private readonly earlier: Renderers | undefined;

  /** Renders the chart with its defaults, and then with each of these releases that can make a difference to a list. */
  constructor(
    readonly chart: Chart,
    specs: readonly ReleaseSpec[],
    readonly project: Project,
  ) {
    this.engine = engineOf(chart, project);
    this.refusals = [...this.engine.refusals];
    const name = [chart.folder, ...specs.flatMap(({ files }) => files)].join("\0");
    this.earlier = exchangeRenderers(name, this.renderers, project);
    for (const spec of [defaultRelease(chart.folder), ...specs]) {
      const release = attempt(() => new Release(spec, chart, project, this.engine, UNKNOWN_NAME));
      this.unreadValues.push(...(release instanceof NotChecked ? [release] : release.stack.skipped));
      if (!(release instanceof NotChecked) && this.canMatter(release)) this.add(release);
      // Nothing can be said of a chart whose defaults cannot be read.
      if (this.releases.length === 0) break;
    }
  }

  /** The templates that cannot be read or rendered. */
  get skipped(): NotChecked[] {
    return [...this.refusals, ...[...this.renderers.values()].flatMap(({ refusal }) => refusal ?? [])];
  }

  get defaults(): readonly ChartInstance[] {
    return this.releases[0]?.instances ?? [];
  }

  /** Renders more and more of a release, until each list among its new values is seen to be read. */
  private add(release: Release): void {
    const { instances, given, project } = release;
    const documents = this.releases.length === 0 ? (instances[0]?.layers ?? []) : given;
    this.releases.push(release);
    const reads = new Set<string>();
    const enabled = new Set(release.enabled());
    // What goes to a dependency that is not on disk is judged by its shape.
    const absent = instances.flatMap(({ chart, prefix }) =>
      chart.dependencies.flatMap((each) => (each.chart ? [] : keyOf([...prefix, each.key, ""]))),
    );
    const isRead = (key: string): boolean => reads.has(key) || absent.some((start) => key.startsWith(start));
    const lists = documents.map(({ written }) => listFieldsOf(written));
    const isAllRead = (): boolean => lists.every(({ named, isInText }) => !isInText && named.every(isRead));
    const hasLists = !isAllRead();
    const render = (some: readonly ChartInstance[], thorough: boolean): void => {
      for (const instance of some) {
        for (const file of manifestsOf(instance.chart)) {
          const key = keyOf([file, ...instance.prefix]);
          const earlier = this.readsOf.get(key);
          // Most values files are about other templates.
          if (earlier && !hasLists && !setsAny(given, earlier)) continue;
          const own = new Set<string>();
          for (const results of this.renderSections(release, instance, file, thorough)) {
            if (results[0] && enabled.has(instance)) this.inForce.push({ release, result: results[0] });
            this.record(results, [own, reads, this.reads]);
          }
          if (!earlier) this.readsOf.set(key, own);
        }
      }
    };
    const isElsewhere = ({ chart, prefix }: ChartInstance): boolean =>
      prefix.length > 0 &&
      isJudgedAlone(chart, project) &&
      (!isInside(this.chart.folder, chart.folder) || isVendoredChart(chart.folder, project));

    const own = instances.filter((instance) => !isElsewhere(instance));
    render(own, false);
    // A dependency that is judged by itself has nothing new to show, unless it is given a list.
    if (!isAllRead()) render(instances.filter(isElsewhere), false);
    // A list that no template names may be inside something that one copies whole.
    if (!isAllRead()) render(instances, true);
  }

  /** The defaults always can. Other values can if they have a list, or set anything that was read on the way to one. */
  private canMatter({ spec, given }: Release): boolean {
    const hasList = (file: string): boolean => fileMentionsList(file, this.project);
    return this.releases.length === 0 || spec.files.some(hasList) || setsAny(given, this.reads);
  }

  /** What any file of any release says of an input. */
  layersAt(input: InputPath): Layer[] {
    return this.releases.flatMap(({ instances }) => instances.flatMap((instance) => layersAt(instance, input)));
  }

  /** The uses that an edit here could affect. Each costs a rendering, so in a long template only the nearest count. */
  usesNear(renderer: TemplateRenderer, { file, start }: Span): InputUse[] {
    const distanceTo = ({ span }: Action): number => (span.file === file ? Math.abs(span.start - start) : Infinity);
    const distance = ({ actions }: InputUse): number => Math.min(Number.MAX_SAFE_INTEGER, ...actions.map(distanceTo));
    return distinctUses(this.uses.filter((use) => use.renderer === renderer))
      .sort((a, b) => distance(a) - distance(b))
      .slice(0, MOST_NEIGHBOURS);
  }

  /** Undefined for a template that cannot be read. */
  rendererOf(instance: ChartInstance, file: string): TemplateRenderer | undefined {
    const release = this.releases.find(({ instances }) => instances.includes(instance));
    const renderer = release && this.unlessSkipped(() => release.rendererOf(instance, file));
    return renderer && this.withReuse(renderer);
  }

  /**
   * Most edits, and most values files, leave alone all that a template reads. So a renderer takes over the results of
   * the last analysis, or else those with the defaults.
   */
  private withReuse(renderer: TemplateRenderer): TemplateRenderer {
    const { instance, file, section } = renderer;
    const release = this.releases.findLastIndex(({ instances }) => instances.includes(instance));
    let own = keyOf([String(section), file, ...instance.prefix]);
    // A template may get a second renderer, to be rendered in full.
    while (this.renderers.has(`${release} ${own}`)) own += "\0again";
    renderer.inherit([this.earlier?.get(`${release} ${own}`), this.renderers.get(`0 ${own}`)]);
    this.renderers.set(`${release} ${own}`, renderer);
    return renderer;
  }

  /** The results of each section of a template, the one with no guess first. */
  private renderSections(release: Release, instance: ChartInstance, file: string, thorough: boolean): RenderResult[][] {
    if (!thorough && !this.engine.mayHaveLists(file)) return [];
    const whole = this.unlessSkipped(() => release.rendererOf(instance, file));
    if (!whole || printsOnlyCrds(file, this.project) || !(thorough || whole.hasLists)) return [];
    const resultsOf = (renderer: TemplateRenderer): RenderResult[] =>
      thorough ? [renderLists({ renderer, guesses: [] }, true)] : explore(renderer);
    return whole.sections().map((section) => this.unlessSkipped(() => resultsOf(this.withReuse(section))) ?? []);
  }

  private unlessSkipped<T>(work: () => T): T | undefined {
    const result = attempt(work);
    if (result instanceof NotChecked) this.refusals.push(result);
    return unlessRefused(result);
  }

  private record(results: readonly RenderResult[], readSets: readonly Set<string>[]): void {
    for (const result of results) {
      this.results.push(result);
      this.uses.push(...result.uses);
      this.listInputs.push(...result.listInputs);
      for (const reads of readSets) for (const key of result.reads) reads.add(key);
    }
    // A chart that calls `fail` may refuse just such a combination.
    if (!this.engine.validates) this.uses.push(...variantsIn(results));
  }
}

function setsAny(given: readonly GivenValues[], reads: ReadonlySet<string>): boolean {
  return given.some(({ written }) => leavesOf(written).some((key) => reads.has(key)));
}

/** The keys of the scalars and lists that a document sets. */
const leavesOf = memoizeByIdentity((document: Value): readonly string[] => {
  const below = (value: Value, path: InputPath): string[] =>
    value.kind === "map" ? value.fields.flatMap((field) => below(field.value, [...path, field.name])) : [keyOf(path)];
  return below(document, []);
});
