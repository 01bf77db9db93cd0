import { groupBy } from "../../../base/collections";
import { attempt, NotChecked, unlessRefused } from "../../../base/limits";
import { memoizeByIdentity } from "../../../base/memoize";
import { isInside } from "../../../base/paths";
import type { Span } from "../../../base/span";
import type { Value } from "../../../base/value";
import type { BranchFlip } from "../../../lang/helm/evaluate/conditions";
import { lineAt } from "../../../lang/helm/output/lines";
import type { TemplateNode } from "../../../lang/helm/syntax/ast";
import { keyOf, type InputPath } from "../../../lang/helm/values/input-path";
import type { Layer } from "../../../lang/helm/values/merged";
import { guessKey } from "../../../lang/helm/values/values";
import type { Project } from "../../project";
import { manifestsOf, type Chart } from "../chart/chart";
import { fileMentionsList, isVendoredChart, printsOnlyCrds } from "../chart/files";
import { variantsIn } from "../probes/branches";
import { Forms } from "../probes/probe";
import { defaultRelease, Release, type ReleaseSpec } from "../release";
import { layersAt, type ChartInstance } from "../values/instances";
import { listFieldsOf } from "../values/list-fields";
import type { GivenValues } from "../values/stack";
import { engineOf, type ChartEngine } from "./engine";
import { distinctUses, renderLists, type Landing, type RenderResult, type InputUse } from "./lists";
import { exchangeRenderers, TemplateRenderer, type Renderers } from "./renderer";

const MOST_NEIGHBOURS = 6;

/** What the templates of one chart print, over several sets of values. */
export class ChartAnalysis {
  /** The first has the defaults alone. */
  readonly releases: Release[] = [];
  readonly results: RenderResult[] = [];
  /** Those of `outcomes` that Helm prints too: nothing is guessed, and their chart is switched on. */
  readonly inForce: { readonly release: Release; readonly result: RenderResult }[] = [];
  readonly uses: InputUse[] = [];
  readonly landings: Landing[] = [];
  /** The keys of the inputs that any rendering looked at. */
  readonly reads = new Set<string>();
  readonly forms = new Forms();
  readonly engine: ChartEngine;
  /** For each template of each instance, with the defaults. */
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
      const release = attempt(() => new Release(spec, chart, project, this.engine));
      this.refusals.push(...(release instanceof NotChecked ? [release] : release.stack.skipped));
      if (!(release instanceof NotChecked) && this.canMatter(release)) this.add(release);
      // Nothing can be said of a chart whose defaults cannot be read.
      if (this.releases.length === 0) break;
    }
  }

  get skipped(): NotChecked[] {
    return [...this.refusals, ...[...this.renderers.values()].flatMap(({ refusal }) => refusal ?? [])];
  }

  get defaults(): readonly ChartInstance[] {
    return this.releases[0]?.instances ?? [];
  }

  private add(release: Release): void {
    const { instances, given } = release;
    const news = this.releases.length === 0 ? (instances[0]?.layers ?? []) : given;
    this.releases.push(release);
    const reads = new Set<string>();
    const enabled = new Set(release.enabled());
    // What goes to a dependency that is not on disk is judged by its shape.
    const absent = instances.flatMap(({ chart, prefix }) =>
      chart.dependencies.flatMap((each) => (each.chart ? [] : keyOf([...prefix, each.key, ""]))),
    );
    const isRead = (key: string): boolean => reads.has(key) || absent.some((start) => key.startsWith(start));
    const isAllRead = (): boolean => !news.some(({ written }) => hasUnreadList(written, isRead));
    const hasLists = !isAllRead();
    const each = (some: readonly ChartInstance[], thorough: boolean): void => {
      for (const instance of some) {
        for (const file of manifestsOf(instance.chart)) {
          const key = keyOf([file, ...instance.prefix]);
          const earlier = this.readsOf.get(key);
          // Most overrides are about other templates.
          if (earlier && !hasLists && !setsAny(given, earlier)) continue;
          const sections = this.outcomesOf(release, instance, file, thorough);
          const own = readsIn(sections.flat());
          if (!earlier) this.readsOf.set(key, own);
          for (const results of sections) {
            for (const result of results) this.record(result);
            if (results[0] && enabled.has(instance)) this.inForce.push({ release, result: results[0] });
            // A chart that calls `fail` may refuse just such a combination.
            if (!this.engine.validates) this.uses.push(...variantsIn(results));
          }
          for (const read of own) {
            reads.add(read);
            this.reads.add(read);
          }
        }
      }
    };
    const isElsewhere = ({ chart, isJudgedAlone }: ChartInstance): boolean =>
      isJudgedAlone && (!isInside(this.chart.folder, chart.folder) || isVendoredChart(chart.folder, this.project));

    const own = instances.filter((instance) => !isElsewhere(instance));
    each(own, false);
    // A dependency that is judged by itself has nothing new to show, unless it is given a list.
    if (!isAllRead()) each(instances.filter(isElsewhere), false);
    // A list that no template names may be inside something that one copies whole.
    if (!isAllRead()) each(instances, true);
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
    const distance = ({ actions }: InputUse): number =>
      Math.min(
        Number.MAX_SAFE_INTEGER,
        ...actions.map(({ span }) => (span.file === file ? Math.abs(span.start - start) : Infinity)),
      );
    return distinctUses(this.uses.filter((use) => use.renderer === renderer))
      .sort((a, b) => distance(a) - distance(b))
      .slice(0, MOST_NEIGHBOURS);
  }

  /** Undefined for a template that cannot be read. */
  rendererOf(instance: ChartInstance, file: string): TemplateRenderer | undefined {
    const release = this.releases.find(({ instances }) => instances.includes(instance));
    const renderer = release && this.newRenderer(release, instance, file);
    return renderer && this.enlisted(renderer);
  }

  private newRenderer(release: Release, instance: ChartInstance, file: string): TemplateRenderer | undefined {
    const renderer = attempt(() => release.rendererOf(instance, file));
    if (renderer instanceof NotChecked) this.refusals.push(renderer);
    return unlessRefused(renderer);
  }

  /** Most edits, and most overrides, leave alone all that a template reads, so it starts from an earlier stage. */
  private enlisted(renderer: TemplateRenderer): TemplateRenderer {
    const { instance, file, section } = renderer;
    const release = this.releases.findLastIndex(({ instances }) => instances.includes(instance));
    let own = keyOf([String(section), file, ...instance.prefix]);
    // A template may be staged once more, to be rendered in full.
    while (this.renderers.has(`${release} ${own}`)) own += "\0again";
    renderer.inherit([this.earlier?.get(`${release} ${own}`), this.renderers.get(`0 ${own}`)]);
    this.renderers.set(`${release} ${own}`, renderer);
    return renderer;
  }

  /** For each section of a template. */
  private outcomesOf(release: Release, instance: ChartInstance, file: string, thorough: boolean): RenderResult[][] {
    const whole = thorough || this.engine.mayHaveLists(file) ? this.newRenderer(release, instance, file) : undefined;
    if (!whole || printsOnlyCrds(file, this.project) || !(thorough || whole.hasLists)) return [];
    return whole.sections().map((section) => {
      const renderer = this.enlisted(section);
      const results = attempt(() => (thorough ? [renderLists({ renderer, guesses: [] }, true)] : explore(renderer)));
      if (results instanceof NotChecked) this.refusals.push(results);
      return results instanceof NotChecked ? [] : results;
    });
  }

  private record(result: RenderResult): void {
    this.results.push(result);
    this.uses.push(...result.uses);
    this.landings.push(...result.landings);
  }
}

function readsIn(results: readonly RenderResult[]): Set<string> {
  const keys = new Set<string>();
  for (const { reads } of results) for (const key of reads) keys.add(key);
  return keys;
}

function setsAny(given: readonly GivenValues[], reads: ReadonlySet<string>): boolean {
  return given.some(({ written }) => leavesOf(written).some((key) => reads.has(key)));
}

/** The keys of all that a document sets, but for its maps. */
const leavesOf = memoizeByIdentity((document: Value): readonly string[] => {
  const below = (value: Value, path: InputPath): string[] =>
    value.kind === "map" ? value.fields.flatMap((field) => below(field.value, [...path, field.name])) : [keyOf(path)];
  return below(document, []);
});

function hasUnreadList(document: Value, isRead: (key: string) => boolean): boolean {
  const { named, isInText } = listFieldsOf(document);
  return isInText || !named.every(isRead);
}

/**
 * Renders a template as it is, and then once more for each test near a list, with the input changed so that the test
 * comes out the other way. Every rendering is one that some user's values would give, so exclusive branches never
 * meet. Each test is turned once, so the work grows with the template and not with its combinations.
 *
 * Throws `NotChecked` if the template as it is passes a limit.
 */
export function explore(renderer: TemplateRenderer): RenderResult[] {
  const flipped = new Map<TemplateNode, Set<string>>();
  const isNew = ({ node, guess }: BranchFlip, hasObject: boolean): boolean => {
    const tried = flipped.get(node) ?? new Set<string>();
    flipped.set(node, tried);
    return tried.size < tried.add(`${String(hasObject)}${guessKey(guess)}`).size;
  };
  const rendered = new Set<string>();
  const results = [renderLists({ renderer, guesses: [] })];

  for (const result of results) {
    // A list printed while its object is switched off shows nothing, so its tests are turned again with the object.
    const hasObject = result.manifests.some(({ lines }) => lineAt(lines, ["kind"]));
    for (const flips of sameTests(result.flips.filter((turn) => isNew(turn, hasObject)))) {
      const next = [...result.guesses, ...flips.map(({ guess }) => guess)];
      const world = next.map(guessKey).sort().join();
      if (rendered.has(world) || renderer.refusal) continue;
      rendered.add(world);
      // No user is to blame for a guess that sends a helper into endless recursion.
      const result = attempt(() => renderLists({ renderer, guesses: next }));
      if (!(result instanceof NotChecked)) results.push(result);
    }
  }
  return results;
}

/** A test that a loop makes of each of its components is turned for all of them in one rendering. */
function sameTests(flips: readonly BranchFlip[]): BranchFlip[][] {
  const kindOf = ({ ordinal, guess }: BranchFlip): string =>
    JSON.stringify([ordinal, "input" in guess ? { ...guess, input: guess.input.at(-1) } : guess]);
  return [...groupBy(flips, ({ node }) => node).values()].flatMap((own) => [...groupBy(own, kindOf).values()]);
}
