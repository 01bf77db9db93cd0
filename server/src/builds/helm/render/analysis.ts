import { getOrSet } from "../../../base/collections";
import { attempt, NotChecked, unlessRefused } from "../../../base/limits";
import { memoizeByIdentity, once } from "../../../base/memoize";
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
import { listFieldsOf, type ValuesField } from "../values/list-fields";
import type { GivenValues } from "../values/stack";
import { engineOf, type ChartEngine } from "./engine";
import { explore, exploreAgain } from "./explore";
import { mentionsListCached } from "./keywords";
import { distinctUses, renderLists, type InputUse, type ListInput, type RenderResult } from "./lists";
import { TemplateRenderer } from "./renderer";

const MOST_NEIGHBOURS = 6;

/** As in `helm template`. The chart's own name could equal a key that is written out, or make a long one too long. */
const UNKNOWN_NAME = "release-name";

/** How a template is searched for lists: near them and in several branches, or once from top to bottom. */
type Search = ((renderer: TemplateRenderer) => RenderResult[]) | "thorough";

/** A template of one instance, as it was explored with the defaults. */
interface Explored {
  /** The key of the instance's prefix. */
  readonly prefix: string;
  readonly file: string;
  readonly order: number;
  /** The results of each section. */
  readonly searches: (readonly RenderResult[])[];
}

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
  /** The templates that were explored with the defaults, by the key of each input that they read. */
  private readonly readers = new Map<string, Explored[]>();
  /** The same by instance and file. */
  private readonly explored = new Map<string, Explored>();
  /** Stands for each result that is recorded, whichever releases it has served. */
  private readonly recorded = new Set<RenderResult["reads"]>();
  private readonly printedAsLists = new Set<string>();
  private readonly refusals: NotChecked[];
  private readonly renderers: TemplateRenderer[] = [];

  /** Renders the chart with its defaults, and then with each of these releases that can make a difference to a list. */
  constructor(
    readonly chart: Chart,
    specs: readonly ReleaseSpec[],
    readonly project: Project,
  ) {
    this.engine = engineOf(chart, project);
    this.refusals = [...this.engine.refusals];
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
    return [...this.refusals, ...this.renderers.flatMap(({ refusal }) => refusal ?? [])];
  }

  get defaults(): readonly ChartInstance[] {
    return this.releases[0]?.instances ?? [];
  }

  /** Renders more and more of a release, until each list among its new values is seen to be read. */
  private add(release: Release): void {
    const { instances, given, project } = release;
    const isDefault = this.releases.length === 0;
    const lists = (isDefault ? (instances[0]?.layers ?? []) : given).map(({ written }) => listFieldsOf(written));
    this.releases.push(release);
    const results: RenderResult[] = [];
    const enabled = once(() => new Set(release.enabled()));
    const render = (instance: ChartInstance, file: string, how: Search): void => {
      for (const section of this.renderSections(release, instance, file, how)) {
        results.push(...section);
        if (this.record(section) && section[0] && enabled().has(instance))
          this.inForce.push({ release, result: section[0] });
      }
    };
    const renderAll = (some: readonly ChartInstance[], how: Search): void => {
      for (const instance of some) for (const file of manifestsOf(instance.chart)) render(instance, file, how);
    };
    // What goes to a dependency that is not on disk is judged by its shape.
    const absent = instances.flatMap(({ chart, prefix }) =>
      chart.dependencies.flatMap((each) => (each.chart ? [] : keyOf([...prefix, each.key, ""]))),
    );
    const isHandedOn = (key: string): boolean => absent.some((start) => key.startsWith(start));
    const isRead = (key: string): boolean => results.some(({ reads }) => reads.has(key)) || isHandedOn(key);
    const isAllRead = (): boolean => lists.every(({ named, isInText }) => !isInText && named.every(isRead));
    const isElsewhere = ({ chart, prefix }: ChartInstance): boolean =>
      prefix.length > 0 &&
      isJudgedAlone(chart, project) &&
      (!isInside(this.chart.folder, chart.folder) || isVendoredChart(chart.folder, project));

    if (!isDefault) {
      // Most values files are about few templates, and bring no branch to light that the defaults' search has missed.
      const touched = new Set(
        given.flatMap(({ written }) => leavesOf(written).flatMap((key) => this.readers.get(key) ?? [])),
      );
      for (const { prefix, file, searches } of [...touched].sort((a, b) => a.order - b.order)) {
        const instance = instances.find((each) => each.values.key === prefix);
        if (instance)
          render(instance, file, (renderer) => exploreAgain(renderer, searches[renderer.section ?? 0] ?? []));
      }
      const printed = printedKeys(results);
      const isPrinted = ({ path }: ValuesField): boolean =>
        printed.has(keyOf(path)) || isHandedOn(keyOf(path)) || !this.mayBeList(path);
      if (lists.every(({ fields, isInText }) => !isInText && fields.every(isPrinted))) return;
    }
    const search = isDefault
      ? (renderer: TemplateRenderer): RenderResult[] => this.remember(renderer, explore(renderer))
      : explore;
    renderAll(
      instances.filter((instance) => !isElsewhere(instance)),
      search,
    );
    // A dependency that is judged by itself has nothing new to show, unless it is given a list.
    if (!isAllRead()) renderAll(instances.filter(isElsewhere), search);
    // A list that no template names may be inside something that one copies whole.
    if (!isAllRead()) renderAll(instances, "thorough");
  }

  /** Whether an input is named like a list, or is printed as one. */
  private mayBeList(path: InputPath): boolean {
    return path.some((name) => mentionsListCached(`${name}:`)) || this.printedAsLists.has(keyOf(path));
  }

  private remember({ instance, file, section = 0 }: TemplateRenderer, results: RenderResult[]): RenderResult[] {
    const prefix = instance.values.key;
    const explored = getOrSet(this.explored, keyOf([file, prefix]), () => ({
      prefix,
      file,
      order: this.explored.size,
      searches: [],
    }));
    explored.searches[section] = results;
    for (const { reads } of results)
      for (const key of reads) {
        const readers = getOrSet(this.readers, key, () => []);
        if (readers.at(-1) !== explored) readers.push(explored);
      }
    return results;
  }

  /** The defaults always can. Other values can if they have a list, or set anything that was read on the way to one. */
  private canMatter({ spec, given }: Release): boolean {
    const hasList = (file: string): boolean => fileMentionsList(file, this.project);
    const isRead = ({ written }: GivenValues): boolean => leavesOf(written).some((key) => this.reads.has(key));
    return this.releases.length === 0 || spec.files.some(hasList) || given.some(isRead);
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
    if (renderer) this.renderers.push(renderer);
    return renderer;
  }

  /** The results of each section of a template, the one with no guess first. */
  private renderSections(release: Release, instance: ChartInstance, file: string, search: Search): RenderResult[][] {
    const thorough = search === "thorough";
    if (!thorough && !this.engine.mayHaveLists(file)) return [];
    const whole = this.unlessSkipped(() => release.rendererOf(instance, file));
    if (!whole || printsOnlyCrds(file, this.project) || !(thorough || whole.hasLists)) return [];
    this.renderers.push(whole);
    const resultsOf = (renderer: TemplateRenderer): RenderResult[] =>
      thorough ? [renderLists({ renderer, guesses: [] }, true)] : search(renderer);
    return whole.sections().map((section) => this.unlessSkipped(() => resultsOf(section)) ?? []);
  }

  private unlessSkipped<T>(work: () => T): T | undefined {
    const result = attempt(work);
    if (result instanceof NotChecked) this.refusals.push(result);
    return unlessRefused(result);
  }

  /** Returns whether the first is new. What an earlier release has given just so would only repeat its findings. */
  private record(results: readonly RenderResult[]): boolean {
    const fresh = results.filter(({ reads }) => this.recorded.size < this.recorded.add(reads).size);
    for (const result of fresh) {
      this.results.push(result);
      this.uses.push(...result.uses);
      this.listInputs.push(...result.listInputs);
      for (const { input } of result.listInputs) this.printedAsLists.add(keyOf(input));
      for (const key of result.reads) this.reads.add(key);
    }
    // A chart that calls `fail` may refuse just such a combination.
    if (fresh.length > 0 && !this.engine.validates) this.uses.push(...variantsIn(results));
    return fresh[0] === results[0];
  }
}

/** The keys of the inputs that are printed as lists or are named like them, with those of the maps above them. */
function printedKeys(results: readonly RenderResult[]): Set<string> {
  const paths = results.flatMap(({ uses, listInputs }) =>
    [...uses, ...listInputs].map(({ datum }) => datum.input ?? []),
  );
  return new Set(paths.flatMap((path) => path.map((_, index) => keyOf(path.slice(0, index + 1)))));
}

/** The keys of the scalars and lists that a document sets. */
const leavesOf = memoizeByIdentity((document: Value): readonly string[] => {
  const below = (value: Value, path: InputPath): string[] =>
    value.kind === "map" ? value.fields.flatMap((field) => below(field.value, [...path, field.name])) : [keyOf(path)];
  return below(document, []);
});
