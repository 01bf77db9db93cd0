import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import fc from "fast-check";
import { expect, test } from "vitest";
import { realDisk } from "../../server/src/host/disk";
import { checkFiles } from "../../server/src/lint/check";
import { Workspace } from "../../server/src/project/workspace";
import { CASES } from "../support/cases";
import { Editor, eventually, uriOf } from "../support/editor";
import { Folder } from "../support/folder";

const filesIn = (root: string) =>
  readdirSync(root, { recursive: true, encoding: "utf8" })
    .filter((name) => statSync(join(root, name)).isFile())
    .sort();

const EXAMPLES = join(import.meta.dirname, "../../examples");
const SEVERAL_FILES = CASES.filter(({ files, expected }) => Object.keys(files).length > 1 && expected.length > 0);

const steps = fc.record({
  kind: fc.constantFrom("edit", "edit", "edit", "save", "close", "write", "rename", "move", "delete", "restore"),
  file: fc.nat(),
  line: fc.nat(),
  how: fc.nat(4),
});
const sessions = fc.tuple(
  fc.array(fc.constantFrom(...SEVERAL_FILES), { minLength: 3, maxLength: 3 }),
  fc.array(fc.array(steps, { minLength: 1, maxLength: 8 }), { minLength: 6, maxLength: 6 }),
);

/** Most edits go to a line that matters. */
function edited(text: string, line: number, how: number) {
  const lines = text.split("\n");
  const telling = [...lines.keys()].filter((at) => /tolerat|taint|effect|key|value|source/i.test(lines[at] ?? ""));
  const at = telling[line % telling.length] ?? line % lines.length;
  const old = lines[at] ?? "";
  const retyped = old.replace(/No_?Schedule/i, "NoExecute").replaceAll('"', "");
  return lines.toSpliced(at, 1, ...([[], [old, old], ["", old], [`${old}1`], [retyped]][how] ?? [])).join("\n");
}

async function freshFindings(root: string, editor: Editor) {
  const workspace = new Workspace(realDisk(expect.unreachable), [root]);
  const open = [...editor.documents.keys()].map((uri) => fileURLToPath(uri));
  for (const file of open) workspace.files.setBuffer(file, editor.text(uriOf(file)));
  const files = [...new Set([...workspace.filesIn(root), ...open])];
  await workspace.prepare(files);
  const report = checkFiles(workspace, files, new Set(open));
  expect(report.failures).toEqual([]);
  // An open file with a syntax error keeps its last findings, which a fresh check cannot know.
  const spoilt = open.filter((file) => report.files.get(file)?.skipped.some(({ unreadable }) => unreadable)).map(uriOf);
  const findings = [...report.files.values()].flatMap(({ findings }) => findings);
  const lines = findings.map(({ at, rule, message }) => [uriOf(at.file), workspace.rangeOf(at), rule, message]);
  return { lines, spoilt };
}

test.for(fc.sample(sessions, { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 4) }))(
  "after edits, saves, renames and deletions, the server shows what a fresh check finds (%#)",
  async ([cases, bursts]) => {
    const original = Object.fromEntries([
      ...filesIn(EXAMPLES).map((name) => [name, readFileSync(join(EXAMPLES, name), "utf8")]),
      ...cases.flatMap(({ files }, n) => Object.entries(files).map(([name, text]) => [`case${n}/${name}`, text])),
    ]);
    const folder = new Folder(original);
    const editor = await Editor.start([folder.root]);
    await editor.connection.sendRequest("taintlint/checkWorkspace", {});

    const at = (name: string) => uriOf(folder.path(name));
    const tell = (name: string, type: number) =>
      editor.notify("workspace/didChangeWatchedFiles", { changes: [{ uri: at(name), type }] });
    const write = (name: string, text: string) => {
      const type = existsSync(folder.path(name)) ? 2 : 1;
      folder.write(name, text);
      tell(name, type);
    };
    const rename = (from: string, to: string) => {
      if (from === "." || existsSync(folder.path(to))) return;
      mkdirSync(dirname(folder.path(to)), { recursive: true });
      renameSync(folder.path(from), folder.path(to));
      tell(from, 3);
      tell(to, 1);
    };
    const pick = <T>(choices: T[], n: number) => choices[n % choices.length];

    for (const burst of bursts) {
      for (const { kind, file, line, how } of burst) {
        const name = pick(filesIn(folder.root), file);
        const open = pick([...editor.documents.keys()], file);
        if (kind === "edit") {
          if (!editor.documents.has(at(name))) editor.open(at(name), folder.read(name));
          editor.change(at(name), [{ text: edited(editor.text(at(name)), line, how) }]);
        } else if (kind === "save" && open) {
          write(fileURLToPath(open).slice(folder.root.length), editor.text(open));
          editor.notify("textDocument/didSave", { textDocument: { uri: open } });
        } else if (kind === "close" && open) editor.close(open);
        else if (kind === "write") write(name, edited(folder.read(name), line, how));
        else if (kind === "rename") rename(name, name.replace(/(\.\w+)?$/, "-new$1"));
        else if (kind === "move") rename(dirname(name), `${dirname(name)}-new`);
        else if (kind === "restore") write(...pick(Object.entries<string>(original), file));
        else if (kind === "delete") {
          rmSync(folder.path(name));
          tell(name, 3);
        }
      }
      const { lines, spoilt } = await freshFindings(folder.root, editor);
      const comparable = (all: unknown[][]) =>
        all
          .filter(([uri, , rule]) => rule && (rule === "not-checked" || !spoilt.includes(uri as string)))
          .map((each) => JSON.stringify(each))
          .sort();
      const shown = () =>
        [...editor.pushed].flatMap(([uri, all]) => all.map(({ range, code, message }) => [uri, range, code, message]));
      expect(lines).not.toEqual([]);
      await eventually(() => comparable(shown())).toEqual(comparable(lines));
    }
  },
);
