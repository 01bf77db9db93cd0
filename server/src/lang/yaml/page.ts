import type { Patch } from "../../base/edit";
import { columnOf } from "../../base/lines";
import type { Source } from "../../base/source";
import type { Splice } from "../../base/span";
import { isBlockCollection, isCollection, type Collection, type Tree, type YamlNode } from "./tree";

/** How the author indents, for new text to match. */
export interface Layout {
  readonly json: boolean;
  /** From a key to the keys of its map. */
  readonly step: number;
  /** From a key to the dashes of its list. */
  readonly dash: number;
}

/** A parsed document together with its place in a file. */
export class Page {
  readonly text: string;
  private knownLayout?: Layout;
  private knownAliased?: ReadonlySet<YamlNode>;

  constructor(
    readonly source: Source,
    readonly tree: Tree,
  ) {
    this.text = source.text;
  }

  get layout(): Layout {
    if (!this.knownLayout) {
      const step = this.offsetOf("map", this.tree.root) ?? 2;
      const json = /^\s*[[{][\s[{]*"/.test(this.text);
      this.knownLayout = { json, step, dash: this.offsetOf("list", this.tree.root) ?? step };
    }
    return this.knownLayout;
  }

  /** The nodes that an alias stands for. */
  get aliased(): ReadonlySet<YamlNode> {
    return (this.knownAliased ??= new Set(this.tree.aliases.map((alias) => alias.target)));
  }

  column(offset: number): number {
    return columnOf(this.text, offset);
  }

  /** Whether an alias stands for this node, or for one that holds it. */
  isShared(node: YamlNode | undefined): boolean {
    return node !== undefined && (this.aliased.has(node) || this.isShared(node.holder?.parent));
  }

  /** Whether an alias stands for this node, or for one inside it. */
  holdsAliased(node: YamlNode): boolean {
    return this.aliased.has(node) || (isCollection(node) && node.members.some(({ value }) => this.holdsAliased(value)));
  }

  hasComment(start: number, end: number): boolean {
    return /(^|\s)#/.test(this.text.slice(start, end));
  }

  patch(splices: readonly Splice[] | undefined, risky: boolean): Patch | undefined {
    const changes = splices?.map(({ start, end, text }) => this.source.change(start, end, text));
    if (!splices || !changes?.every((change) => change !== undefined)) return undefined;
    return { changes, risky: risky || splices.some(({ start, end, moved }) => !moved && this.hasComment(start, end)) };
  }

  private offsetOf(kind: Collection["kind"], node: YamlNode): number | undefined {
    if (!isBlockCollection(node)) return undefined;
    for (const { key, start, value } of node.members) {
      const fits = key && isBlockCollection(value) && value.kind === kind;
      const found = fits ? this.column(value.start) - this.column(start) : this.offsetOf(kind, value);
      if (found !== undefined) return Math.max(found, kind === "map" ? 1 : 0);
    }
    return undefined;
  }
}
