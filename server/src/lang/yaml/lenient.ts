// Calls the `yaml` library, and works around its strictness: Kubernetes and Helm use go-yaml, which accepts some text
// that the standard does not.
import {
  Composer,
  CST,
  isCollection,
  isScalar,
  Lexer,
  Parser,
  visit,
  YAMLParseError,
  type Document,
  type ErrorCode,
  type YAMLError,
} from "yaml";
import { LIMITS, TOO_DEEP } from "../../base/limits";
import { lineStart } from "../../base/lines";
import { abortAtLimit } from "./builder";
import { maskPlaceholders } from "./placeholders";
import { skipBlank, type ParseFailure } from "./tree";

const OPTIONS = { schema: "failsafe", uniqueKeys: false, prettyErrors: false, merge: false } as const;
const MOST_REPAIRS = 25;
const SEVERAL = "Source contains multiple documents";

/** For these errors the library has fixed messages. For any other it may quote the text, which could be a password. */
const WORDED_BY_LIBRARY: ReadonlySet<ErrorCode> = new Set([
  "ALIAS_PROPS",
  "BAD_INDENT",
  "BLOCK_AS_IMPLICIT_KEY",
  "BLOCK_IN_FLOW",
  "KEY_OVER_1024_CHARS",
  "MISSING_CHAR",
  "MULTILINE_IMPLICIT_KEY",
  "MULTIPLE_ANCHORS",
  "MULTIPLE_DOCS",
  "MULTIPLE_TAGS",
  "TAB_AS_INDENT",
] as const);

const CAUSES: Readonly<Partial<Record<ErrorCode, string>>> = {
  BAD_DIRECTIVE: "This directive is not valid",
  BAD_DQ_ESCAPE: "There is no such escape sequence",
  BAD_SCALAR_START: "A value that starts with this character needs quotes",
  TAG_RESOLVE_FAILED: "This tag is not valid",
};

interface LibraryParse {
  readonly document: Document.Parsed;
  /** What was parsed: the text given, or a repair of it with every offset the same. */
  readonly text: string;
  readonly error?: YAMLError;
}

export function parseLeniently(text: string): LibraryParse {
  const first = parseStrictly(text);
  if (!first.error) return first;
  const masked = maskPlaceholders(text);
  let last = masked === text ? first : parseStrictly(masked);
  for (let repairs = 0; last.error && repairs < MOST_REPAIRS; repairs++) {
    const joined = joinOutdented(last);
    if (joined === last.text) break;
    const next = parseStrictly(joined);
    if (next.error && next.error.pos[0] <= last.error.pos[0]) break;
    last = next;
  }
  return last;
}

/** `shift` is the offset of the text in its document, if it is an excerpt. */
export function parseStrictly(text: string, shift = 0): LibraryParse {
  const [document, second] = new Composer(OPTIONS).compose(tokensOf(text, shift), true, text.length);
  if (!document) throw new Error("The parser gave no document.");
  if (second) document.errors.push(new YAMLParseError([second.range[0], second.range[1]], "MULTIPLE_DOCS", SEVERAL));
  const [first, next] = document.errors.filter((error) => !isTolerated(error, text));
  // A tab after a colon is reported as indentation only because of the error behind it.
  const isEcho = first?.code === "TAB_AS_INDENT" && next?.pos[0] === first.pos[1] && text[first.pos[0] - 1] === ":";
  return { document, text, error: isEcho ? next : first };
}

/** The library points at the start of what it could not finish, but the mistake is often on a later line. */
export function failureOf({ code, message, pos: [offset] }: YAMLError, text: string): ParseFailure {
  if (code === "RESOURCE_EXHAUSTION") return { failure: "limit", message: TOO_DEEP, offset };
  if (!WORDED_BY_LIBRARY.has(code))
    return { failure: "syntax", message: CAUSES[code] ?? "This text is unexpected here", offset };
  if (code === "BAD_INDENT") return { failure: "syntax", message, offset: skipBlank(text, offset) };
  if (!message.startsWith("Nested mappings")) return { failure: "syntax", message, offset };
  const colon = offset + Math.max(0, text.slice(offset).search(/:(\s|$)/));
  const line = lineStart(text, colon);
  return line > offset
    ? { failure: "syntax", message: "This key is indented under a value", offset: skipBlank(text, line) }
    : { failure: "syntax", message: "A value with a colon and a space in it needs quotes", offset };
}

/**
 * Throws `ParseAbort` at a limit before the library builds its tree: it does so by recursion, and Node may not survive
 * a full stack.
 */
function* tokensOf(text: string, shift: number): Generator<CST.Token> {
  const parser = new Parser();
  let scalars = 0;
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    // The stack also holds the document and a scalar. The builder counts exactly.
    const isTooDeep = parser.stack.length > LIMITS.nesting + 2;
    const isTooLarge = lexeme === CST.SCALAR && ++scalars > LIMITS.yamlNodes;
    if (isTooDeep || isTooLarge) throw abortAtLimit(isTooDeep, shift + parser.offset - 1);
  }
  yield* parser.end();
}

function isTolerated({ code, message, pos }: YAMLError, text: string): boolean {
  return message.startsWith("Comments must be separated") || (code === "BAD_DQ_ESCAPE" && text[pos[0] + 1] === "'");
}

/** In go-yaml, brackets and quotes may go on at any indentation. Each that the library cut short is put on one line. */
function joinOutdented({ document, text }: LibraryParse): string {
  let joined = "";
  visit(document, (_, node) => {
    if (!(isCollection(node) && node.flow) && !(isScalar(node) && node.type?.startsWith("QUOTE"))) return undefined;
    const [start = 0, end = 0] = node.range ?? [];
    if (start < joined.length) return visit.SKIP;
    const whole = onOneLine(text, start);
    if (whole === undefined) return visit.BREAK;
    if (start + whole.length > end) joined += text.slice(joined.length, start) + whole;
    return visit.SKIP;
  });
  return joined + text.slice(joined.length);
}

/** The bracketed or quoted text that opens at `start`, with comments and line breaks as spaces; undefined if open. */
function onOneLine(text: string, start: number): string | undefined {
  const token = /"(?:[^"\\]|\\[^])*"|'(?:[^']|'')*'|#.*|[[\]{},:]|\s+|[^\s[\]{},:]+/y;
  token.lastIndex = start;
  let line = "";
  let depth = 0;
  do {
    const [found] = token.exec(text) ?? [];
    if (found === undefined) return undefined;
    if (found === "[" || found === "{") depth++;
    if (found === "]" || found === "}") depth--;
    line += found.replace(/^#.*|\\?[\r\n]/g, (blanked) => " ".repeat(blanked.length));
  } while (depth > 0);
  return line;
}
