// The constants of a Go template, which are spelt as in Go.

const CONSTANTS = new Map([
  ["true", true],
  ["false", false],
  ["nil", null],
]);
const ESCAPES: Readonly<Record<string, string>> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };
const BYTE = /\\(x[\da-fA-F]{2}|[0-3][0-7]{2})/g;
const ESCAPE = new RegExp(
  String.raw`((?:${BYTE.source}){1,4096})|\\(u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|.)`,
  "g",
);

/** Undefined for a token that is no constant. */
export function literalOf(token: string): string | number | boolean | null | undefined {
  if (token.startsWith('"') || token.startsWith("`")) return unquoteGo(token);
  if (token.startsWith("'")) return bytesIn(token)[0] ?? unquoteGo(token).codePointAt(0) ?? 0;
  return /^[-+]?\.?\d/.test(token) ? numberOf(token.replaceAll("_", "").toLowerCase()) : CONSTANTS.get(token);
}

export function unquoteGo(token: string): string {
  const inner = token.slice(1, -1);
  if (token.startsWith("`")) return inner.replaceAll("\r", "");
  if (!inner.includes("\\")) return inner;
  return inner.replace(ESCAPE, (_, bytes: string | undefined, __, code: string) => {
    // A string is UTF-8, so several bytes may spell one character.
    if (bytes !== undefined) return new TextDecoder().decode(Uint8Array.from(bytesIn(bytes)));
    return code.length > 1 ? String.fromCodePoint(parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? code);
  });
}

function bytesIn(text: string): number[] {
  return [...text.matchAll(BYTE)].map(([, code = ""]) => Number(code.startsWith("x") ? `0${code}` : `0o${code}`));
}

function numberOf(token: string): number {
  if (/^[-+]/.test(token)) return token.startsWith("-") ? 0 - numberOf(token.slice(1)) : numberOf(token.slice(1));
  const [, whole, fraction = "", exponent] = /^0x([\da-f]*)(?:\.([\da-f]*))?p([-+]?\d+)$/.exec(token) ?? [];
  if (whole !== undefined) return parseInt(whole + fraction, 16) * 2 ** (Number(exponent) - 4 * fraction.length);
  return Number(/^0\d+$/.test(token) ? `0o${token}` : token);
}
