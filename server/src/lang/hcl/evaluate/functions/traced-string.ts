// Wraps the string functions that documents pass through, such as `indent`, so that the result keeps its pieces.
import { slice, stringOf } from "../../../../base/pieces";
import { isString, type Value } from "../../../../base/value";
import { hasPieces, indentPieces, piecesOf, withPieces, type HclText } from "../../text/pieces";
import { invalid, string, unknown } from "../values";
import { text, unlessUndecided, wholeNumber, type BuiltIn, type CallSite } from "./arguments";
import { STRING_FUNCTIONS } from "./string";

const plainIndent: BuiltIn = ([width, subject], { origin, reserve }) => {
  const [spaces, lines] = [wholeNumber(width), text(subject).split("\n")];
  if (spaces < 0) return invalid();
  reserve(lines.length, lines.length * spaces);
  return string(lines.join(`\n${" ".repeat(spaces)}`), origin);
};

const plainChomp: BuiltIn = ([subject], { origin }) => {
  const whole = text(subject);
  return string(whole.slice(0, endBefore(whole, /[\r\n]/)), origin);
};

export const TRACED_STRING_FUNCTIONS: Readonly<Record<string, BuiltIn>> = {
  indent: withTracedPieces(plainIndent, ([width, subject], { reserve }) => {
    const pieces = piecesIn(subject);
    const spaces = wholeNumber(width);
    const lines = pieces ? stringOf(pieces).split("\n").length : 0;
    reserve(lines, lines * spaces);
    return pieces && spaces >= 0 ? indentPieces(pieces, spaces) : undefined;
  }),

  chomp: withTracedPieces(plainChomp, ([subject]) => {
    const pieces = piecesIn(subject);
    return pieces && slice(pieces, 0, endBefore(stringOf(pieces), /[\r\n]/));
  }),

  trimspace: withTracedPieces(STRING_FUNCTIONS.trimspace, ([subject]) => {
    const pieces = piecesIn(subject);
    const whole = stringOf(pieces ?? []);
    // White space beside a gap may be in the middle of the text.
    if (!pieces || pieces.some(({ hole }) => hole === "gap")) return pieces;
    return slice(pieces, whole.length - whole.trimStart().length, endBefore(whole, /\s/));
  }),

  join: withTracedPieces(STRING_FUNCTIONS.join, ([separator, parts, ...others], { origin }) => {
    if (parts?.kind !== "list" || parts.partial || others.length > 0 || !parts.items.some(hasPieces)) return undefined;
    if (!parts.items.every((item) => isString(item) || item.kind === "unknown")) return undefined;
    const glue = { text: text(separator), at: origin.span };
    return parts.items.flatMap((item, index) => [...(index > 0 ? [glue] : []), ...piecesOf(item)]);
  }),

  replace: withTracedPieces(STRING_FUNCTIONS.replace, ([subject, search, replacement], site) => {
    const [pieces, wanted] = [piecesIn(subject), text(search)];
    // Indentation that is added by replacing line breaks is not tracked, and a regular expression may match anything.
    if (!pieces || !replacement || wanted === "" || /^\/|\n/.test(wanted)) return undefined;
    const inserted = piecesOf(replacement).map((piece) => ({ ...piece, of: undefined }));
    return cutAt(pieces, wanted, site).flatMap((part, index) => [...(index > 0 ? inserted : []), ...part]);
  }),

  split(args, site) {
    const [separator, subject] = args;
    const result = STRING_FUNCTIONS.split?.(args, site) ?? invalid();
    const pieces = piecesIn(subject);
    if (result.kind !== "list" || !pieces || pieces.some(({ hole }) => hole)) return result;
    const parts = cutAt(pieces, text(separator), site);
    return { ...result, items: result.items.map((item, index) => withPieces(item, parts[index] ?? [])) };
  },
};

/** The function's result, known or not, with the pieces that `trace` gives it. */
function withTracedPieces(
  plain: BuiltIn | undefined,
  trace: (args: readonly Value[], site: CallSite) => HclText | undefined,
): BuiltIn {
  return (args, site) => {
    const result = unlessUndecided(() => plain?.(args, site)) ?? unknown(site.origin);
    const pieces = trace(args, site);
    if (pieces) site.reserve(pieces.length);
    return pieces ? withPieces(result, pieces) : result;
  };
}

function piecesIn(value: Value | undefined): HclText | undefined {
  return value && hasPieces(value) ? value.pieces : undefined;
}

/** Where the run of such characters at the end of a text begins. */
function endBefore(whole: string, character: RegExp): number {
  let end = whole.length;
  while (end > 0 && character.test(whole.charAt(end - 1))) end--;
  return end;
}

/**
 * Splits at a separator. A piece that may be cut is no longer the whole text of its value, nor what an encoder wrote.
 */
function cutAt(pieces: HclText, separator: string, { reserve }: CallSite): HclText[] {
  const parts = stringOf(pieces).split(separator);
  if (parts.length === 1) return [pieces];
  reserve(0, parts.length * pieces.length);
  const plain = pieces.map(({ text, at, written, literal, printedBy, hole }) => ({
    text,
    at,
    written,
    literal,
    printedBy,
    hole,
  }));
  let start = 0;
  return parts.map(({ length }) => slice(plain, start, (start += length + separator.length) - separator.length));
}
