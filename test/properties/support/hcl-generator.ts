// Valid HCL in every layout that the syntax allows. It means nothing: only its tree is known.
import type { Dice } from "./runs";
import { several, tree, type Sample } from "./sample";

const NAMES = "a b var x1 _x a-b a- é 名 e3 E1 in if else endif endfor truex nullable format x0".split(" ");
/** These are names too, where no expression may start. */
const KEYWORDS = ["for", "true", "false", "null"];
const NUMBERS = "0 1 42 007 1.5 1e3 2E+2 1.5e-3 10e0 0.0".split(" ");
const COMMENTS = [" # c", '# é😀 " ${ <<E', " // c }", "//", "#"];
const BLOCK_COMMENTS = ["/* c */", "/**/", '/* " # */', "/***/"];
/** The loosest first. */
const OPERATORS = [["||"], ["&&"], ["==", "!="], ["<", "<=", ">", ">="], ["+", "-"], ["*", "/", "%"]];
const [CONDITIONAL, UNARY, TERM] = [-1, OPERATORS.length, OPERATORS.length + 1];

const TEXTS = [
  "a",
  " ",
  "  b ",
  "é😀",
  "#",
  "//",
  "/*",
  "}",
  "{",
  "~",
  "$ ",
  "% ",
  "$$ ",
  "'",
  "<<E",
  "1e3",
  "(a) = 1",
  "\t",
];
const TAG_ESCAPES = [
  ["$${", "${"],
  ["%%{", "%{"],
];
const ESCAPES = [
  ["\\n", "\n"],
  ['\\"', '"'],
  ["\\\\", "\\"],
  ["\\t", "\t"],
  ["\\u00e9", "é"],
  ["\\U0001F600", "😀"],
];
const MARKERS = ["EOT", "EOT", "E_1", "a-b", "ÉOT"];

const shapes = (samples: readonly Sample[]) => samples.map(({ shape }) => shape);
const literal = (type: string, text: string) => `${type}:${JSON.stringify(text)}`;

export function generateHcl(dice: Dice): Sample {
  const { text, shape } = new Writer(dice).body(2);
  const ended = dice.oneIn(4) && !text.includes("<<") ? text.trimEnd() : text;
  return { text: dice.oneIn(4) ? ended.replaceAll("\n", "\r\n") : ended, shape };
}

/** A string or heredoc whose tags hold constants, so that it has a value. */
export function generateConstantTemplate(dice: Dice): string {
  const writer = new Writer(dice, true);
  return (dice.oneIn(3) ? writer.quoted(2) : writer.heredoc(2)).text;
}

class Writer {
  /** Inside brackets, but not braces, a line may break anywhere. */
  private mayBreak = false;

  constructor(
    private readonly dice: Dice,
    private readonly isConstant = false,
  ) {}

  body(depth: number): Sample {
    const { dice } = this;
    const names = new Set(several(dice, 3, () => this.word()));
    const items = [...names].map((name) =>
      depth > 0 && dice.oneIn(3) ? this.block(name, depth) : this.attribute(name, 3),
    );
    return {
      text: items.map(({ text }) => this.gap() + text + this.newline(text)).join(""),
      shape: shapes(items).join(" "),
    };
  }

  quoted(depth: number): Sample {
    const { text, shape } = this.parts(depth, () => this.dice.pick([...TEXTS, ...ESCAPES.map(([each]) => each)]));
    return shape === "" ? this.string() : { text: `"${text}"`, shape: tree("template", shape) };
  }

  heredoc(depth: number): Sample {
    const { dice } = this;
    const marker = dice.pick(MARKERS);
    const odd = [
      "\n",
      "\n",
      "\n  ",
      "\n    ",
      "\n\n",
      '"',
      "\\",
      `\n${marker}x`,
      `\n${marker} x`,
      `\n${marker[0]}`,
      `x${marker}`,
    ];
    const { text, shape } = this.parts(depth, () => dice.pick(dice.oneIn(2) ? TEXTS : odd));
    const lines = text === "" ? "" : `${dice.pick(["", "  "])}${text}\n`;
    return {
      text: `<<${dice.pick(["", "-"])}${marker}\n${lines}${dice.pick(["", "  ", "\t"])}${marker}\n`,
      shape: shape === "" ? tree("template") : tree("template", shape),
    };
  }

  private attribute(name: string, depth: number): Sample {
    const value = this.value(depth);
    return { text: this.join(name, "=", value.text), shape: tree("attribute", name, value.shape) };
  }

  private block(type: string, depth: number): Sample {
    const { dice } = this;
    const labels = several(dice, 2, () => this.word());
    const head = [type, ...labels.map((label) => (dice.oneIn(3) ? label : `"${label}"`))].join(" ");
    const name = this.word();
    const line = { text: `${name} = 1`, shape: tree("attribute", name, literal("number", "1")) };
    const isOneLine = dice.oneIn(4);
    const body = isOneLine ? dice.pick([line, { text: "", shape: "" }]) : this.body(depth - 1);
    return {
      text: this.join(head, "{", (isOneLine ? "" : this.newline("")) + body.text, "}"),
      shape: tree("block", type, ...labels, body.shape || undefined),
    };
  }

  /** An expression at the end of a line, where it may be a heredoc. */
  private value(depth: number): Sample {
    return this.dice.oneIn(8) ? this.heredoc(depth) : this.expression(depth);
  }

  /** It binds at least as tightly as `level`. */
  private expression(depth: number, level = CONDITIONAL): Sample {
    const { dice } = this;
    const own = depth <= 0 || dice.below(3) > 0 ? TERM : level + dice.below(TERM - level + 1);
    if (own === TERM) return this.term(depth);
    if (own === CONDITIONAL) {
      const [test, yes, no] = [0, CONDITIONAL, CONDITIONAL].map((each) => this.expression(depth - 1, each));
      // With no space, `a ? b :: c` and `a ? b-c : d` are other tokens.
      return {
        text: this.join(test.text, "?", yes.text, ":", no.text),
        shape: tree("conditional", ...shapes([test, yes, no])),
      };
    }
    const operator = dice.pick(own === UNARY ? ["-", "!"] : OPERATORS[own]);
    const left = own === UNARY ? undefined : this.expression(depth - 1, own);
    const right = this.expression(depth - 1, own === UNARY ? UNARY : own + 1);
    const text = left ? this.join(`${left.text} `, `${operator} `, right.text) : this.join(operator, right.text);
    return { text, shape: tree(operator, left?.shape, right.shape) };
  }

  private term(depth: number): Sample {
    const { dice } = this;
    const base = depth <= 0 || dice.oneIn(3) ? this.leaf() : this.compound(depth - 1);
    if (/^\d/.test(base.text) || dice.oneIn(2)) return base;
    const before = this.steps(base, depth, true);
    if (!dice.oneIn(4)) return before;
    const isOld = dice.oneIn(2);
    const each = this.steps({ text: isOld ? ".*" : this.join("[", "*", "]"), shape: "item" }, depth, !isOld);
    return { text: before.text + each.text, shape: tree("splat", before.shape, each.shape) };
  }

  private steps(start: Sample, depth: number, mayIndex: boolean): Sample {
    let { text, shape } = start;
    for (let count = this.dice.below(3); count > 0; count--) {
      const name = this.word();
      let step = { text: this.join("", ".", name), shape: literal("string", name) };
      if (this.dice.oneIn(6) && !/\d$/.test(text)) step = { text: ".0 ", shape: literal("number", "0") };
      else if (mayIndex && this.dice.oneIn(3)) step = this.enclosed("[", "]", () => this.expression(depth - 1));
      [text, shape] = [text + step.text, tree("access", shape, step.shape)];
    }
    return { text, shape };
  }

  private leaf(): Sample {
    const { dice } = this;
    const [name, number, word] = [dice.pick(NAMES), dice.pick(NUMBERS), dice.pick(["true", "false"])];
    return dice.pick([
      () => ({ text: name, shape: name }),
      () => ({ text: name, shape: name }),
      () => ({ text: number, shape: literal("number", number) }),
      () => ({ text: word, shape: literal("boolean", word) }),
      () => ({ text: "null", shape: literal("null", "null") }),
      () => this.string(),
    ])();
  }

  private string(): Sample {
    const pieces = several(this.dice, 3, () =>
      this.dice.pick([...TEXTS.map((text) => [text, text]), ...ESCAPES, ...TAG_ESCAPES]),
    );
    return {
      text: `"${pieces.map(([written]) => written).join("")}"`,
      shape: literal("string", pieces.map(([, meant]) => meant).join("")),
    };
  }

  private compound(depth: number): Sample {
    const { dice } = this;
    const list = (kind: string, maySpread: boolean): Sample => {
      const items = several(dice, 3, () => this.value(depth));
      const end = items.length > 0 ? dice.pick(["", ",", maySpread ? " ..." : ""]) : "";
      const text = items.map(({ text }) => this.join("", text, "")).join(",") + end;
      return { text, shape: tree(kind, ...shapes(items), end === " ..." ? "..." : undefined) };
    };
    const name = dice.pick([...NAMES, "provider::a::f"]);
    return dice.pick([
      () => this.enclosed("(", ")", () => this.value(depth)),
      () => this.enclosed("[", "]", () => list("tuple", false)),
      () => this.enclosed(this.join(name, "("), ")", () => list(`call ${name}`, true)),
      () => this.enclosed("[", "]", () => this.loop(depth, "tuple")),
      () => this.enclosed("{", "}", () => this.loop(depth, dice.pick(["object", "groups"]))),
      () => this.inBrackets(false, () => this.object(depth)),
      () => this.inBrackets(false, () => this.object(depth)),
      () => this.quoted(depth),
    ])();
  }

  private object(depth: number): Sample {
    const { dice } = this;
    const properties = several(dice, 3, (index) => {
      const name = index === 0 ? dice.pick(NAMES) : this.word();
      const key = dice.pick([
        () => ({ text: name, shape: literal("string", name) }),
        () => ({ text: name, shape: literal("string", name) }),
        () => ({ text: "1", shape: literal("number", "1") }),
        () => this.quoted(depth),
        () => this.enclosed("(", ")", () => this.expression(depth)),
      ])();
      const value = this.value(depth);
      const end = value.text.endsWith("\n") || dice.oneIn(2) ? "" : ",";
      const text = this.join("", key.text, dice.pick(["=", "=", ":"]), value.text) + end;
      return {
        text: end && dice.oneIn(2) ? text : text + this.newline(text),
        shape: tree("property", key.shape, value.shape),
      };
    });
    const text = `{${dice.oneIn(2) ? this.newline("") : ""}${properties.map(({ text }) => text).join("")}}`;
    return { text, shape: tree("object", ...shapes(properties)) };
  }

  private loop(depth: number, makes: string): Sample {
    const names = this.dice.pick([["v"], ["k", "v"], ["in"], ["if", "e3"]]);
    const [collection, key, value, filter] = [true, makes !== "tuple", true, this.dice.oneIn(2)].map((isThere) =>
      isThere ? this.expression(depth) : undefined,
    );
    const words = ["for ", names.join(", "), " in ", collection?.text, ":", key && `${key.text} =>`, value?.text];
    const rest = [makes === "groups" ? " ..." : "", filter && ` if ${filter.text}`];
    return {
      text: this.join(...[...words, ...rest].filter((word) => word !== undefined)),
      shape: tree("for", makes, ...names, collection?.shape, key?.shape, value?.shape, filter?.shape),
    };
  }

  /** The shape of a template has its tags only. */
  private parts(depth: number, text: () => string): Sample {
    const { dice } = this;
    const tag = (sign: string, content: string) =>
      `${sign}{${dice.pick(["", "", "~"])}${this.inBrackets(true, () => this.join("", content, ""))}${dice.pick(["", "", "~"])}}`;
    const inner = (...constants: string[]): Sample =>
      this.isConstant
        ? { text: dice.pick(constants), shape: "constant" }
        : this.inBrackets(true, () => this.expression(depth - 1));
    const branch = ({ shape }: Sample) => tree("template", shape || undefined);
    const parts = several(dice, 5, (): Sample => {
      const kind = dice.below(depth > 0 ? 12 : 9);
      if (kind < 6) return { text: text(), shape: "" };
      if (kind < 7) return { text: dice.pick(TAG_ESCAPES)[0], shape: "" };
      if (kind < 10) {
        const { text, shape } = inner("1", '" a "', '"\\n"');
        return { text: tag("$", text), shape };
      }
      const body = this.parts(depth - 1, text);
      if (kind === 10) {
        const over = inner("[1, 2]", "[]");
        const shape = tree("for", "text", "v", over.shape, branch(body));
        return { text: tag("%", `for v in ${over.text}`) + body.text + tag("%", "endfor"), shape };
      }
      const [test, other] = [inner("true", "false"), dice.oneIn(2) ? this.parts(depth - 1, text) : undefined];
      return {
        text:
          tag("%", `if ${test.text}`) + body.text + (other ? tag("%", "else") + other.text : "") + tag("%", "endif"),
        shape: tree("conditional", test.shape, branch(body), other ? branch(other) : tree("template")),
      };
    });
    return { text: parts.map(({ text }) => text).join(""), shape: shapes(parts).filter(Boolean).join(" ") };
  }

  private enclosed(open: string, close: string, make: () => Sample): Sample {
    return this.inBrackets(true, () => {
      const { text, shape } = make();
      return { text: this.join(open, text, close), shape };
    });
  }

  private inBrackets<T>(mayBreak: boolean, make: () => T): T {
    const outer = this.mayBreak;
    this.mayBreak = mayBreak;
    const made = make();
    this.mayBreak = outer;
    return made;
  }

  private word(): string {
    return this.dice.pick(this.dice.oneIn(8) ? KEYWORDS : NAMES);
  }

  private join(...tokens: readonly string[]): string {
    return tokens.reduce((text, token) => text + this.gap() + token);
  }

  private gap(): string {
    const { dice } = this;
    if (dice.oneIn(20)) return dice.pick(BLOCK_COMMENTS);
    return this.mayBreak && dice.oneIn(8) ? this.newline("") : dice.pick(["", "", " ", " ", " ", "\t"]);
  }

  /** A heredoc has ended its line already. */
  private newline(after: string): string {
    if (after.endsWith("\n")) return "";
    return (this.dice.oneIn(5) ? this.dice.pick(COMMENTS) : "") + this.dice.pick(["\n", "\n", "\n  ", "\n\n"]);
  }
}
