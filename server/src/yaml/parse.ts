import { isAlias, isMap, isPair, isScalar, type Pair, type ParsedNode, type YAMLMap, type YAMLSeq } from "yaml";
import { LIMITS } from "../values/limits";
import { parseLeniently } from "./lenient";
import {
  type AliasNode,
  type Collection,
  type Member,
  type Node,
  type ParseFailure,
  type ScalarNode,
  skipBlank,
  type Tree,
} from "./tree";

const STYLES = {
  PLAIN: "plain",
  QUOTE_SINGLE: "single",
  QUOTE_DOUBLE: "double",
  BLOCK_LITERAL: "literal",
  BLOCK_FOLDED: "folded",
} as const;

const TOO_DEEP = `it is nested more than ${LIMITS.nesting} deep`;

type ParsedPair = Pair<ParsedNode, ParsedNode | null>;

class Refusal extends Error {
  constructor(readonly result: ParseFailure) {
    super(result.message);
  }
}

/** Parses one document. */
export function parseTree(written: string): Tree | ParseFailure {
  try {
    const { document, text, error } = parseLeniently(written);
    if (error?.code === "RESOURCE_EXHAUSTION") return { failure: "limit", message: TOO_DEEP, offset: error.pos[0] };
    if (error) return { failure: "syntax", message: error.message, offset: error.pos[0] };
    const builder = new TreeBuilder(text);
    return { root: builder.node(document.contents, 0, 1), aliases: builder.aliases };
  } catch (error) {
    if (error instanceof Refusal) return error.result;
    if (error instanceof RangeError) return { failure: "limit", message: TOO_DEEP, offset: 0 };
    throw error;
  }
}

/** Makes our tree from the parser's, and holds it to the limits as if every alias were written out. */
class TreeBuilder {
  readonly aliases: AliasNode[] = [];
  private readonly anchors = new Map<string, { node: Node; size: number; height: number }>();
  private visited = 0;
  private deepest = 0;

  constructor(private readonly text: string) {}

  /** `lead` is where the node would be if nothing is written. */
  node(parsed: ParsedNode | null, lead: number, depth: number): Node {
    const [visitedBefore, deepestBefore] = [this.visited, this.deepest];
    this.deepest = 0;
    this.count(1, depth, parsed?.range[0] ?? lead);
    const node = this.build(parsed, lead, depth);
    if (parsed?.anchor !== undefined) {
      this.anchors.set(parsed.anchor, { node, size: this.visited - visitedBefore, height: this.deepest - depth });
    }
    this.deepest = Math.max(this.deepest, deepestBefore);
    return node;
  }

  private build(parsed: ParsedNode | null, lead: number, depth: number): Node {
    const blank: ScalarNode = { kind: "scalar", style: "plain", text: "", start: lead, end: lead, anchored: false };
    if (!parsed) return blank;
    const [start, end] = parsed.range;
    const written = { start, end, tag: parsed.tag, anchored: parsed.anchor !== undefined };
    if (isAlias(parsed)) {
      const anchor = this.anchors.get(parsed.source);
      if (!anchor) {
        const message = `The alias *${parsed.source} has no anchor above it in this document`;
        throw new Refusal({ failure: "syntax", message, offset: start });
      }
      this.count(anchor.size, depth + anchor.height, start);
      const alias: AliasNode = { kind: "alias", ...written, target: anchor.node };
      this.aliases.push(alias);
      return alias;
    }
    if (!isScalar(parsed)) return this.collection(parsed, depth);
    if (start === end && !written.anchored && written.tag === undefined) return blank;
    const style = STYLES[parsed.type ?? "PLAIN"];
    const whole = this.text.slice(start, end);
    // With "+", the empty lines at the end of a block are part of its text.
    const tightEnd = start + (/^[|>]\d?\+/.test(whole) ? whole.replace(/\r?\n$/, "") : whole.trimEnd()).length;
    return { kind: "scalar", ...written, end: tightEnd, style, text: parsed.source };
  }

  private collection(parsed: YAMLMap.Parsed | YAMLSeq.Parsed, depth: number): Collection {
    const [start, end] = parsed.range;
    const flow = parsed.flow ?? false;
    const anchored = parsed.anchor !== undefined;
    const kind = isMap(parsed) ? "map" : "list";
    const parent: Collection = { kind, start, end, flow, tag: parsed.tag, anchored, members: [] };
    let after = flow ? start + 1 : start;
    for (const item of parsed.items) {
      const parts = isPair(item) ? this.field(item, depth) : this.entry(item, flow, after, depth);
      after = Math.max(parts.value.end, parts.lead ?? 0);
      const member: Member = { parent, index: parent.members.length, ...parts, end: after };
      member.value.holder = member;
      parent.members.push(member);
    }
    if (!flow) parent.end = after;
    return parent;
  }

  private field(pair: ParsedPair, depth: number): Pick<Member, "start" | "key" | "lead" | "value"> {
    const key = this.node(pair.key, pair.key.range[0], depth + 1);
    const colon = skipBlank(this.text, key.end);
    const lead = this.text[colon] === ":" ? colon + 1 : undefined;
    return { start: key.start, key, lead, value: this.node(pair.value, lead ?? key.end, depth + 1) };
  }

  private entry(
    item: ParsedNode,
    flow: boolean,
    after: number,
    depth: number,
  ): Pick<Member, "start" | "lead" | "value"> {
    const next = skipBlank(this.text, after);
    if (!flow) return { start: next, lead: next + 1, value: this.node(item, next + 1, depth + 1) };
    const start = this.text[next] === "," ? skipBlank(this.text, next + 1) : next;
    return { start, value: this.node(item, start, depth + 1) };
  }

  private count(nodes: number, depth: number, offset: number): void {
    this.visited += nodes;
    this.deepest = Math.max(this.deepest, depth);
    if (depth > LIMITS.nesting) throw new Refusal({ failure: "limit", message: TOO_DEEP, offset });
    if (this.visited > LIMITS.yamlNodes) {
      const message = `a document has more than ${LIMITS.yamlNodes.toLocaleString("en")} nodes, with aliases expanded`;
      throw new Refusal({ failure: "limit", message, offset });
    }
  }
}
