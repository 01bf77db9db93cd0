// The string functions that documents pass through, such as `indent`. Their results keep their pieces.
import { slice, stringOf } from "../../../../base/pieces";
import { isString, type Value } from "../../../../base/value";
import { endBefore, hasPieces, indentPieces, piecesOf, withPieces, type HclText } from "../../text/pieces";
import { builtFrom } from "../placeholders";
import { uneditable } from "../restrictions";
import { STRINGS, typed } from "../types";
import { invalid, list, string, undecided, unknown, unlessUndecided } from "../values";
import { allItems, ascii, taking, text, wholeNumber, type BuiltIn, type CallSite } from "./arguments";
import { compileRegexp, fromTexts } from "./string";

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

const plainTrimspace = fromTexts((subject) => ascii(subject).trim());

const plainJoin: BuiltIn = ([separator, ...lists], { origin, reserve }) => {
  const [glue, parts] = [text(separator), lists.flatMap(allItems).map(text)];
  const length = parts.reduce((sum, part) => sum + part.length + glue.length, 0);
  reserve(1, length);
  return string(parts.join(glue), origin);
};

const plainReplace = taking(3, 3, ([subject, search, replacement], site) => {
  const [whole, wanted, inserted] = [text(subject), text(search), text(replacement)];
  if (/^\/[^]*\/$/.test(wanted))
    return string(compileRegexp(wanted.slice(1, -1), site).replaceAll(whole, inserted) ?? undecided(), site.origin);
  const parts = wanted === "" ? ["", ...ascii(whole).split(""), ...(whole ? [""] : [])] : whole.split(wanted);
  site.reserve(1, whole.length + parts.length * inserted.length);
  return string(wanted + whole === "" ? inserted : parts.join(inserted), site.origin);
});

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

  trimspace: withTracedPieces(plainTrimspace, ([subject]) => {
    const pieces = piecesIn(subject);
    const whole = stringOf(pieces ?? []);
    // White space beside a gap may be in the middle of the text.
    if (!pieces || pieces.some(({ hole }) => hole === "gap")) return pieces;
    return slice(pieces, whole.length - whole.trimStart().length, endBefore(whole, /\s/));
  }),

  join: withTracedPieces(plainJoin, ([separator, parts, ...others], { origin }) => {
    if (parts?.kind !== "list" || parts.partial || others.length > 0 || !parts.items.some(hasPieces)) return undefined;
    if (!parts.items.every((item) => isString(item) || item.kind === "unknown")) return undefined;
    const glue = { text: text(separator), at: origin.span };
    return parts.items.flatMap((item, index) => [...(index > 0 ? [glue] : []), ...piecesOf(item)]);
  }),

  replace: withTracedPieces(plainReplace, ([subject, search, replacement], site) => {
    const [pieces, wanted] = [piecesIn(subject), text(search)];
    // Indentation that is added by replacing line breaks is not tracked, and a regular expression may match anything.
    if (!pieces || !replacement || wanted === "" || /^\/|\n/.test(wanted)) return undefined;
    const inserted = piecesOf(replacement).map((piece) => ({ ...piece, of: undefined }));
    return cutAt(pieces, wanted, site).flatMap((part, index) => [...(index > 0 ? inserted : []), ...part]);
  }),

  split([separator, subject = invalid()], site) {
    const parts = text(subject).split(text(separator) || undecided());
    site.reserve(parts.length, text(subject).length);
    const pieces = piecesIn(subject);
    const cuts = pieces && !pieces.some(({ hole }) => hole) ? cutAt(pieces, text(separator), site) : undefined;
    const items = parts.map((part, index) => {
      const item = builtFrom([subject], string(part, uneditable(subject.origin)));
      return cuts ? withPieces(item, cuts[index] ?? []) : item;
    });
    return typed(list(items, site.origin), STRINGS);
  },
};

type Trace = (args: readonly Value[], site: CallSite) => HclText | undefined;

/** The function's result, known or not, with the pieces that `trace` gives it. */
function withTracedPieces(plain: BuiltIn, trace: Trace): BuiltIn {
  return (args, site) => {
    const result = unlessUndecided(() => plain(args, site)) ?? unknown(site.origin);
    const pieces = trace(args, site);
    if (pieces) site.reserve(pieces.length);
    return pieces ? withPieces(result, pieces) : result;
  };
}

function piecesIn(value: Value | undefined): HclText | undefined {
  return value && hasPieces(value) ? value.pieces : undefined;
}

/** Splits at a separator. A piece that may be cut is no longer its value's whole text, nor what an encoder wrote. */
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
