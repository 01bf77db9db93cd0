// The syntax tree of one YAML or JSON document. Offsets count from the start of the document's own text, so that a
// parse stays valid while the text above it changes.
import type { Patch } from "../../base/edit";
import { columnOf } from "../../base/lines";
import type { Source } from "../../base/source";
import type { Splice } from "../../base/span";

export type YamlNode = ScalarNode | AliasNode | Collection;

interface NodeBase {
  /** After any anchor and tag. */
  readonly start: number;
  /** Before any comment or line break that follows. */
  end: number;
  readonly tag?: string;
  readonly anchored: boolean;
  /** The entry or field that this is the value of; absent for the root and for keys. */
  holder?: YamlEntry;
}

export interface ScalarNode extends NodeBase {
  readonly kind: "scalar";
  readonly style: "plain" | "single" | "double" | "literal" | "folded";
  readonly text: string;
}

export interface AliasNode extends NodeBase {
  readonly kind: "alias";
  readonly target: YamlNode;
}

export interface Collection extends NodeBase {
  readonly kind: "map" | "list";
  readonly flow: boolean;
  readonly entries: YamlEntry[];
}

/** A field of a map, or an entry of a list. */
export interface YamlEntry {
  readonly parent: Collection;
  readonly index: number;
  /** At the key, the dash, or in a flow list the value. */
  readonly start: number;
  readonly key?: YamlNode;
  /** Just after the colon or dash. Absent in a flow list, and for a key with no colon. */
  readonly indicatorEnd?: number;
  readonly value: YamlNode;
  readonly end: number;
}

export interface Tree {
  readonly root: YamlNode;
  readonly aliases: readonly AliasNode[];
}

export type Parse = Tree | ParseFailure;

export interface ParseFailure {
  readonly failure: "syntax" | "limit";
  readonly message: string;
  readonly offset: number;
}

export function isCollection(node: YamlNode): node is Collection {
  return node.kind === "map" || node.kind === "list";
}

export function isBlockCollection(node: YamlNode): node is Collection & { readonly flow: false } {
  return isCollection(node) && !node.flow;
}

/** The next offset that is neither white space nor in a comment. */
export function skipBlank(text: string, from: number): number {
  let offset = from;
  for (;;) {
    const char = text[offset];
    if (char === "#") offset = text.includes("\n", offset) ? text.indexOf("\n", offset) : text.length;
    else if (char === " " || char === "\t" || char === "\n" || char === "\r") offset++;
    else return offset;
  }
}

/** How the author indents, for new text to match. */
export interface Layout {
  readonly json: boolean;
  /** From a key to the keys of its map. */
  readonly step: number;
  /** From a key to the dashes of its list. */
  readonly dash: number;
}

/** A syntax tree with its source, and what the edits need to know of both. */
export class YamlDocument {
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

  /** The nodes that some alias refers to. */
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
    return this.aliased.has(node) || (isCollection(node) && node.entries.some(({ value }) => this.holdsAliased(value)));
  }

  /** The splices as changes of the file. It is `risky` also if one of them deletes a comment. */
  patch(splices: readonly Splice[] | undefined, risky: boolean): Patch | undefined {
    const changes = splices?.map(({ start, end, text }) => this.source.change(start, end, text));
    if (!splices || !changes?.every((change) => change !== undefined)) return undefined;
    const losesComment = ({ start, end, moved }: Splice): boolean =>
      !moved && /(^|\s)#/.test(this.text.slice(start, end));
    return { changes, risky: risky || splices.some(losesComment) };
  }

  /** How far the first nested block collection of this kind is indented from its key. */
  private offsetOf(kind: Collection["kind"], node: YamlNode): number | undefined {
    if (!isBlockCollection(node)) return undefined;
    for (const { key, start, value } of node.entries) {
      const fits = key && isBlockCollection(value) && value.kind === kind;
      const found = fits ? this.column(value.start) - this.column(start) : this.offsetOf(kind, value);
      if (found !== undefined) return Math.max(found, kind === "map" ? 1 : 0);
    }
    return undefined;
  }
}
