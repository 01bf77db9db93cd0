import { allDefined } from "../../../../base/collections";
import { slice, stringOf } from "../../../../base/pieces";
import { GoRegexp } from "../../../../base/regexp";
import {
  boolDatum,
  listDatum,
  newPiece,
  NIL,
  plain,
  stringIn,
  textDatum,
  unknownDatum,
  type Datum,
  type Text,
} from "../datum";
import { printed } from "../print";
import { indent, trim } from "../text";
import type { Context, FunctionTable, TemplateFunction } from "./arguments";

const WIDEST_INDENT = 1000;

export const STRINGS: FunctionTable = {
  indent: (args) => indented(args, []),
  nindent: (args) => indented(args, plain("\n")),
  trim: ([value = NIL]) => (value.kind === "text" ? textDatum(trim(value.text)) : undefined),
  trimPrefix: trimming((whole, part) => [whole.startsWith(part) ? part.length : 0, whole.length]),
  trimSuffix: trimming((whole, part) => [0, whole.length - (whole.endsWith(part) ? part.length : 0)]),
  trimAll: trimming((whole, cutset) => {
    let [start, end] = [0, whole.length];
    while (start < end && cutset.includes(whole.charAt(start))) start++;
    while (end > start && cutset.includes(whole.charAt(end - 1))) end--;
    return [start, end];
  }),
  quote: quoting('"', (content) => JSON.stringify(content).slice(1, -1)),
  squote: quoting("'", (content) => content),
  toString: ([value = NIL]: readonly Datum[], { meter }: Context) =>
    value.kind === "text" ? value : textDatum(value.kind === "nil" ? "<nil>" : printed(value, meter)),
  print: (values, context) => joined(values, "", context),
  cat(values, context) {
    const given = values.filter(({ kind }) => kind !== "nil");
    return joined(given, " ", context);
  },
  join([separator, items], context) {
    const between = stringIn(separator);
    return between !== undefined && items?.kind === "list" ? joined(items.items, between, context) : undefined;
  },
  printf([format, ...values], { meter }) {
    const parts = stringIn(format)?.split(/(%.)/);
    if (!parts) return undefined;
    const rest = [...values];
    const pieces = parts.flatMap((part, index): Text => {
      if (index % 2 === 0 || part === "%%") return plain(index % 2 === 0 ? part : "%");
      const value = rest.shift() ?? NIL;
      const fits =
        part === "%v" ||
        (part === "%s" && value.kind === "text") ||
        (part === "%d" && value.kind === "number" && !value.float);
      return printed(fits ? value : unknownDatum(part, [value]), meter);
    });
    return textDatum(pieces);
  },
  lower: onStrings(([value = ""]) => value.toLowerCase()),
  upper: onStrings(([value = ""]) => value.toUpperCase()),
  title: onStrings(([value = ""]) => value.replace(/\b[a-z]/g, (letter) => letter.toUpperCase())),
  replace: onStrings(([old = "", replacement = "", value = ""]) => value.split(old).join(replacement)),
  contains: onStrings(([part = "", value = ""]) => boolDatum(value.includes(part))),
  hasPrefix: onStrings(([part = "", value = ""]) => boolDatum(value.startsWith(part))),
  hasSuffix: onStrings(([part = "", value = ""]) => boolDatum(value.endsWith(part))),
  splitList: onStrings(([separator = "", value = ""]) => listDatum(value.split(separator).map(textDatum))),
  repeat([count, value], { meter }) {
    const content = stringIn(value);
    if (count?.kind !== "number" || count.value < 0 || content === undefined) return undefined;
    meter(0, count.value * content.length);
    return { ...textDatum(content.repeat(count.value)), guessed: count.guessed ?? value?.guessed };
  },
  trunc([length, value]) {
    const content = stringIn(value);
    if (length?.kind !== "number" || content === undefined) return undefined;
    const kept = length.value < 0 ? content.slice(length.value) : content.slice(0, length.value);
    return kept === content ? value : { ...textDatum(kept), guessed: value?.guessed };
  },

  // These take the pattern first, and the subject second. An invalid pattern stops Helm, except in `regexMatch`.
  regexMatch: onMatches(isMatch, boolDatum(false)),
  mustRegexMatch: onMatches(isMatch),
  regexFind: onMatches((regexp, subject) => {
    const matches = regexp.findAll(subject, 1);
    return matches && (matches[0]?.groups[0] ?? "");
  }),
  regexFindAll: onMatches((regexp, subject, most) =>
    most?.kind === "number" && !most.float
      ? regexp.findAll(subject, most.value)?.map(({ groups }) => groups[0] ?? "")
      : undefined,
  ),
  regexSplit: onMatches((regexp, subject, most) =>
    most?.kind === "number" && !most.float ? regexp.split(subject, most.value) : undefined,
  ),
  regexReplaceAll: replacing(false),
  regexReplaceAllLiteral: replacing(true),
  regexQuoteMeta: onStrings(([text = ""]) => text.replace(/[\\.+*?()|[\]{}^$]/g, "\\$&")),
};

function indented([width, value = NIL]: readonly Datum[], before: Text): Datum | undefined {
  if (width?.kind !== "number" || width.value < 0 || width.value > WIDEST_INDENT) return undefined;
  const given = value.kind === "text" || value.kind === "unknown" ? value : unknownDatum("indent", [value]);
  // Even an unknown text has a known place.
  return textDatum(before.concat(indent(given.kind === "text" ? given.text : [newPiece("", given)], width.value)));
}

function trimming(rangeOf: (whole: string, part: string) => readonly [number, number]): TemplateFunction {
  return ([part, value]) => {
    const affix = stringIn(part);
    if (affix === undefined || value?.kind !== "text") return undefined;
    return textDatum(slice(value.text, ...rangeOf(stringOf(value.text), affix)));
  };
}

function quoting(mark: string, escape: (content: string) => string): TemplateFunction {
  return ([value = NIL, ...others], { meter }) => {
    if (others.length > 0) return undefined;
    const pieces = printed(value, meter);
    if (value.kind === "nil") return textDatum(pieces);
    const escaped = pieces.map((piece) =>
      escape(piece.text) === piece.text ? piece : { ...piece, text: escape(piece.text), written: undefined },
    );
    return textDatum([...plain(mark), ...escaped, ...plain(mark)]);
  };
}

function joined(values: readonly Datum[], separator: string, { meter }: Context): Datum {
  return textDatum(values.flatMap((value, index) => [...plain(index > 0 ? separator : ""), ...printed(value, meter)]));
}

/** A string that comes out unchanged keeps its origins. */
function onStrings(work: (args: readonly string[]) => string | Datum): TemplateFunction {
  return (args) => {
    const strings = allDefined(args.map(stringIn));
    if (!strings) return undefined;
    const result = work(strings);
    if (result === strings.at(-1)) return args.at(-1);
    return typeof result === "string" ? { ...textDatum(result), guessed: args.some(({ guessed }) => guessed) } : result;
  };
}

function isMatch(regexp: GoRegexp, subject: string): Datum | undefined {
  const matches = regexp.findAll(subject, 1);
  return matches && boolDatum(matches.length > 0);
}

function replacing(isLiteral: boolean): TemplateFunction {
  return onMatches((regexp, subject, third) => {
    const replacement = stringIn(third);
    return replacement === undefined ? undefined : regexp.replaceAll(subject, replacement, isLiteral);
  });
}

/** A subject that comes out unchanged keeps its origins. */
function onMatches(
  work: (regexp: GoRegexp, subject: string, third: Datum | undefined) => Datum | string | string[] | undefined,
  ifInvalid?: Datum,
): TemplateFunction {
  return (args, { spend }) => {
    const [pattern, subject] = [stringIn(args[0]), stringIn(args[1])];
    if (pattern === undefined || subject === undefined) return undefined;
    const regexp = GoRegexp.compile(pattern, spend);
    if (regexp === "invalid") return ifInvalid;
    const result = regexp && work(regexp, subject, args[2]);
    if (result === subject) return args[1];
    const guessed = args.some((each) => each.guessed);
    const made = (text: string): Datum => ({ ...textDatum(text), guessed });
    if (Array.isArray(result)) return listDatum(result.map(made));
    return typeof result === "string" ? made(result) : result;
  };
}
