import { LIMITS, TOO_DEEP, type NotChecked } from "../../../base/limits";
import type { Command, Operand, Pipeline } from "./ast";
import { literalOf, type Token } from "./lexer";

const ENDS_OF_COMMAND = new Set(["", "|", ")"]);

/** Parses the tokens of one action, after its keyword. */
export class PipelineParser {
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
    return { operands, start, end: this.end };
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
    const end = this.end;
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
