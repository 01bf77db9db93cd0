import { isNull, type Value } from "../../../../base/value";
import { builtFrom } from "../placeholders";
import { STRINGS, typed, typeOf } from "../types";
import { asTruth, invalid, list, string, undecided } from "../values";
import { allItems, number, plainAscii, text, wholeNumber, type BuiltIn, type CallSite } from "./arguments";

interface Verb {
  readonly flags: string;
  readonly width: number;
  readonly precision: number | undefined;
  readonly letter: string;
}

const VERB = /%%|%([-+# 0]*)([1-9]\d*)?(?:\.(\d*))?(?:\[([1-9]\d*)\])?([a-zA-Z]?)/g;
const BASES: Readonly<Record<string, number>> = { b: 2, o: 8, d: 10, x: 16, X: 16 };

export const format: BuiltIn = ([pattern, ...args], site) => string(fill(text(pattern), args, site), site.origin);

export const formatList: BuiltIn = ([pattern, ...args], site) => {
  const template = text(pattern);
  if (args.some((argument) => argument.kind === "unknown" || isNull(argument))) return undecided();
  const columns = args.map((argument) => (argument.kind === "list" ? allItems(argument) : undefined));
  const [length = 1, ...others] = new Set(columns.flatMap((items) => items?.length ?? []));
  if (others.length > 0) return invalid();
  site.reserve(length * (args.length + 1));
  const lines = Array.from({ length }, (_, row) => {
    const cells = args.map((argument, column) => columns[column]?.[row] ?? argument);
    const line = string(fill(template, cells, site), { span: site.origin.span });
    return builtFrom([pattern ?? invalid(), ...cells], line);
  });
  return typed(list(lines, site.origin), STRINGS);
};

function fill(pattern: string, args: readonly Value[], { reserve }: CallSite): string {
  // Terraform does not even read the pattern while an argument is a bare null.
  if (args.some((argument) => isNull(argument) && /any|unsure/.test(typeOf(argument).kind))) return undecided();
  let [result, done, next, highest] = ["", 0, 0, 0];
  reserve(0, pattern.length);
  for (const match of pattern.matchAll(VERB)) {
    const [whole, flags = "", width = "0", places, position, letter = ""] = match;
    result += pattern.slice(done, match.index);
    done = match.index + whole.length;
    if (whole === "%%") {
      result += "%";
      continue;
    }
    next = position ? Number(position) : next + 1;
    highest = Math.max(highest, next);
    const precision = places === undefined ? undefined : Number(places);
    const verb = { flags, width: Number(width), precision, letter };
    reserve(0, verb.width + (precision ?? 0));
    const printed = print(args[next - 1] ?? invalid(), verb);
    reserve(0, printed.length);
    result += printed;
  }
  return highest < args.length ? invalid() : result + pattern.slice(done);
}

function print(value: Value, verb: Verb): string {
  const { letter, flags, precision } = verb;
  const base = BASES[letter];
  if (base !== undefined) {
    const whole = wholeNumber(value);
    if (precision !== undefined) return undecided();
    const digits = Math.abs(whole).toString(base);
    return signed(whole, letter === "X" ? digits.toUpperCase() : digits, verb);
  }
  switch (letter) {
    case "s":
      return padded(clipped(text(value), precision), verb);
    case "q":
      return padded(quoted(clipped(text(value), precision)), verb);
    case "t":
      return String(asTruth(value) ?? undecided());
    case "f": {
      const [amount, places] = [number(value), precision ?? 6];
      const [whole = "", fraction = ""] = String(Math.abs(amount)).split(".");
      // Rounding would hang on binary digits that a double does not have.
      if (fraction.length > places || places > 15 || /e/.test(whole + fraction) || amount === 0) return undecided();
      return signed(amount, places === 0 ? whole : `${whole}.${fraction.padEnd(places, "0")}`, verb);
    }
    case "v":
      if (value.kind !== "scalar" || isNull(value) || flags.includes("#")) return undecided();
      // Large and small numbers get an exponent.
      return value.type === "number" && !/^-?\d{1,5}$/.test(text(value)) ? undecided() : padded(text(value), verb);
    default:
      return /[eEgG]/.test(letter) ? undecided() : invalid();
  }
}

function clipped(subject: string, precision: number | undefined): string {
  return precision ? plainAscii(subject).slice(0, precision) : subject;
}

function quoted(subject: string): string {
  return /[^\t\n -~]|[<>&]/.test(subject) ? undecided() : JSON.stringify(subject);
}

function padded(subject: string, { flags, width }: Verb): string {
  if (width === 0) return subject;
  const filler = flags.includes("0") ? "0" : " ";
  return flags.includes("-") ? plainAscii(subject).padEnd(width, filler) : plainAscii(subject).padStart(width, filler);
}

function signed(amount: number, digits: string, { flags, width }: Verb): string {
  if (flags.includes("#") || (flags.includes("-") && flags.includes("0"))) return undecided();
  const sign = amount < 0 ? "-" : flags.includes("+") ? "+" : flags.includes(" ") ? " " : "";
  if (flags.includes("0")) return sign + digits.padStart(width - sign.length, "0");
  return flags.includes("-") ? (sign + digits).padEnd(width) : (sign + digits).padStart(width);
}
