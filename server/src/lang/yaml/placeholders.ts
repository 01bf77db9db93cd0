// Recognizes text that another tool has yet to fill in, such as `${NAME}`. A value with such a placeholder is unknown.
import { mapLeaves, unknownBecause, type Value } from "../../base/value";

/** How envsubst, Flux, kustomize, Jinja, Go templates, ERB, ytt and hand-filled samples mark text to be filled in. */
const PLACEHOLDER =
  /\$[{(A-Za-z_]|\{[{%]|%[{(]|#\{.*\}|<%|\(@.{0,200}@\)|<[\w .:/|-]+>|__\w+__|^@\w+@$|^%\w+%$|^\(\(.+\)\)$/;

/** The placeholders that can make the YAML around them invalid. */
const BREAKING =
  /\{\{[^\n]{0,500}?\}\}|\{%[^\n]{0,500}?%\}|<%[^\n]{0,500}?%>|\$\{[^\n}]{0,500}\}|(?<=[:-] )([%@])\w+\1(?=\s|$)/g;

export function hasPlaceholder(text: string): boolean {
  return PLACEHOLDER.test(text);
}

/** The text with each such placeholder turned into a word of the same length. */
export function maskPlaceholders(text: string): string {
  return text.replace(BREAKING, (found) => "x".repeat(found.length));
}

/** For a value that was read with its placeholders kept: each string that has one becomes unknown. */
export function withoutPlaceholders(value: Value): Value {
  return mapLeaves(value, (leaf) =>
    leaf.kind === "scalar" && hasPlaceholder(leaf.text) ? unknownBecause("placeholder", leaf.origin) : leaf,
  );
}
