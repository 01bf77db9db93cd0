// Characters that act on a terminal or on the order of a line, and so must not pass from a file to the user as they are.
const CONTROLS = /[\p{Cc}\p{Bidi_Control}\u2028\u2029\uFEFF\uFFFE\uFFFF]/gu;

/** Each character keeps its column, and so a tab stays. */
export function withoutControls(text: string): string {
  return text.replace(CONTROLS, (found) => (found === "\t" ? found : "\uFFFD"));
}

/** As JSON and HCL both spell one UTF-16 unit. */
export function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** JSON that means the same. `JSON.stringify` itself escapes only the first 32 characters. */
export function withEscapes(json: string): string {
  return json.replace(CONTROLS, (found) => (found === "\n" ? found : unicodeEscape(found)));
}

/** It is a string in YAML too. */
export function jsonString(text: string): string {
  return withEscapes(JSON.stringify(text));
}

/** SARIF viewers and VS Code's notifications make a link of `[text](target)`, and agree on no escape for it. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "] (");
}
