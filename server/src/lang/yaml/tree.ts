// One YAML or JSON document as it is written. Offsets count from the start of the document's own text, so that a
// parse stays good while the text above it changes.

export type YamlNode = ScalarNode | AliasNode | Collection;

interface Written {
  /** After any anchor and tag. */
  readonly start: number;
  /** Before any comment or line break that follows. */
  end: number;
  readonly tag?: string;
  readonly anchored: boolean;
  /** The entry or field that this is the value of; absent for the root and for keys. */
  holder?: YamlEntry;
}

export interface ScalarNode extends Written {
  readonly kind: "scalar";
  readonly style: "plain" | "single" | "double" | "literal" | "folded";
  readonly text: string;
}

export interface AliasNode extends Written {
  readonly kind: "alias";
  readonly target: YamlNode;
}

export interface Collection extends Written {
  readonly kind: "map" | "list";
  readonly flow: boolean;
  readonly members: YamlEntry[];
}

/** A field of a map, or an entry of a list. */
export interface YamlEntry {
  readonly parent: Collection;
  readonly index: number;
  /** At the key, the dash, or in a flow list the value. */
  readonly start: number;
  readonly key?: YamlNode;
  /** Just after the colon or dash. Absent in a flow list, and for a key with no colon. */
  readonly lead?: number;
  readonly value: YamlNode;
  readonly end: number;
}

export interface Tree {
  readonly root: YamlNode;
  readonly aliases: readonly AliasNode[];
}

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

export function blankAt(offset: number): ScalarNode {
  return { kind: "scalar", start: offset, end: offset, tag: undefined, anchored: false, style: "plain", text: "" };
}

/** A key or dash with nothing after it. */
export function isBlank(node: YamlNode): boolean {
  return node.kind === "scalar" && node.style === "plain" && node.text === "";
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
