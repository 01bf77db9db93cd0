// Reads ordinary HCL by recursive descent, several times as fast as the grammar. It takes masked text and gives the
// grammar's nodes, as far as parse.ts looks at them. It gives up at anything unusual, and only the grammar finds errors.
import { LIMITS } from "../../../base/limits";
import type { RawNode } from "./grammar";

/** The items from some offset on. */
export interface FastItems {
  readonly items: RawNode[];
  /** The start of the top-level item at which it gave up. */
  readonly stuckAt?: number;
}

const TOKEN =
  /(?:[ \t\r\n]|\/\* *\*\/)*([A-Za-z_][\w-]*|\d+(?:\.\d+)?(?![\w.])|\.\.\.|\[\*\]|\.\*|[$%]\{|[=!<>]=|=>|&&|\|\||[^]|$)/y;
const NAME = /^[A-Za-z_]/;
const LITERALS = new Map([
  ["true", "bool_lit"],
  ["false", "bool_lit"],
  ["null", "null_lit"],
]);

/** From the loosest to the tightest. */
const OPERATORS = [["||"], ["&&"], ["==", "!="], ["<", "<=", ">", ">="], ["+", "-"], ["*", "/", "%"]];
const PRECEDENCE = new Map(OPERATORS.flatMap((level, index) => level.map((operator) => [operator, index] as const)));

/** What may come near the limit on nesting is left to the grammar, by whose tree that is counted. */
const DEEPEST = LIMITS.nesting / 2;

const UNUSUAL = new Error("unusual");
const NONE: RawNode[] = [];

export function readFast(masked: string, from = 0): FastItems {
  const [reader, items]: [Reader, RawNode[]] = [new Reader(masked, from), []];
  while (reader.token !== "") {
    const { start } = reader;
    try {
      items.push(reader.item());
    } catch (error) {
      if (error !== UNUSUAL) throw error;
      return { items, stuckAt: start };
    }
  }
  return { items };
}

class Reader {
  /** The next token; empty at the end. */
  token = "";
  start = 0;
  /** The end of the token before it. */
  private end = 0;
  /** The open levels, and the operators so far in this attribute. */
  private depth = 0;

  constructor(
    private readonly text: string,
    from: number,
  ) {
    this.start = from;
    this.take();
  }

  item(): RawNode {
    const { start, depth } = this;
    const children = [this.name()];
    const isAttribute = this.is("=");
    if (isAttribute) children.push(this.take(), this.expression());
    else {
      while (!this.is("{")) children.push(this.is('"') ? this.label() : this.name());
      children.push(this.take("block_start"));
      this.descend();
      const [first, items]: [number, RawNode[]] = [this.start, []];
      while (!this.is("}")) items.push(this.item());
      children.push(this.node("body", first, items), this.take());
    }
    this.depth = depth;
    return this.node(isAttribute ? "attribute" : "block", start, children);
  }

  private label(): RawNode {
    const label = this.string();
    return label.children.length === 0 ? label : giveUp();
  }

  private expression(): RawNode {
    const { start } = this;
    this.descend();
    let result = this.node("expression", start, this.operation(0));
    if (this.is("?")) {
      const parts = [result, this.take(), this.expression(), this.expect(":"), this.expression()];
      result = this.node("expression", start, [this.node("conditional", start, parts)]);
      this.descend();
    }
    this.depth--;
    return result;
  }

  /** A term, laid out flat, or an operation that binds at least this tightly. */
  private operation(loosest: number): RawNode[] {
    const { start } = this;
    let left = this.term();
    for (let level = PRECEDENCE.get(this.token) ?? -1; level >= loosest; level = PRECEDENCE.get(this.token) ?? -1) {
      this.descend();
      left = [this.node("binary_operation", start, [...left, this.take(), ...this.operation(level + 1)])];
    }
    return left;
  }

  private term(): RawNode[] {
    const { start } = this;
    if (this.is("!") || this.is("-")) {
      this.descend();
      return [this.node("unary_operation", start, [this.take(), ...this.term()])];
    }
    const nodes = this.is("(") ? [this.take(), this.expression(), this.expect(")")] : [this.primary()];
    for (let suffix = this.suffix(); suffix; suffix = this.suffix()) nodes.push(suffix);
    return nodes;
  }

  private suffix(): RawNode | undefined {
    const { start, token } = this;
    if (token === ".") return this.node("get_attr", start, [this.take(), this.name()]);
    if (token === "[*]" || token === ".*") return this.node("splat", start, [this.node("splat", start, [this.take()])]);
    if (token !== "[") return undefined;
    return this.node("index", start, [
      this.node("new_index", start, [this.take(), this.expression(), this.expect("]")]),
    ]);
  }

  private primary(): RawNode {
    const { start, token } = this;
    if (token === '"') return this.string();
    if (token === "[" || token === "{") {
      const open = this.take();
      if (this.is("for")) return this.loop(open);
      return token === "[" ? this.node("tuple", start, [...this.list("]"), this.expect("]")]) : this.object(open);
    }
    if (/^\d/.test(token)) return this.take("numeric_lit");
    const name = this.name(LITERALS.get(token) ?? "variable_expr");
    if (!this.is("(")) return name;
    const [open, args] = [this.take(), this.list(")")];
    if (this.is("...") && this.text[this.end - 1] !== "," && args.length > 0) args.push(this.take("ellipsis"));
    return this.node("function_call", start, [name, open, this.node("arguments", open.end, args), this.expect(")")]);
  }

  private list(close: string): RawNode[] {
    const items: RawNode[] = [];
    while (!this.is(close)) {
      items.push(this.expression());
      if (!this.is(",")) break;
      this.take();
    }
    return items;
  }

  private object(open: RawNode): RawNode {
    const children = [open];
    while (!this.is("}")) {
      const { start } = this;
      const parts = [this.expression(), this.is(":") ? this.take() : this.expect("="), this.expression()];
      children.push(this.node("object_elem", start, parts));
      if (this.is(",")) children.push(this.take());
    }
    this.take();
    return this.node("object", open.start, children);
  }

  private loop(open: RawNode): RawNode {
    const intro = [this.take(), this.name()];
    if (this.is(",")) intro.push(this.take(), this.name());
    intro.push(this.expect("in"), this.expression(), this.expect(":"));
    const children = [open, this.node("for_intro", open.end, intro), this.expression()];
    const isObject = open.type === "{";
    if (isObject) children.push(this.expect("=>"), this.expression());
    if (isObject && this.is("...")) children.push(this.take("ellipsis"));
    if (this.is("if")) children.push(this.node("for_cond", this.start, [this.take(), this.expression()]));
    this.expect(isObject ? "}" : "]");
    return this.node(isObject ? "for_object_expr" : "for_tuple_expr", open.start, children);
  }

  /** Its text is masked, so only its interpolations are left. */
  private string(): RawNode {
    const [{ start }, tags]: [RawNode, RawNode[]] = [this.take(), []];
    while (this.is("${")) {
      const open = this.take();
      const parts = [open, ...this.stripMarker(), this.expression(), ...this.stripMarker(), this.expect("}")];
      tags.push(this.node("template_interpolation", open.start, parts));
    }
    this.expect('"');
    return this.node("string_lit", start, tags);
  }

  private stripMarker(): RawNode[] {
    return this.is("~") ? [this.take("strip_marker")] : NONE;
  }

  private name(type = "identifier"): RawNode {
    return NAME.test(this.token) ? this.take(type) : giveUp();
  }

  private is(token: string): boolean {
    return this.token === token;
  }

  private expect(token: string): RawNode {
    return this.is(token) ? this.take() : giveUp();
  }

  private take(type = this.token): RawNode {
    const { start } = this;
    TOKEN.lastIndex = this.end = start + this.token.length;
    this.token = TOKEN.exec(this.text)?.[1] ?? "";
    this.start = TOKEN.lastIndex - this.token.length;
    return { type, start, end: this.end, children: NONE };
  }

  /** It ends with the last token that was taken. */
  private node(type: string, start: number, children: RawNode[]): RawNode {
    return { type, start, end: this.end, children };
  }

  private descend(): void {
    if (++this.depth > DEEPEST) giveUp();
  }
}

function giveUp(): never {
  throw UNUSUAL;
}
