import { describe, expect, test } from "vitest";
import { TextDocument } from "vscode-languageserver-textdocument";
import type { Span } from "../../server/src/base/span";
import { CASES } from "../support/cases";
import { Editor, uriOf } from "../support/editor";
import { Folder } from "../support/folder";
import { nameOf, Project, type Files } from "../support/project";
import { IS_LONG } from "./support/runs";
import { combined, SAVINGS, type Saving } from "./support/savings";

const AS_IT_IS: Saving = { save: (text) => text, undo: (text) => text };

/** An ordinary run tries them a few at a time, and a long one also each by itself. */
const MIXES: readonly (keyof typeof SAVINGS)[][] = [
  ["tabs to indent HCL and JSON", "accents and emoji above", ".yml", "CRLF"],
  ["a tab after each colon or equals sign", "spaces and accents in names", "no final newline", "a byte order mark"],
  ...(IS_LONG ? Object.keys(SAVINGS).map((name) => [name as keyof typeof SAVINGS]) : []),
];

function saved(files: Files, { save, rename = (name) => name }: Saving): Files {
  return Object.fromEntries(Object.entries(files).map(([name, text]) => [rename(name), save(text, name)]));
}

/** All that a user sees. A place is the text before it and the text in it, found by line and column as an editor does. */
async function resultOf(files: Files, { undo }: Saving) {
  const project = await Project.open(files);
  for (const [name, text] of Object.entries(files)) project.edit(name, text);
  const placeOf = (span: Span) => {
    const lines = files[nameOf(span.file)].split(/(?<=\n)/);
    const { start, end } = project.workspace.rangeOf(span);
    const [before, through] = [start, end].map(({ line, character }) =>
      undo(lines.slice(0, line).join("") + (lines[line] ?? "").slice(0, character)),
    );
    const lineCount = before.split("\n").length;
    return `${undo(nameOf(span.file))}:${lineCount} ${before.slice(before.lastIndexOf("\n") + 1)}«${through.slice(before.length)}»`;
  };
  const findings = project.findings().sort((a, b) => undo(a.at.file).localeCompare(undo(b.at.file)));
  return {
    findings: findings.map(({ rule, severity, message, at, related, fixes }) => [
      `${placeOf(at)} ${severity} ${rule}: ${undo(message)}`,
      ...related.map(({ at, message }) => `${placeOf(at)} ${undo(message)}`),
      ...fixes.map(({ title, applicability }) => `${applicability}: ${undo(title)}`),
    ]),
    fixed: findings.flatMap(({ fixes }) =>
      fixes.flatMap(({ changes }) =>
        [...new Set(changes.map(({ file }) => file))].map((file) => {
          const [name, own] = [nameOf(file), changes.filter((change) => change.file === file)];
          own.sort((a, b) => a.start - b.start || a.end - b.end);
          const edits = own.map((change) => ({ range: project.workspace.rangeOf(change), newText: change.text }));
          return { name, text: TextDocument.applyEdits(TextDocument.create(name, "", 0, files[name]), edits) };
        }),
      ),
    ),
  };
}

/** One has a .yml to begin with, which cannot be told from a renamed file. No editor saves the other, which is encrypted. */
const LEFT_OUT = ["harm/kindless-ansible-vars", "harm/unrelated-encrypted-tfvars"];

describe("each case has the findings and the fixes of its clean files", () => {
  const clean = new Map<string, ReturnType<typeof resultOf>>();

  test.each(MIXES.map((names) => [names.join(", "), names] as const))(
    "with %s",
    { timeout: 300_000 },
    async (_, names) => {
      const saving = combined(...names.map((name) => SAVINGS[name]));
      let changed = 0;
      for (const { name, files } of CASES.filter(({ name }) => !LEFT_OUT.includes(name))) {
        const other = saved(files, saving);
        if (JSON.stringify(other) === JSON.stringify(files)) continue;
        changed++;
        if (!clean.has(name)) clean.set(name, resultOf(files, AS_IT_IS));
        const [expected, found] = [await clean.get(name)!, await resultOf(other, saving)];
        expect.soft(found.findings, name).toEqual(expected.findings);
        expect
          .soft(
            found.fixed.map(({ text }) => (saving.isOptional ? saving.undo(text) : text)),
            name,
          )
          .toEqual(
            expected.fixed.map(({ name, text }) =>
              saving.isOptional ? saving.undo(saving.save(text, name)) : saving.save(text, name),
            ),
          );
      }
      expect(changed, "cases that it changes").toBeGreaterThan(CASES.length / 4);
    },
  );
});

test(
  "--unsafe-fixes leaves cases as it leaves the clean ones, with a BOM and CRLF, in a folder with accents",
  { timeout: 300_000 },
  async () => {
    const save = (text: string) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
    const folder = new Folder();
    const fixable = CASES.filter(({ isFixable }) => isFixable).filter((_, index) => IS_LONG || index % 8 === 0);
    const pathOf = (title: string, name: string) => `Mes données 😀/${title} #1 (50%)/${name}`;
    // A .git makes each case a scope of its own.
    for (const { name: title, files } of fixable)
      for (const [name, text] of Object.entries({ ...files, ".git/HEAD": "" }))
        folder.write(pathOf(title, name), save(text));

    expect(folder.run(["check", "--unsafe-fixes"]).stderr).toBe("");
    for (const { name: title, files } of fixable) {
      const settled = (await Project.open(files)).settled("all");
      expect(settled, title).not.toEqual(files);
      for (const [name, text] of Object.entries(settled))
        expect.soft(folder.read(pathOf(title, name)), title).toBe(save(text));
    }
  },
);

test("columns count UTF-16 units, and a byte order mark as none, on the command line and over LSP", async () => {
  const ENTRY = '[{"key": "a", "operator": «"exists"»}]';
  const pod = (tolerations: string) =>
    `{"apiVersion": "v1", "kind": "PodTemplate", "metadata": {"annotations": {"a": "é😀"}}, "template": {"spec": {"tolerations": ${tolerations}}}}`;
  const marked: Files = {
    "app é/values.yaml": `{a: é😀, tolerations: ${ENTRY}}`,
    "main é.tf": `resource "kubernetes_manifest" "é" { manifest = ${pod(ENTRY)} }`,
    "pod é.json": pod(ENTRY),
    "pod 😀.yml": pod(ENTRY),
  };
  const unmarked = (text: string) => text.replace(/[«»]/g, "");
  const folder = new Folder({
    "app é/Chart.yaml": "apiVersion: v2\nname: app\nversion: 1.0.0\n",
    "app é/templates/pod.yaml": "apiVersion: v1\nkind: Pod\nspec:\n  tolerations: {{ toJson .Values.tolerations }}\n",
    ...Object.fromEntries(Object.entries(marked).map(([name, text]) => [name, `\uFEFF${unmarked(text)}`])),
  });
  const printed = JSON.parse(folder.run(["check", "--format", "json"]).stdout).findings;
  expect(printed).toMatchObject(
    Object.entries(marked).map(([file, text]) => ({
      file,
      start: { line: 1, column: text.indexOf("«") + 1 },
      end: { line: 1, column: text.indexOf("»") },
    })),
  );

  const editor = await Editor.start([folder.root], { pulls: true });
  for (const [name, text] of Object.entries(marked)) {
    const uri = uriOf(folder.path(name));
    const [start, end] = [text.indexOf("«"), text.indexOf("»") - 1].map((character) => ({ line: 0, character }));
    editor.open(uri, unmarked(text));
    expect((await editor.pull(uri)).items).toMatchObject([{ range: { start, end } }]);
    editor.apply((await editor.actions(uri, start))[0].edit);
    expect(editor.text(uri)).toBe(unmarked(text).replace("exists", "Exists"));
  }
});
