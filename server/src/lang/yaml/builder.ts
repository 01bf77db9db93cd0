import { isAlias, isMap, isPair, isScalar, type Pair, type ParsedNode, type YAMLMap, type YAMLSeq } from "yaml";
import { LIMITS, TOO_DEEP } from "../../base/limits";
import { skipBlank, type AliasNode, type Collection, type ParseFailure, type YamlEntry, type YamlNode } from "./tree";

const STYLES = {
  PLAIN: "plain",
  QUOTE_SINGLE: "single",
  QUOTE_DOUBLE: "double",
  BLOCK_LITERAL: "literal",
  BLOCK_FOLDED: "folded",
} as const;

const TOO_MANY = `a document has more than ${LIMITS.yamlNodes / 1e6} million nodes, with aliases expanded`;

/** Ends a parse with this result. */
export class ParseAbort extends Error {
  constructor(readonly result: ParseFailure) {
    super(result.message);
  }
}

export function abortAtLimit(isTooDeep: boolean, offset: number): ParseAbort {
  return new ParseAbort({ failure: "limit", message: isTooDeep ? TOO_DEEP : TOO_MANY, offset });
}

/** Builds our syntax tree from the `yaml` library's, and checks the limits as if every alias were written out. */
export class TreeBuilder {
  readonly aliases: AliasNode[] = [];
  /** What to add to the library's offsets while it is given only an excerpt of the document. */
  shift = 0;
  /** The number of nodes so far. */
  visited = 0;
  private readonly anchors = new Map<string, { node: YamlNode; size: number; height: number }>();
  private deepest = 0;

  constructor(readonly text: string) {}

  /** `indicatorEnd` is the offset that the node gets if it is empty. */
  node(parsed: ParsedNode | null, indicatorEnd: number, depth: number): YamlNode {
    const [visitedBefore, deepestBefore] = [this.visited, this.deepest];
    this.deepest = 0;
    this.count(1, depth, parsed ? parsed.range[0] + this.shift : indicatorEnd);
    const node = parsed ? this.build(parsed, indicatorEnd, depth) : blankAt(indicatorEnd);
    if (parsed?.anchor !== undefined) {
      this.anchors.set(parsed.anchor, { node, size: this.visited - visitedBefore, height: this.deepest - depth });
    }
    this.deepest = Math.max(this.deepest, deepestBefore);
    return node;
  }

  count(nodes: number, depth: number, offset: number): void {
    this.visited += nodes;
    this.deepest = Math.max(this.deepest, depth);
    if (depth > LIMITS.nesting || this.visited > LIMITS.yamlNodes) throw abortAtLimit(depth > LIMITS.nesting, offset);
  }

  private build(parsed: ParsedNode, indicatorEnd: number, depth: number): YamlNode {
    const [start, end] = [parsed.range[0] + this.shift, parsed.range[1] + this.shift];
    const [tag, anchored] = [parsed.tag, parsed.anchor !== undefined];
    if (isAlias(parsed)) {
      const anchor = this.anchors.get(parsed.source);
      if (!anchor) {
        const message = "This alias has no anchor above it in this document";
        throw new ParseAbort({ failure: "syntax", message, offset: start });
      }
      this.count(anchor.size, depth + anchor.height, start);
      const alias: AliasNode = { kind: "alias", start, end, tag, anchored, target: anchor.node };
      this.aliases.push(alias);
      return alias;
    }
    if (!isScalar(parsed)) {
      const kind = isMap(parsed) ? "map" : "list";
      return this.fill({ kind, start, end, flow: parsed.flow ?? false, tag, anchored, entries: [] }, parsed, depth);
    }
    if (start === end && !anchored && tag === undefined) return blankAt(indicatorEnd);
    const style = STYLES[parsed.type ?? "PLAIN"];
    const tightEnd = start + tightLength(this.text.slice(start, end));
    return { kind: "scalar", start, end: tightEnd, tag, anchored, style, text: parsed.source };
  }

  private fill(parent: Collection, parsed: YAMLMap.Parsed | YAMLSeq.Parsed, depth: number): Collection {
    let after = parent.flow ? parent.start + 1 : parent.start;
    for (const item of parsed.items) {
      after = addEntry(parent, isPair(item) ? this.field(item, depth) : this.entry(item, parent.flow, after, depth));
    }
    return parent;
  }

  private field(pair: Pair<ParsedNode, ParsedNode | null>, depth: number): Parts {
    // The parser puts an empty key at the start of its line, and edits go by a key's column.
    const key = this.node(pair.key, skipBlank(this.text, pair.key.range[0] + this.shift), depth + 1);
    const colon = skipBlank(this.text, key.end);
    const indicatorEnd = this.text[colon] === ":" ? colon + 1 : undefined;
    return { start: key.start, key, indicatorEnd, value: this.node(pair.value, indicatorEnd ?? key.end, depth + 1) };
  }

  private entry(item: ParsedNode, flow: boolean, after: number, depth: number): Parts {
    const next = skipBlank(this.text, after);
    if (!flow) return { start: next, indicatorEnd: next + 1, value: this.node(item, next + 1, depth + 1) };
    const start = this.text[next] === "," ? skipBlank(this.text, next + 1) : next;
    return { start, value: this.node(item, start, depth + 1) };
  }
}

export function blankAt(offset: number): YamlNode {
  return { kind: "scalar", start: offset, end: offset, tag: undefined, anchored: false, style: "plain", text: "" };
}

/** The length of a scalar's text without the white space that the library counts to its end. */
function tightLength(scalar: string): number {
  // With "+", the empty lines at the end of a block are part of its text.
  if (/^[|>]\d?\+/.test(scalar)) return scalar.replace(/\r?\n$/, "").length;
  // trimEnd would also take a no-break space, which is content.
  let length = scalar.length;
  while (length > 0 && " \t\r\n".includes(scalar.charAt(length - 1))) length--;
  return length;
}

type Parts = Pick<YamlEntry, "start" | "key" | "indicatorEnd" | "value">;

/** Returns the offset at which the entry ends. */
export function addEntry(parent: Collection, { start, key, indicatorEnd, value }: Parts): number {
  const end = Math.max(value.end, indicatorEnd ?? 0);
  value.holder = { parent, index: parent.entries.length, start, key, indicatorEnd, value, end };
  parent.entries.push(value.holder);
  if (!parent.flow) parent.end = end;
  return end;
}
