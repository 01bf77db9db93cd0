// Valid Go templates in every layout that the syntax allows. Each also runs without an error, on any data.
import type { Dice } from "./runs";
import { several, tree, type Sample } from "./sample";

const TEXTS = [
  "a",
  "key: ",
  "- ",
  " ",
  "\n",
  "\n  ",
  "\r\n",
  "\t",
  "é😀",
  "\u00a0",
  "}}",
  "{ ",
  "# ",
  '"',
  "`",
  "-",
  "*/",
];
const FIELDS = ["a", "b_1", "_c", "é", "end", "if", "nil", "true", "E3"];
const VARIABLES = ["$x", "$y_1", "$é", "$1", "$_", "$end"];
const COMMENTS = ["/* c */", "/**/", '/* }} " {{ */', "/*\n  c\n*/", "/***/"];

const NUMBERS = {
  0: 0,
  7: 7,
  "-3": -3,
  "+3": 3,
  "1_000": 1000,
  "017": 15,
  "-017": -15,
  "0o17": 15,
  "0b11": 3,
  "0x1F": 31,
  "-0x1e": -30,
  "1.5": 1.5,
  ".5": 0.5,
  "-.5": -0.5,
  "01.5": 1.5,
  "1e3": 1000,
  "25E-1": 2.5,
  "0x1p-2": 0.25,
};
const CHARACTERS = {
  "'a'": 97,
  "'\\n'": 10,
  "'\\''": 39,
  "'\"'": 34,
  "'é'": 233,
  "'😀'": 0x1f600,
  "'\\xe9'": 233,
  "'}'": 125,
};
const CONSTANTS = Object.entries({ ...NUMBERS, ...CHARACTERS, true: true, false: false });
const IN_ANY_STRING = ["a", " ", "é😀", "}}", "{{", " -}}", "'", "/*", "|", "("];
const ESCAPES = Object.entries({
  "\\n": "\n",
  "\\t": "\t",
  '\\"': '"',
  "\\\\": "\\",
  "\\x41": "A",
  "\\101": "A",
  "\\u00e9": "é",
  "\\U0001F600": "😀",
  "\\xc3\\xa9": "é",
  "\\a": "\x07",
  "\\v": "\v",
  "\\f": "\f",
  "\\b": "\b",
  "`": "`",
});

/** A stretch of text, or an action with what its dashes trim. */
type Part = { text: string; shape?: string; trimsBefore?: boolean; trimsAfter?: boolean };

const shapes = (samples: readonly Sample[]) => samples.map(({ shape }) => shape);

/** The names of its definitions start with `prefix`. */
export function generateTemplate(dice: Dice, prefix = "t"): Sample {
  const writer = new Writer(dice, prefix);
  const parts = [...several(dice, 1, () => writer.definition()).flat(), ...writer.body(3, ["$"], false)];
  return { text: parts.map(({ text }) => text).join(""), shape: shapeOf(parts) };
}

/** The shape is flat, as the actions are: `(if …) text (else) text (end)`. */
function shapeOf(parts: readonly Part[]): string {
  const found: string[] = [];
  let [text, trims] = ["", false];
  for (const part of [...parts, { text: "", shape: "" }]) {
    if (part.shape === undefined) {
      text += part.text;
      continue;
    }
    if (trims) text = text.replace(/^[ \t\r\n]+/, "");
    if (part.trimsBefore) text = text.replace(/[ \t\r\n]+$/, "");
    found.push(text && JSON.stringify(text), part.shape);
    [text, trims] = ["", part.trimsAfter ?? false];
  }
  return found.filter(Boolean).join(" ");
}

class Writer {
  private readonly defined: string[] = [];

  constructor(
    private readonly dice: Dice,
    private readonly prefix: string,
  ) {}

  definition(): Part[] {
    const body = this.body(1, ["$"], false);
    const name = JSON.stringify(`${this.prefix}.é`);
    this.defined.push(name);
    return [this.action(`define ${name}`, tree("define", name)), ...body, this.action("end", tree("end"))];
  }

  body(depth: number, outer: readonly string[], isInLoop: boolean): Part[] {
    const { dice } = this;
    const variables = [...outer];
    return several(dice, 5, (): Part[] => {
      const kind = dice.below(depth > 0 ? 12 : 10);
      if (kind < 4) return [{ text: dice.pick(TEXTS) }];
      if (kind < 5) return [this.comment()];
      if (kind < 6 && isInLoop) {
        const jump = dice.pick(["break", "continue"]);
        return [this.action(jump, tree(jump))];
      }
      if (kind < 7 && this.defined.length > 0) return [this.call(variables)];
      if (kind >= 10) return this.control(dice.pick(["if", "with", "range"]), depth, variables, isInLoop);
      const { text, shape } = kind < 9 ? this.pipeline(2, variables) : this.assignment(variables);
      return [this.action(text, shape)];
    }).flat();
  }

  private control(kind: string, depth: number, outer: readonly string[], isInLoop: boolean, lead = ""): Part[] {
    const { dice } = this;
    const names = several(dice, kind === "range" ? 2 : 1, (index) => VARIABLES[index]);
    const value =
      kind === "range" ? this.command("list", 1, outer) : this.command(dice.pick(["list", "not"]), 1, outer);
    const declared = names.length > 0 ? `${names.join(`${this.gap()},${this.gap()}`)}${this.gap()}:=${this.gap()}` : "";
    const test = tree("pipeline", ...names, names.length > 0 ? ":=" : undefined, value.shape);
    const variables = [...outer, ...names];
    const parts = [
      this.action(`${lead}${kind}${this.space()}${declared}${value.text}`, `${lead && "(else) "}${tree(kind, test)}`),
      ...this.body(depth - 1, variables, isInLoop || kind === "range"),
    ];
    if (kind !== "range" && dice.oneIn(4)) {
      // One `end` closes the whole chain.
      const chained = this.control(kind, depth - 1, variables, isInLoop, `else${this.space()}`);
      const end = chained[chained.length - 1];
      return [...parts, ...chained.slice(0, -1), { ...end, shape: `${end.shape} ${tree("end")}` }];
    }
    const otherwise = dice.oneIn(3)
      ? [this.action("else", tree("else")), { text: "e" }, ...this.body(depth - 1, outer, false)]
      : [];
    return [...parts, ...otherwise, this.action("end", tree("end"))];
  }

  private call(variables: readonly string[]): Part {
    const name = this.dice.pick(this.defined);
    const given = this.dice.oneIn(3) ? undefined : this.pipeline(1, variables);
    const text = given ? `template${this.space()}${name}${this.space()}${given.text}` : `template ${name}`;
    return this.action(text, tree("pipeline", tree("command", "include", name, given?.shape ?? "null")));
  }

  private assignment(variables: string[]): Sample {
    const name = this.dice.pick(VARIABLES);
    const sign = variables.includes(name) && this.dice.oneIn(2) ? "=" : ":=";
    const value = this.command("list", 1, variables);
    variables.push(name);
    // Go takes no `=` straight after a variable.
    const text = name + (sign === "=" ? this.space() : this.gap()) + sign + this.gap() + value.text;
    return { text, shape: tree("pipeline", name, sign, value.shape) };
  }

  private pipeline(depth: number, variables: readonly string[]): Sample {
    const { dice } = this;
    const constant = this.constant();
    const isWhole = /^[^.e]*$/i.test(constant.text) || /^["`]/.test(constant.text);
    const first = dice.oneIn(3) && isWhole ? { ...constant, shape: tree("command", constant.shape) } : undefined;
    const lists = [...(first ? [] : [0]), ...several(dice, 2, () => 0)].map(() =>
      this.command("list", depth, variables),
    );
    const json = lists.length > 0 ? [{ text: "toRawJson", shape: tree("command", "toRawJson") }] : [];
    const commands = [...(first ? [first] : []), ...lists, ...json];
    const text = commands.map(({ text }) => text).join(`${this.gap()}|${this.gap()}`) + (dice.oneIn(20) ? " |" : "");
    return { text, shape: tree("pipeline", ...shapes(commands)) };
  }

  private command(name: string, depth: number, variables: readonly string[]): Sample {
    const make = () => this.operand(depth, variables);
    const operands = name === "not" ? [make()] : several(this.dice, 3, make);
    const text = name + operands.map(({ text }) => this.space() + text).join("");
    return { text, shape: tree("command", name, ...shapes(operands)) };
  }

  private operand(depth: number, variables: readonly string[]): Sample {
    const { dice } = this;
    const kind = dice.below(depth > 0 ? 6 : 4);
    if (kind < 3) return this.constant();
    if (kind < 4) {
      const name = dice.pick(variables.length > 1 ? variables.slice(1) : ["nil"]);
      return { text: name, shape: name === "nil" ? "null" : name };
    }
    const enclose = ({ text, shape }: Sample) => ({ text: `(${this.gap()}${text}${this.gap()})`, shape });
    if (kind < 5) return enclose(this.pipeline(depth - 1, variables));
    // Where `or` stops early, a field of any value is safe to write.
    const [fields, start] = [several(dice, 3, () => dice.pick(FIELDS)), dice.pick([".", "(list)", ...variables])];
    const chain = fields.reduce(
      (of, name) => ({ text: `${of.text === "." ? "" : of.text}.${name}`, shape: tree("field", of.shape, name) }),
      { text: start, shape: start === "(list)" ? tree("pipeline", tree("command", "list")) : start },
    );
    return enclose({ text: `or 1 ${chain.text}`, shape: tree("pipeline", tree("command", "or", "1", chain.shape)) });
  }

  private constant(): Sample {
    const { dice } = this;
    const plain = IN_ANY_STRING.map((text): [string, string] => [text, text]);
    if (dice.oneIn(2)) {
      const [text, value] = dice.pick(CONSTANTS);
      return { text, shape: JSON.stringify(value) };
    }
    const quote = dice.pick(['"', '"', "`"]);
    const raw = Object.entries({ "\n": "\n", "\r\n": "\n", "\\n": "\\n", '"': '"' });
    const pieces = several(dice, 3, () => dice.pick([...plain, ...(quote === "`" ? raw : ESCAPES)]));
    const [text, value] = [0, 1].map((side) => pieces.map((piece) => piece[side]).join(""));
    return { text: quote + text + quote, shape: JSON.stringify(value) };
  }

  private comment(): Part {
    return this.between(this.dice.pick(COMMENTS), "");
  }

  private action(text: string, shape: string): Part {
    return this.between(this.gap() + text + this.gap(), shape);
  }

  private between(text: string, shape: string): Part {
    const [trimsBefore, trimsAfter] = [this.dice.oneIn(3), this.dice.oneIn(3)];
    const blank = () => this.dice.pick([" ", " ", "\t", "\n"]);
    return {
      text: `{{${trimsBefore ? `-${blank()}` : ""}${text}${trimsAfter ? `${blank()}-` : ""}}}`,
      shape,
      trimsBefore,
      trimsAfter,
    };
  }

  private gap(): string {
    return this.dice.oneIn(2) ? "" : this.space();
  }

  private space(): string {
    return this.dice.pick([" ", " ", " ", "  ", "\t", "\n  ", "\r\n"]);
  }
}
