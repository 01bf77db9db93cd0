// The one harness for findings and fixes. Whatever it demands of a fix, it demands of every rule's.
import { expect } from "vitest";
import { applyChanges } from "../../server/src/base/span";
import type { Finding } from "../../server/src/lint/finding";
import { fixed, mapTexts, nameOf, Project, unmarked, type Files } from "./project";

/** Asserts the ranges marked with «», their rules, and that every fix is sound. */
export async function check(files: Files, ...rules: readonly string[]) {
  const findings = await checkMarks(files, ...rules);
  await verifyFixes(files, findings);
  return findings;
}

/** For an input with a second fault behind the first, which a fix rightly brings to light. */
export async function checkMarks(files: Files, ...rules: readonly string[]) {
  const findings = (await Project.open(files)).verifiedFindings();
  const marked = mapTexts(unmarked(files), (text, name) => {
    const spans = findings.map(({ at }) => at).filter(({ file }) => nameOf(file) === name);
    const marks = spans.flatMap((at) => [
      { ...at, end: at.start, text: "«" },
      { ...at, start: at.end, text: "»" },
    ]);
    return applyChanges(text, marks);
  });
  expect(marked, findings.map(({ rule, message }) => `${rule}: ${message}\n`).join("")).toEqual(files);
  expect(findings.map(({ rule }) => rule)).toEqual(rules);
  return findings;
}

/** A fix may bring findings of the `allowed` rules to light. */
export async function verifyFixes(marked: Files, findings: readonly Finding[], allowed: readonly string[] = []) {
  const files = unmarked(marked);
  for (const finding of findings) {
    for (const { title, safe, changes } of finding.fixes) {
      const after = fixed(files, finding, title);
      const left = (await Project.open(after)).findings();
      const count = (some: readonly Finding[], rule: string) =>
        some.filter(
          (each) =>
            each.rule === rule &&
            (each.severity !== "info" || each.severity === finding.severity || rule === "not-checked"),
        ).length;

      expect(count(left, finding.rule), `"${title}" ends the finding`).toBeLessThan(count(findings, finding.rule));
      for (const { rule, message } of left.filter((each) => !allowed.includes(each.rule))) {
        expect(count(left, rule), `"${title}" causes: ${message}`).toBeLessThanOrEqual(count(findings, rule));
      }
      for (const [name, before] of Object.entries(files)) {
        const own = changes
          .filter(({ file }) => nameOf(file) === name)
          .toSorted((a, b) => a.start - b.start || a.end - b.end);
        const bounds = [0, ...own.flatMap(({ start, end }) => [start, end]), before.length];
        expect(bounds, `"${title}" has edits in order and in bounds`).toEqual(bounds.toSorted((a, b) => a - b));
        const text = after[name] ?? "";
        if (text.includes("\n") || text === before)
          expect(lineEndsOf(text), `"${title}" keeps the line ends`).toEqual(lineEndsOf(before));
        if (safe && finding.rule !== "unused-ignore")
          expect(commentsOf(text), `"${title}" keeps the comments`).toEqual(commentsOf(before));
      }
    }
  }
  if (findings.length === 0) return;

  const settled = (await Project.open(files)).settled("all");
  expect((await Project.open(settled)).settled("all"), "fixing again changes nothing").toEqual(settled);
  const edited = new Set(
    findings.flatMap(({ fixes }) => fixes.flatMap(({ changes }) => changes.map(({ file }) => nameOf(file)))),
  );
  for (const name of allowed.length === 0 ? Object.keys(files) : [])
    if (!edited.has(name)) expect(settled[name], `${name} has no fix`).toBe(files[name]);
}

const lineEndsOf = (text: string) => ({
  kinds: [...new Set(text.match(/\r?\n|\r/g))].sort(),
  isFinal: text.endsWith("\n"),
});

const commentsOf = (text: string) => (text.match(/(?<=^|\s)#.*/g) ?? []).sort();

/** For one file with one finding: asserts that too, and what its first fix, or the one with this title, makes of it. */
export async function checkFix(
  faulty: string,
  rule: string,
  repaired: string,
  options: { title?: string; safe?: boolean; name?: string } = {},
) {
  const { title, safe, name = "app.yaml" } = options;
  for (const newline of ["\n", "\r\n"]) {
    const files = { [name]: faulty.replaceAll("\n", newline) };
    const [finding] = await check(files, rule);
    expect(fixed(files, finding, title)[name]).toBe(repaired.replaceAll("\n", newline));
    if (safe !== undefined)
      expect(finding?.fixes.find((fix) => title === undefined || fix.title === title)?.safe).toBe(safe);
  }
}
