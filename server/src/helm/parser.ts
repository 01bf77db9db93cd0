import { LIMITS, type NotChecked } from "../values/limits";
import { slice } from "../values/pieces";
import type { Source } from "../values/source";
import { nextAction, type RawAction, syntaxError, type Token } from "./lexer";
import { PipelineParser, unquote } from "./pipeline-parser";
import type { Action, Control, Node, Print, Template } from "./template";
import { type Text, writtenIn } from "./text";

/** `pieces` is the text of `source` with its origins, where that is not simply the source. Throws `NotChecked`. */
export function parseTemplate(source: Source, pieces: Text = writtenIn(source)): Template {
  return new Parser(source, pieces).template();
}

/** A list of nodes, and the `else` or `end` that closed it. */
interface Block {
  readonly nodes: Node[];
  readonly closer?: RawAction;
}

class Parser {
  private readonly defines = new Map<string, readonly Node[]>();
  private offset = 0;
  private trimsNext = false;

  constructor(
    private readonly source: Source,
    private readonly pieces: Text,
  ) {}

  template(): Template {
    const { nodes, closer } = this.block(0);
    if (closer) throw this.refusal(closer, `this ${keywordOf(closer)} closes nothing`);
    return { body: nodes, defines: this.defines };
  }

  private block(depth: number): Block {
    const nodes: Node[] = [];
    for (;;) {
      const raw = nextAction(this.source, this.offset);
      this.text(nodes, raw);
      if (!raw) return { nodes };
      if (!raw.tokens) continue;
      if (depth > LIMITS.nesting) throw this.refusal(raw, `it is nested more than ${LIMITS.nesting} deep`);

      const [keyword, rest] = [keywordOf(raw), raw.tokens.slice(1)];
      if (keyword === "end" || keyword === "else") return { nodes, closer: raw };
      if (keyword === "if" || keyword === "with" || keyword === "range")
        nodes.push(this.control(keyword, raw, rest, depth));
      else if (keyword === "break" || keyword === "continue") nodes.push({ kind: keyword });
      else if (keyword === "define" || keyword === "block" || keyword === "template") {
        const [name] = rest;
        if (!name || !/^["`]/.test(name.text)) throw this.refusal(raw, `${keyword} needs a name in quotes`);
        if (keyword !== "template") this.defines.set(unquote(name.text), this.closed(raw, depth));
        if (keyword !== "define") nodes.push(this.call(raw, name, rest.slice(1)));
      } else nodes.push({ kind: "print", ...this.action(raw, raw.tokens) });
    }
  }

  /** Takes the text up to an action, and moves past that. */
  private text(nodes: Node[], next: RawAction | undefined): void {
    const { text } = this.source;
    let [start, end] = [this.offset, next?.start ?? text.length];
    const isSpace = (offset: number): boolean => " \t\r\n".includes(text.charAt(offset));
    while (this.trimsNext && start < end && isSpace(start)) start++;
    while (next?.trimsBefore && start < end && isSpace(end - 1)) end--;
    if (start < end) nodes.push({ kind: "text", text: slice(this.pieces, start, end) });
    this.offset = next?.end ?? text.length;
    this.trimsNext = next?.trimsAfter ?? false;
  }

  private control(kind: Control["kind"], raw: RawAction, tokens: readonly Token[], depth: number): Control {
    const action = this.action(raw, tokens);
    const { nodes: body, closer } = this.block(depth + 1);
    if (!closer) throw this.refusal(raw, `this ${kind} has no end`);
    if (keywordOf(closer) === "end") return { kind, ...action, body, otherwise: [] };

    const [, chained, ...rest] = closer.tokens ?? [];
    if (!chained) return { kind, ...action, body, otherwise: this.closed(closer, depth) };
    if (chained.text !== "if" && chained.text !== "with") throw this.refusal(closer, `"${chained.text}" is unexpected`);
    return { kind, ...action, body, otherwise: [this.control(chained.text, closer, rest, depth + 1)] };
  }

  private closed(opener: RawAction, depth: number): Node[] {
    const { nodes, closer } = this.block(depth + 1);
    if (!closer || keywordOf(closer) !== "end") throw this.refusal(opener, `this ${keywordOf(opener)} has no end`);
    return nodes;
  }

  private call(raw: RawAction, name: Token, argument: readonly Token[]): Print {
    const token = (text: string): Token => ({ text, start: name.start, end: raw.end });
    const grouped = argument.length > 0 ? [token("("), ...argument, token(")")] : [token("nil")];
    return { kind: "print", ...this.action(raw, [token("include"), name, ...grouped]) };
  }

  private action(raw: RawAction, tokens: readonly Token[]): Action {
    const { source } = this;
    const pipeline = new PipelineParser(tokens, (cause) => this.refusal(raw, cause)).whole();
    return { source, start: raw.start, end: raw.end, span: source.locate(raw.start, raw.end), pipeline };
  }

  private refusal({ start }: RawAction, cause: string): NotChecked {
    return syntaxError(this.source, start, cause);
  }
}

function keywordOf({ tokens }: RawAction): string {
  return tokens?.[0]?.text ?? "";
}
