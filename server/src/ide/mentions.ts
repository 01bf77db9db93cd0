// Searches the plain text of a scope for a key. Only the files that spell it, or may put it together, need a parse.
import type { Span } from "../base/span";
import { AUTOSCALER_TAG } from "../catalog/dialects";
import { inSlices } from "../project/slices";
import type { Workspace } from "../project/workspace";
import { isHclFile, isInComment } from "./outline";

/** The files of any build, and the scripts and settings that Terraform may hand to a node. */
const SEARCHED = /\.(ya?ml|json|tf|tofu|tfvars|tpl|tftpl|tmpl|gotmpl|j2|sh|bash|ps1|toml|hcl)$|^Kustomization$/i;

/** Where the key stands as a whole name, and outside comments. */
export function mentionsOf(key: string, file: string, text: string): Span[] {
  if (!text.includes(key)) return [];
  // A tag for the autoscaler has the key at the end of a path.
  const whole = new RegExp(String.raw`(?<=^|[^\w./-]|${AUTOSCALER_TAG})${escapeRegExp(key)}(?![\w./-])`, "g");
  return matchesInCode(whole, file, text, isHclFile(file));
}

/** The matches of a global pattern that lie outside comments. */
export function matchesInCode(pattern: RegExp, file: string, text: string, isHcl = false): Span[] {
  const found = [...text.matchAll(pattern)].filter(({ index }) => !isInComment(text, index, isHcl));
  return found.map(({ 0: whole, index }) => ({ file, start: index, end: index + whole.length }));
}

export function escapeRegExp(text: string): string {
  return text.replace(/[^\w/-]/g, "\\$&");
}

export type TextTest = (file: string, text: string) => boolean;

/** A file, and the others of its scope whose text passes a test. They are read in slices. */
export async function filesWhere(workspace: Workspace, near: string, test: TextTest): Promise<string[]> {
  const [files, found] = [workspace.scopes.of(near).find(SEARCHED), new Set([near])];
  await inSlices(files, (file) => test(file, workspace.textOf(file)) && found.add(file));
  return [...found];
}

/** Fills the cache in slices, so that what is then asked at once is quick. */
export async function inspectAll(workspace: Workspace, files: readonly string[]): Promise<void> {
  await workspace.prepare(files);
  await inSlices(files, (file) => workspace.inspectAround(file));
}

/** The holes in text that may put a key together: "${var.team}/gpu", {{ .Values.team }}/gpu, format("%s/gpu", var.team). */
const HOLE = String.raw`\$\{[^}\n]*\}|\{\{.*?\}\}|\$\w+|%[sv]`;
const PATTERN = new RegExp(String.raw`(?<![\w./-])[\w./-]*(?:(?:${HOLE})[\w./-]*)+`, "g");
const HOLES = new RegExp(`(?:${HOLE})+`);
const QUOTED_NAME = /"([\w./-]+)"/g;

/** Whether the text has holes between pieces of the key. A piece of signs alone, as in "${a}-${b}", says nothing. */
export function mayInterpolate(key: string, text: string): boolean {
  return [...text.matchAll(PATTERN)].some(([found]) => {
    const inner = found.startsWith("{{") && found.includes('"') && mayInterpolate(key, found.slice(2));
    const pieces = found.split(HOLES);
    const mayFit = pieces.some((piece) => /\w/.test(piece)) && pieces.every((piece) => key.includes(piece));
    return inner || (mayFit && new RegExp(`^${pieces.map(escapeRegExp).join(".*")}$`).test(key));
  });
}

/** The same for the expression of one key, which may also join or choose strings. */
export function maySpell(key: string, expression: string): boolean {
  const parts = [key, ...key.split("/"), ...key.split(/[/.-]/)];
  const strings = [...expression.matchAll(QUOTED_NAME)].map(([, name = ""]) => name.replace(/^[/.-]|[/.-]$/g, ""));
  return mayInterpolate(key, expression) || strings.some((name) => parts.includes(name));
}
