import { allItems, type BuiltIn, text, undecided, wholeNumber } from "./arguments";
import { builtFrom } from "./placeholders";
import { boolean, list, refuse, string } from "./values";

export const STRING_FUNCTIONS: Readonly<Record<string, BuiltIn>> = {
  lower: fromTexts((subject) => ascii(subject).toLowerCase()),
  upper: fromTexts((subject) => ascii(subject).toUpperCase()),
  title: fromTexts((subject) => ascii(subject).replace(/\b[a-z]/g, (letter) => letter.toUpperCase())),
  trimspace: fromTexts((subject) => ascii(subject).trim()),
  trimprefix: fromTexts((subject, prefix) => (subject.startsWith(prefix) ? subject.slice(prefix.length) : subject)),
  trimsuffix: fromTexts((subject, suffix) =>
    suffix && subject.endsWith(suffix) ? subject.slice(0, -suffix.length) : subject,
  ),
  startswith: fromTexts((subject, prefix) => subject.startsWith(prefix)),
  endswith: fromTexts((subject, suffix) => subject.endsWith(suffix)),
  strcontains: fromTexts((subject, part) => subject.includes(part)),

  replace([subject, search, replacement], { origin, reserve }) {
    const [wanted, inserted] = [text(search), text(replacement)];
    // Between slashes it is a regular expression in Go's dialect.
    if (wanted === "" || /^\/[^]*\/$/.test(wanted)) return undecided();
    const parts = text(subject).split(wanted);
    reserve(1, text(subject).length + parts.length * inserted.length);
    return string(parts.join(inserted), origin);
  },

  split([separator, subject], { origin, reserve }) {
    const parts = text(subject).split(text(separator) || undecided());
    reserve(parts.length, text(subject).length);
    // A part has no text of its own to edit, but lies in the string that it was cut from.
    const within = { span: subject?.origin.span ?? origin.span, trail: subject?.origin.trail };
    return list(
      parts.map((part) => builtFrom(subject ? [subject] : [], string(part, within))),
      origin,
    );
  },

  join([separator, ...lists], { origin, reserve }) {
    const [glue, parts] = [text(separator), lists.flatMap(allItems).map(text)];
    reserve(
      1,
      parts.reduce((sum, part) => sum + part.length + glue.length, 0),
    );
    return string(parts.join(glue), origin);
  },

  substr([subject, from, count], { origin }) {
    const [whole, offset, length] = [ascii(text(subject)), wholeNumber(from), wholeNumber(count)];
    if (offset < 0) return undecided();
    return string(whole.slice(offset, length < 0 ? undefined : offset + length), origin);
  },

  format([pattern, ...args], { origin, reserve }) {
    let used = 0;
    const result = text(pattern).replace(/%[^]?/g, (verb) => {
      if (verb === "%%") return "%";
      if (verb !== "%s" && verb !== "%d") return undecided();
      const argument = args[used++];
      const printed = verb === "%s" ? text(argument) : String(wholeNumber(argument));
      reserve(0, printed.length);
      return printed;
    });
    return used < args.length ? refuse() : string(result, origin);
  },
};

function fromTexts(compute: (...texts: string[]) => string | boolean): BuiltIn {
  return (args, { origin, reserve }) => {
    if (args.length !== compute.length) return refuse();
    const texts = args.map(text);
    reserve(0, texts[0]?.length);
    const result = compute(...texts);
    return typeof result === "string" ? string(result, origin) : boolean(result, origin);
  };
}

/** Go and JavaScript differ on the case, width and spacing of other characters. */
function ascii(subject: string): string {
  return /^[\t-\r -~]*$/.test(subject) ? subject : undecided();
}
