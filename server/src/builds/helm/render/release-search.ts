// Renders more and more of one release, until each list among its own values is accounted for.
import { isInside } from "../../../base/paths";
import { isNull, type Value } from "../../../base/value";
import { keyOf } from "../../../lang/helm/values/input-path";
import { isJudgedAlone, manifestsOf } from "../chart/chart";
import { isVendoredChart } from "../chart/files";
import { Release } from "../release";
import type { ChartInstance } from "../values/instances";
import { listFieldsOf, type ValuesField } from "../values/list-fields";
import { explore, exploreAgain } from "./explore";
import { ExploredDefaults } from "./explored";
import type { InputUse, RenderResult } from "./lists";
import { TemplateRenderer } from "./renderer";

/** How a template is searched for lists: near them and in several branches, or once from top to bottom. */
export type TemplateSearch = ((renderer: TemplateRenderer) => RenderResult[]) | "thorough";

/** Gives all results for one template. */
type Render = (instance: ChartInstance, file: string, search: TemplateSearch) => readonly RenderResult[];

export class ReleaseSearch {
  private readonly reads = new Set<string>();
  /** The keys of the inputs that are printed, and of those that come out as lists, each with the maps above them. */
  private readonly printed = new Set<string>();
  private readonly listed = new Set<string>();
  /** The starts of the keys that go to a dependency which is not on disk. Those are judged by their shape. */
  private readonly handedOn: readonly string[];

  /** `documents` are the values that are the release's own. */
  constructor(
    private readonly release: Release,
    private readonly documents: readonly Value[],
    private readonly renderTemplate: Render,
  ) {
    this.handedOn = release.instances.flatMap(({ chart, prefix }) =>
      chart.dependencies.flatMap((each) => (each.chart ? [] : keyOf([...prefix, each.key, ""]))),
    );
  }

  searchAll(search: TemplateSearch): void {
    const { instances } = this.release;
    const own = instances.filter((instance) => !this.isJudgedElsewhere(instance));
    this.renderAll(own, search);
    // A dependency that is judged by itself has nothing new to show, unless it is given a list.
    if (!this.isAllRead())
      this.renderAll(
        instances.filter((instance) => !own.includes(instance)),
        search,
      );
    // A list that no template names may be inside something that one copies whole.
    if (!this.isAllRead()) this.renderAll(instances, "thorough");
  }

  /** Most values files are about few templates, and bring no branch to light that the defaults' search has missed. */
  searchChanged(defaults: ExploredDefaults): void {
    const readers = defaults.readersOf(this.documents).flatMap((template) => {
      const instance = this.release.instances.find(({ values }) => values.key === template.prefix);
      return instance ? { ...template, instance } : [];
    });
    for (const { instance, file, sections } of readers)
      this.render(instance, file, (renderer) => exploreAgain(renderer, sections[renderer.section ?? 0] ?? []));
    if (this.isAllIn(this.listed, defaults)) return;
    for (const { instance, file } of readers) this.render(instance, file, explore);
    if (!this.isAllIn(this.printed, defaults)) this.searchAll(explore);
  }

  private renderAll(instances: readonly ChartInstance[], search: TemplateSearch): void {
    for (const instance of instances)
      for (const file of manifestsOf(instance.chart)) this.render(instance, file, search);
  }

  private render(instance: ChartInstance, file: string, search: TemplateSearch): void {
    for (const { reads, uses, listInputs } of this.renderTemplate(instance, file, search)) {
      for (const key of reads) this.reads.add(key);
      for (const use of [...uses, ...listInputs]) addWithParents(use, this.printed);
      for (const list of listInputs) addWithParents(list, this.listed);
    }
  }

  private isAllRead(): boolean {
    const isRead = (key: string): boolean => this.reads.has(key) || this.isHandedOn(key);
    return this.documents.map(listFieldsOf).every(({ named, isInText }) => !isInText && named.every(isRead));
  }

  /** Whether each of its lists is among these. An empty one need only be read. */
  private isAllIn(keys: ReadonlySet<string>, defaults: ExploredDefaults): boolean {
    const isIn = ({ path, field: { value } }: ValuesField): boolean => {
      const isEmpty = isNull(value) || (value.kind === "list" && value.items.length === 0);
      return (
        (isEmpty ? this.reads : keys).has(keyOf(path)) || this.isHandedOn(keyOf(path)) || !defaults.mayBeList(path)
      );
    };
    return this.documents.map(listFieldsOf).every(({ fields, isInText }) => !isInText && fields.every(isIn));
  }

  private isHandedOn(key: string): boolean {
    return this.handedOn.some((start) => key.startsWith(start));
  }

  private isJudgedElsewhere({ chart, prefix }: ChartInstance): boolean {
    const { chart: top, project } = this.release;
    if (prefix.length === 0 || !isJudgedAlone(chart, project)) return false;
    return !isInside(top.folder, chart.folder) || isVendoredChart(chart.folder, project);
  }
}

function addWithParents({ datum: { input = [] } }: InputUse, keys: Set<string>): void {
  for (let length = input.length; length > 0; length--) keys.add(keyOf(input.slice(0, length)));
}
