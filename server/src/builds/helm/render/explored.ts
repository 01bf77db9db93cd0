// What the search of a chart with its defaults has shown. It tells which templates other values can change.
import { getOrSet } from "../../../base/collections";
import { memoizeByIdentity, once } from "../../../base/memoize";
import type { Value } from "../../../base/value";
import { keyOf, type InputPath } from "../../../lang/helm/values/input-path";
import { isNamedLikeList } from "../values/list-fields";
import { explore } from "./explore";
import type { RenderResult } from "./lists";
import { TemplateRenderer } from "./renderer";

/** A template of one instance. */
interface ExploredTemplate {
  /** The key of the instance's prefix. */
  readonly prefix: string;
  readonly file: string;
  readonly order: number;
  /** The results of each section. */
  readonly sections: (readonly RenderResult[])[];
}

export class ExploredDefaults {
  private readonly templates = new Map<string, ExploredTemplate>();
  private readonly printedAsLists = new Set<string>();
  /** By the key of each input that they read. Most charts have no other values, so it is made on request. */
  private readonly readers = once(() => {
    const readers = new Map<string, Set<ExploredTemplate>>();
    for (const template of this.templates.values())
      for (const { reads } of template.sections.flat())
        for (const key of reads) getOrSet(readers, key, () => new Set()).add(template);
    return readers;
  });

  readonly explore = (renderer: TemplateRenderer): RenderResult[] => {
    const { instance, file, section = 0 } = renderer;
    const [prefix, order, results] = [instance.values.key, this.templates.size, explore(renderer)];
    getOrSet(this.templates, keyOf([file, prefix]), () => ({ prefix, file, order, sections: [] })).sections[section] =
      results;
    for (const { listInputs } of results) for (const { input } of listInputs) this.printedAsLists.add(keyOf(input));
    return results;
  };

  /** Those that read anything which these documents set. */
  readersOf(documents: readonly Value[]): ExploredTemplate[] {
    const readers = documents.flatMap(leavesOf).flatMap((key) => [...(this.readers().get(key) ?? [])]);
    return [...new Set(readers)].sort((a, b) => a.order - b.order);
  }

  /** Whether an input is named like a list, or is printed as one. */
  mayBeList(path: InputPath): boolean {
    return path.some(isNamedLikeList) || this.printedAsLists.has(keyOf(path));
  }
}

/** The keys of the scalars and lists that a document sets. */
export const leavesOf = memoizeByIdentity((document: Value): readonly string[] => {
  const below = (value: Value, path: InputPath): string[] =>
    value.kind === "map" ? value.fields.flatMap((field) => below(field.value, [...path, field.name])) : [keyOf(path)];
  return below(document, []);
});
