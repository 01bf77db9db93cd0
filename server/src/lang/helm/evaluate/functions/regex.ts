// Sprig's regular expression functions. Each takes the pattern first, and the subject second.
import { GoRegexp } from "../../../../base/regexp";
import { boolDatum, listDatum, stringIn, textDatum, type Datum } from "../datum";
import type { Context, FunctionTable, TemplateFunction } from "./arguments";
import { onStrings } from "./strings";

const isMatch = onMatches((regexp, subject) => {
  const matches = regexp.findAll(subject, 1);
  return matches && boolDatum(matches.length > 0);
});

export const REGEXES: FunctionTable = {
  // Only this one takes an invalid pattern for no match. The others stop Helm.
  regexMatch: (args, context) => isMatch(args, context, boolDatum(false)),
  mustRegexMatch: isMatch,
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

type RegexFunction = (args: readonly Datum[], context: Context, ifInvalid?: Datum) => Datum | undefined;

function replacing(isLiteral: boolean): TemplateFunction {
  return onMatches((regexp, subject, third) => {
    const replacement = stringIn(third);
    return replacement === undefined ? undefined : regexp.replaceAll(subject, replacement, isLiteral);
  });
}

/** A subject that comes out unchanged keeps its origins. */
function onMatches(
  work: (regexp: GoRegexp, subject: string, third: Datum | undefined) => Datum | string | string[] | undefined,
): RegexFunction {
  return (args, { spend }, ifInvalid) => {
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
