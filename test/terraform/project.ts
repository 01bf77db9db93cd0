import { expect } from "vitest";
import { align } from "../../server/src/lang/hcl/edit/alignment";
import { check as checkAny } from "../support/check";
import { fixed, type Files } from "../support/project";

export { fixed, Project } from "../support/project";

/** Also asserts that each fix leaves the files as `terraform fmt` wants them. */
export async function check(files: Files, ...rules: readonly string[]) {
  const findings = await checkAny(files, ...rules);
  for (const finding of findings) {
    for (const { title } of finding.fixes) {
      for (const text of Object.values(fixed(files, finding, title))) expect(align(text), title).toBe(text);
    }
  }
  return findings;
}

/** A block as `terraform fmt` lays it out. The marks take no room. */
export function block(header: string, ...members: readonly string[]): string {
  const lines = members.flatMap((member) => member.replace(/\n$/, "").split("\n"));
  return `${header} {\n${lines.map((line) => (line ? `  ${line}\n` : "\n")).join("")}}\n`;
}

export function pod(...spec: readonly string[]): string {
  return block('resource "kubernetes_pod_v1" "web"', block("spec", ...spec));
}

export function templated(type: string, ...spec: readonly string[]): string {
  return block(`resource "${type}" "web"`, block("spec", block("template", block("spec", ...spec))));
}

/** Adds members at the end of a block. */
export function extend(text: string, ...members: readonly string[]): string {
  return text.slice(0, -2) + block("", ...members).slice(" {\n".length);
}

export function dynamic(type: string, collection: string, ...content: readonly string[]): string {
  return block(`dynamic "${type}"`, `for_each = ${collection}`, block("content", ...content));
}
