import fc from "fast-check";
import { expect, test } from "vitest";
import { CASES } from "./support/cases";
import { Project } from "./support/project";

const TYPED = [
  "",
  "\n",
  " ",
  "\t",
  "-",
  "- ",
  ":",
  "#",
  '"',
  "'",
  "[",
  "]",
  "{",
  "}",
  "{{",
  "}}",
  "&a ",
  "*a",
  "|",
  ",",
  "=",
  "é😀",
];

const faulty = CASES.filter(({ expected }) => expected.length > 0);
const edits = fc.record({ file: fc.nat(), at: fc.nat(), cut: fc.nat(12), typed: fc.constantFrom(...TYPED) });

test("after any slip of the hand, nothing fails, and the cached findings are those of a fresh check", async () => {
  const property = fc.asyncProperty(
    fc.constantFrom(...faulty),
    fc.array(edits, { minLength: 1, maxLength: 3 }),
    async (testCase, slips) => {
      const files = { ...testCase.files };
      const names = Object.keys(files).filter((name) => name !== ".taintlint.yaml");
      const project = await Project.open(files);
      for (const { file, at, cut, typed } of slips) {
        project.findings();
        const name = names[file % names.length] ?? "";
        const text = files[name] ?? "";
        const start = at % (text.length + 1);
        files[name] = text.slice(0, start) + typed + text.slice(start + cut);
        project.edit(name, files[name]);
      }
      const fresh = await Project.open(files);
      const findings = fresh.findings();
      expect(project.findings()).toEqual(findings);
      for (const span of findings.flatMap(({ at, related, fixes }) => [
        at,
        ...related.map(({ at }) => at),
        ...fixes.flatMap(({ changes }) => changes),
      ])) {
        expect(fresh.paths).toContain(span.file);
        expect(0 <= span.start && span.start <= span.end && span.end <= fresh.workspace.textOf(span.file).length).toBe(
          true,
        );
      }
      const settled = fresh.settled("all");
      expect((await Project.open(settled)).settled("all")).toEqual(settled);
    },
  );
  await fc.assert(property, { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 600) });
}, 600_000);
