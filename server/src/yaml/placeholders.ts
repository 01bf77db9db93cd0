/** How envsubst, Flux, kustomize, Jinja, Go templates, ERB and hand-filled samples mark text to be filled in. */
const PLACEHOLDER = /\$[{(A-Za-z_]|\{[{%]|%[{(]|<%|<[\w .:/|-]+>|__\w+__|^@\w+@$|^%\w+%$|^\(\(.+\)\)$/;

/** Those that can break the YAML around them. */
const BRACED = /\{\{[^\n]{0,500}?\}\}|\{%[^\n]{0,500}?%\}|<%[^\n]{0,500}?%>|\$\{[^\n}]{0,500}\}/g;

export function hasPlaceholder(text: string): boolean {
  return PLACEHOLDER.test(text);
}

/** The text with each such placeholder turned into a word of the same length. */
export function maskPlaceholders(text: string): string {
  return text.replace(BRACED, (found) => "x".repeat(found.length));
}
