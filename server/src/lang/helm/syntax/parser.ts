// Parses a Go template to a tree of text, actions and controls.
import { withCommas } from "../../../base/display";
import { LIMITS, NotChecked, pastLimit, TOO_DEEP } from "../../../base/limits";
import { slice } from "../../../base/pieces";
import type { Source } from "../../../base/source";
import type { Text } from "../evaluate/datum";
import { writtenPiece } from "../evaluate/text";
import {
  Action,
  codeOf,
  type Command,
  type Control,
  type Nodes,
  type Operand,
  type Pipeline,
  type Template,
  type TemplateNode,
} from "./ast";
import { literalOf, nextAction, syntaxError, unquoteGo, type RawAction, type Token } from "./lexer";

/** `pieces` is the text of `source` with its origins, where that is not simply the source. Throws `NotChecked`. */
export function parseTemplate(source: Source, pieces?: Text): Template {
  return new Parser(source, pieces).template();
}

/** With more actions, even a few renderings would use up the step budget. */
const MOST_ACTIONS = 200_000;
const SPACES = " \n\t\r";

class Parser {
  private readonly defines = new Map<string, Nodes>();
  private offset = 0;
  private actions = 0;
  private trimsNext = false;
  /** The body of the template or define that is being parsed. */
  private enclosingBody: TemplateNode[] = [];

  constructor(
    private readonly source: Source,
    private readonly pieces: Text | undefined,
  ) {}

  template(): Template {
    const closer = this.block(this.enclosingBody, 0);
    if (closer) throw this.refusal(closer, `this ${closer.lexed.keyword} closes nothing`);
    return { body: this.enclosingBody, defines: this.defines };
  }

  /** Fills in `nodes`, and returns the `else` or `end` that closed them. */
  private block(nodes: TemplateNode[], depth: number): RawAction | undefined {
    for (;;) {
      const raw = nextAction(this.source, this.offset);
      this.text(nodes, raw);
      if (!raw) return undefined;
      if (++this.actions > MOST_ACTIONS)
        throw pastLimit(`it has more than ${withCommas(MOST_ACTIONS)} actions`, this.source.locate(raw.start, raw.end));
      const { tokens, keyword } = raw.lexed;
      if (!tokens) continue;
      if (depth > LIMITS.nesting) throw this.refusal(raw, TOO_DEEP);

      if (keyword === "end" || keyword === "else") return raw;
      if (keyword === "if" || keyword === "with" || keyword === "range") nodes.push(this.control(keyword, raw, depth));
      else if (keyword === "break" || keyword === "continue") nodes.push({ kind: keyword });
      else if (keyword === "define" || keyword === "block" || keyword === "template") {
        const name = tokens[1];
        if (!name || !/^["`]/.test(name.text)) throw this.refusal(raw, `${keyword} needs a name in quotes`);
        if (keyword !== "template") this.defines.set(unquoteGo(name.text), this.define(raw, depth));
        if (keyword !== "define") nodes.push(this.action("print", raw));
      } else nodes.push(this.action("print", raw));
    }
  }

  /** Adds the text up to the next action, and moves past that action. */
  private text(nodes: TemplateNode[], next: RawAction | undefined): void {
    const { source, pieces } = this;
    const { text } = source;
    let start = this.offset;
    let end = next?.start ?? text.length;
    while (this.trimsNext && start < end && SPACES.includes(text.charAt(start))) start++;
    while (next?.lexed.trimsBefore && start < end && SPACES.includes(text.charAt(end - 1))) end--;
    if (start < end)
      nodes.push({ kind: "text", text: pieces ? slice(pieces, start, end) : [writtenPiece(source, start, end)] });
    this.offset = next?.end ?? text.length;
    this.trimsNext = next?.lexed.trimsAfter ?? false;
  }

  private control(kind: Control["kind"], raw: RawAction, depth: number): Control {
    const control = this.action(kind, raw);
    const closer = this.block((control.body = []), depth + 1);
    if (!closer) throw this.refusal(raw, `this ${kind} has no end`);
    if (closer.lexed.keyword === "end") return control;

    const chained = closer.lexed.tokens?.[1]?.text;
    if (chained === undefined) control.otherwise = this.closed([], closer, depth);
    else if (chained === "if" || chained === "with") control.otherwise = [this.control(chained, closer, depth + 1)];
    else throw this.refusal(closer, "only if or with may follow else");
    return control;
  }

  private define(opener: RawAction, depth: number): TemplateNode[] {
    const { enclosingBody } = this;
    const body = this.closed((this.enclosingBody = []), opener, depth);
    this.enclosingBody = enclosingBody;
    return body;
  }

  private closed(nodes: TemplateNode[], opener: RawAction, depth: number): TemplateNode[] {
    const closer = this.block(nodes, depth + 1);
    if (closer?.lexed.keyword !== "end") throw this.refusal(opener, `this ${opener.lexed.keyword} has no end`);
    return nodes;
  }

  private action<Kind extends string>(kind: Kind, raw: RawAction): Action<Kind> {
    const { lexed } = raw;
    if (!lexed.code) {
      lexed.code = codeOf(new PipelineParser(pipelineTokens(raw), (cause) => this.refusal(raw, cause)).whole());
      lexed.tokens = lexed.tokens?.slice(0, 2);
    }
    return new Action(kind, this.source, this.enclosingBody, lexed.code, raw.start, raw.end);
  }

  private refusal({ start }: RawAction, cause: string): NotChecked {
    return syntaxError(this.source, start, cause);
  }
}

/** The tokens after an action's keywords. `template` and `block` are rewritten to calls of `include`. */
function pipelineTokens(raw: RawAction): readonly Token[] {
  const { tokens = [], keyword, length } = raw.lexed;
  if (keyword === "else") return tokens.slice(2);
  if (keyword === "if" || keyword === "with" || keyword === "range") return tokens.slice(1);
  const name = tokens[1];
  if (!name || (keyword !== "template" && keyword !== "block")) return tokens;
  const token = (text: string): Token => ({ text, start: name.start, end: length });
  const argument = tokens.length > 2 ? [token("("), ...tokens.slice(2), token(")")] : [token("nil")];
  return [token("include"), name, ...argument];
}

const ENDS_OF_COMMAND = new Set(["", "|", ")"]);

/** Parses the tokens of one action, after its keyword. */
class PipelineParser {
  private index = 0;

  constructor(
    private readonly tokens: readonly Token[],
    private readonly refuse: (cause: string) => NotChecked,
  ) {}

  whole(): Pipeline {
    const pipeline = this.pipeline(0);
    if (this.index < this.tokens.length) throw this.refuse("this action goes on after its pipeline has ended");
    return pipeline;
  }

  private pipeline(depth: number): Pipeline {
    if (depth > LIMITS.nesting) throw this.refuse(TOO_DEEP);
    const start = this.start;
    const count = this.peek(1) === "," ? 2 : 1;
    const sign = this.peek(2 * count - 1);
    const isAssignment = this.peek().startsWith("$") && (sign === ":=" || sign === "=");
    const variables = isAssignment ? [this.peek(), this.peek(2)].slice(0, count) : [];
    this.index += 2 * variables.length;

    const commands = [this.command(depth)];
    while (this.peek() === "|") {
      this.index++;
      // Go lets a pipeline end with a bar.
      if (this.peek() !== "" && this.peek() !== ")") commands.push(this.command(depth));
    }
    return { kind: "pipeline", variables, declares: sign === ":=", commands, start, end: this.end };
  }

  private command(depth: number): Command {
    const start = this.start;
    const operands: Operand[] = [];
    while (!ENDS_OF_COMMAND.has(this.peek())) operands.push(this.operand(depth));
    if (operands.length === 0) throw this.refuse("a value is missing");
    // A copy has no spare room, and a chart has tens of thousands of these.
    return { operands: operands.slice(), start, end: this.end };
  }

  private operand(depth: number): Operand {
    let operand = this.term(depth);
    for (let links = 0; this.start === this.end && /^\.\D/.test(this.peek()); links++) {
      if (links > LIMITS.nesting) throw this.refuse(TOO_DEEP);
      const name = this.peek().slice(1);
      this.index++;
      operand = { kind: "field", of: operand, name, start: operand.start, end: this.end };
    }
    return operand;
  }

  private term(depth: number): Operand {
    const text = this.peek();
    const { start } = this;
    this.index++;
    const { end } = this;
    if (text === "(") {
      const { kind, variables, declares, commands } = this.pipeline(depth + 1);
      if (this.peek() !== ")") throw this.refuse('a ")" is missing');
      this.index++;
      return { kind, variables, declares, commands, start, end: this.end };
    }
    if (text === "." || text.startsWith("$")) return { kind: "variable", name: text, start, end };
    const value = literalOf(text);
    if (value !== undefined) return { kind: "literal", value, start, end };
    if (text.startsWith("."))
      return { kind: "field", of: { kind: "variable", name: ".", start, end: start }, name: text.slice(1), start, end };
    if (/^[,=:]/.test(text)) throw this.refuse("a comma or an assignment stands where a value should");
    return { kind: "function", name: text, start, end };
  }

  /** The start of the next token. */
  private get start(): number {
    return this.tokens[this.index]?.start ?? this.end;
  }

  /** The end of the last token that was taken. */
  private get end(): number {
    return this.tokens[this.index - 1]?.end ?? 0;
  }

  private peek(ahead = 0): string {
    return this.tokens[this.index + ahead]?.text ?? "";
  }
}
