// Parses a Go template to a tree of text, actions and controls.
import { withCommas } from "../../../base/display";
import { LIMITS, NotChecked, pastLimit, TOO_DEEP } from "../../../base/limits";
import { slice } from "../../../base/pieces";
import type { Source } from "../../../base/source";
import type { Span } from "../../../base/span";
import type { Text } from "../evaluate/datum";
import { writtenPiece } from "../evaluate/text";
import {
  codeOf,
  movedPipeline,
  type Code,
  type Control,
  type Nodes,
  type Pipeline,
  type Template,
  type TemplateNode,
} from "./ast";
import { nextAction, syntaxError, unquoteGo, type RawAction, type Token } from "./lexer";
import { PipelineParser } from "./pipeline-parser";

/** `pieces` is the text of `source` with its origins, where that is not simply the source. Throws `NotChecked`. */
export function parseTemplate(source: Source, pieces?: Text): Template {
  return new Parser(source, pieces).template();
}

/** With more actions, even a few renderings would use up the step budget. */
const MOST_ACTIONS = LIMITS.steps / 10;
const NO_NODES: Nodes = [];

/** Few actions are ever shown or edited, so `span` and `pipeline` are computed on request. */
class ParsedAction<Kind extends string> {
  body = NO_NODES;
  otherwise = NO_NODES;

  constructor(
    readonly kind: Kind,
    readonly source: Source,
    readonly enclosingBody: Nodes,
    readonly code: Code,
    readonly start: number,
    readonly end: number,
  ) {}

  get span(): Span {
    return this.source.locate(this.start, this.end);
  }

  get pipeline(): Pipeline {
    return movedPipeline(this.code, this.start);
  }
}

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
    if (closer) throw this.refusal(closer, `this ${keywordOf(closer)} closes nothing`);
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
      const { tokens } = raw.lexed;
      if (!tokens) continue;
      if (depth > LIMITS.nesting) throw this.refusal(raw, TOO_DEEP);

      const keyword = keywordOf(raw);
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
    while (this.trimsNext && start < end && isSpace(text[start])) start++;
    while (next?.lexed.trimsBefore && start < end && isSpace(text[end - 1])) end--;
    if (start < end)
      nodes.push({ kind: "text", text: pieces ? slice(pieces, start, end) : [writtenPiece(source, start, end)] });
    this.offset = next?.end ?? text.length;
    this.trimsNext = next?.lexed.trimsAfter ?? false;
  }

  private control(kind: Control["kind"], raw: RawAction, depth: number): Control {
    const control = this.action(kind, raw);
    const closer = this.block((control.body = []), depth + 1);
    if (!closer) throw this.refusal(raw, `this ${kind} has no end`);
    if (keywordOf(closer) === "end") return control;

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
    if (!closer || keywordOf(closer) !== "end") throw this.refusal(opener, `this ${keywordOf(opener)} has no end`);
    return nodes;
  }

  private action<Kind extends string>(kind: Kind, raw: RawAction): ParsedAction<Kind> {
    raw.lexed.code ??= codeOf(new PipelineParser(pipelineTokens(raw), (cause) => this.refusal(raw, cause)).whole());
    return new ParsedAction(kind, this.source, this.enclosingBody, raw.lexed.code, raw.start, raw.end);
  }

  private refusal({ start }: RawAction, cause: string): NotChecked {
    return syntaxError(this.source, start, cause);
  }
}

/** The tokens after an action's keywords. `template` and `block` are rewritten to calls of `include`. */
function pipelineTokens(raw: RawAction): readonly Token[] {
  const { tokens = [], length } = raw.lexed;
  const keyword = keywordOf(raw);
  if (keyword === "else") return tokens.slice(2);
  if (keyword === "if" || keyword === "with" || keyword === "range") return tokens.slice(1);
  const name = tokens[1];
  if (!name || (keyword !== "template" && keyword !== "block")) return tokens;
  const token = (text: string): Token => ({ text, start: name.start, end: length });
  const argument = tokens.length > 2 ? [token("("), ...tokens.slice(2), token(")")] : [token("nil")];
  return [token("include"), name, ...argument];
}

function keywordOf({ lexed }: RawAction): string {
  return lexed.tokens?.[0]?.text ?? "";
}

function isSpace(character: string | undefined): boolean {
  return character === " " || character === "\n" || character === "\t" || character === "\r";
}
