// Text that may put a key together: "${var.team}/gpu", {{ .Values.team }}/gpu, format("%s/gpu", var.team).
import { literally } from "../mentions";

const HOLE = String.raw`\$\{[^}\n]*\}|\{\{.*?\}\}|\$\w+|%[sv]`;
const PATTERN = new RegExp(String.raw`(?<![\w./-])[\w./-]*(?:(?:${HOLE})[\w./-]*)+`, "g");
const HOLES = new RegExp(`(?:${HOLE})+`);
const QUOTED_NAME = /"([\w./-]+)"/g;

/** Whether the text has holes between pieces of the key. A piece of signs alone, as in "${a}-${b}", says nothing. */
export function mayInterpolate(key: string, text: string): boolean {
  return [...text.matchAll(PATTERN)].some(([found]) => {
    const inner = found.startsWith("{{") && found.includes('"') && mayInterpolate(key, found.slice(2));
    const pieces = found.split(HOLES);
    return inner || (pieces.some((piece) => /\w/.test(piece)) && fitsAround(key, pieces));
  });
}

/** The same for the expression of one key, which may also join or choose strings. */
export function maySpell(key: string, expression: string): boolean {
  const parts = [key, ...key.split("/"), ...key.split(/[/.-]/)];
  const strings = [...expression.matchAll(QUOTED_NAME)].map(([, name = ""]) => name.replace(/^[/.-]|[/.-]$/g, ""));
  return mayInterpolate(key, expression) || strings.some((name) => parts.includes(name));
}

function fitsAround(key: string, pieces: readonly string[]): boolean {
  return pieces.every((piece) => key.includes(piece)) && new RegExp(`^${pieces.map(literally).join(".*")}$`).test(key);
}
