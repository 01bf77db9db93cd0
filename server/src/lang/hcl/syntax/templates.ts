// Builds strings and heredocs, with their escapes, `${ }` and `%{ }` tags, `~` markers and indentation.
import { lineStart, nextLine } from "../../../base/lines";
import type { Range } from "../../../base/span";
import type { Expression, HclFile, Literal, StringTemplate } from "./ast";
import type { RawNode } from "./grammar";
import { hclSyntaxError } from "./masks";

/** At most one line of literal text. It stays open to trimming until the whole template is read. */
type Text = { -readonly [Key in keyof Literal]: Literal[Key] };

interface TemplateState {
  readonly file: HclFile;
  readonly isHeredoc: boolean;
  readonly build: (node: RawNode) => Expression;
  /** Texts, and the `${ }` and `%{ }` tags between them, in the order written. */
  readonly pieces: (Text | RawNode)[];
}

const ESCAPES: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t", '"': '"', "\\": "\\" };

/** A string or heredoc. The grammar is not shown its text, so that is cut from the source. */
export function buildTemplate(file: HclFile, node: RawNode, build: TemplateState["build"]): Expression {
  const { text } = file.source;
  const isHeredoc = text.startsWith("<<", node.start);
  const content = isHeredoc
    ? { start: nextLine(text, node.start), end: lineStart(text, node.end) }
    : { start: node.start + 1, end: node.end - 1 };
  const state: TemplateState = { file, isHeredoc, build, pieces: [] };
  const { parts } = readParts(state, node.children, content);
  trimAtMarkers(state);
  if (text.startsWith("<<-", node.start)) removeIndentation(state.pieces);

  const at = { file, start: node.start, end: node.end };
  if (!isHeredoc && state.pieces.every(isText)) {
    return { kind: "literal", ...at, type: "string", text: state.pieces.map((piece) => piece.text).join("") };
  }
  // A string that is one interpolation and nothing else has that value's own type.
  const [inner] = parts;
  if (inner && state.pieces.length === 1 && !state.pieces.every(isText)) return { kind: "parentheses", ...at, inner };
  return { kind: "template", ...at, parts };
}

function isText(piece: Text | RawNode | undefined): piece is Text {
  return piece !== undefined && "kind" in piece;
}

function readParts(state: TemplateState, nodes: readonly RawNode[], within: Range): StringTemplate {
  const parts: Expression[] = [];
  let done = within.start;
  for (const node of nodes) {
    if (node.start < within.start || node.end > within.end) continue;
    if (node.type !== "template_interpolation" && node.type !== "template_directive") continue;
    readText(state, done, node.start, parts);
    const [directive] = node.children;
    parts.push(
      node.type === "template_directive" && directive ? readDirective(state, directive) : readTag(state, node),
    );
    done = node.end;
  }
  readText(state, done, within.end, parts);
  return { kind: "template", file: state.file, ...within, parts };
}

function readText({ file, isHeredoc, pieces }: TemplateState, from: number, to: number, parts: Expression[]): void {
  let start = from;
  for (const line of file.source.text.slice(from, to).match(/[^\n]*\n|[^\n]+/g) ?? []) {
    const text = unescape(line, isHeredoc);
    const piece: Text = { kind: "literal", type: "string", file, start, end: start + line.length, text, isText: true };
    pieces.push(piece);
    parts.push(piece);
    start = piece.end;
  }
}

function unescape(text: string, isHeredoc: boolean): string {
  return text.replace(
    /\$\$\{|%%\{|\\(u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|[nrt"\\])/g,
    (match, code?: string) => {
      if (code === undefined) return match.slice(1);
      if (isHeredoc) return match;
      return ESCAPES[code] ?? String.fromCodePoint(parseInt(code.slice(1), 16));
    },
  );
}

/** The expression in a `${ }`, `%{ if }` or `%{ for }` tag. */
function readTag(state: TemplateState, tag: RawNode): Expression {
  const expression = tag.children.find(({ type }) => type === "expression");
  if (!expression) throw hclSyntaxError(state.file.source, tag.start);
  state.pieces.push(tag);
  return state.build(expression);
}

function readDirective(state: TemplateState, node: RawNode): Expression {
  const { file } = state;
  const [opening, ...closings] = node.children.filter(({ type }) => /_(start|intro|end)$/.test(type));
  if (!opening) throw hclSyntaxError(file.source, node.start);
  const subject = readTag(state, opening);
  const [first, second] = closings.map((closing, index) => {
    const body = readParts(state, node.children, { start: (closings[index - 1] ?? opening).end, end: closing.start });
    state.pieces.push(closing);
    return body;
  });
  const at = { file, start: node.start, end: node.end };
  const nothing: StringTemplate = { kind: "template", file, start: node.end, end: node.end, parts: [] };
  if (node.type === "template_if") {
    return { kind: "conditional", ...at, condition: subject, whenTrue: first ?? nothing, whenFalse: second ?? nothing };
  }
  const words = opening.children.filter(({ type }) => type === "identifier");
  const names = words.map(({ start, end }) => file.source.text.slice(start, end));
  const loop = { keyName: names.at(-2), valueName: names.at(-1) ?? "", collection: subject };
  return { kind: "for", ...at, makes: "text", ...loop, value: first ?? nothing };
}

/** A `~` eats the white space beside its tag, as far as the end of one line. */
function trimAtMarkers({ pieces, isHeredoc }: TemplateState): void {
  pieces.forEach((piece, index) => {
    if (isText(piece)) return;
    const [before, after] = [pieces[index - 1], pieces[index + 1]];
    if (piece.children[1]?.type === "strip_marker" && isText(before))
      before.text = isHeredoc ? trimLastToken(before.text) : before.text.trimEnd();
    if (piece.children.at(-2)?.type === "strip_marker" && isText(after)) after.text = after.text.trimStart();
  });
}

/**
 * To Terraform, a `$` or `%` in a heredoc and the character after it are a token of their own, which a later `~` does
 * not reach.
 */
function trimLastToken(text: string): string {
  const trimmed = text.trimEnd();
  return /[$%]$/.test(trimmed) && text.endsWith("\n") && text.length > trimmed.length + 1
    ? text.slice(0, trimmed.length + 1)
    : trimmed;
}

function removeIndentation(pieces: TemplateState["pieces"]): void {
  const lineStarts = pieces.filter((piece, index) => {
    const previous = pieces[index - 1];
    const isBlank = isText(piece) && /^\s*\n$/.test(piece.text);
    return !isBlank && (!previous || (isText(previous) && previous.text.endsWith("\n")));
  });
  if (!lineStarts.every(isText)) return;
  const width = lineStarts.reduce((least, { text }) => Math.min(least, text.search(/\S|$/)), Infinity);
  for (const piece of lineStarts) piece.text = piece.text.slice(width);
}
