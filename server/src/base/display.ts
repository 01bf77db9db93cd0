// Prepares text for display: escapes, quotes and plurals. The client bundles this file, so it imports nothing.

/** Characters that control a terminal or reorder a line, and so must not pass from a file to the user as they are. */
const CONTROLS = /[\p{Cc}\p{Bidi_Control}\u2028\u2029\uFEFF\uFFFE\uFFFF]/gu;

/** Replaces each control character by one "\uFFFD". Tabs stay, so that columns do not move. */
export function withoutControls(text: string): string {
  return text.replace(CONTROLS, (found) => (found === "\t" ? found : "\uFFFD"));
}

/** As JSON and HCL both spell one UTF-16 unit. */
export function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** Escapes the control characters in JSON text. `JSON.stringify` itself escapes only those below U+0020. */
export function withEscapes(json: string): string {
  return json.replace(CONTROLS, (found) => (found === "\n" ? found : unicodeEscape(found)));
}

/** A string literal for JSON, which is valid in YAML too. */
export function jsonString(text: string): string {
  return withEscapes(JSON.stringify(text));
}

/** SARIF viewers and VS Code's notifications make a link of `[text](target)`, and agree on no escape for it. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "] (");
}

/** "2,000,000". The first call of `toLocaleString` would take 10 ms, and some messages are made at start-up. */
export function withCommas(whole: number): string {
  return String(whole).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** "1 pool", "2 pools" */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}

const LONGEST_QUOTE = 70;

/** A user's text for a message: in quotes, on one line, and short. */
export function quote(text: string): string {
  return jsonString(text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE - 1)}…` : text);
}

/** "a, b or c" */
export function either(words: readonly string[]): string {
  return words.length > 1 ? `${words.slice(0, -1).join(", ")} or ${words.at(-1) ?? ""}` : words.join("");
}
