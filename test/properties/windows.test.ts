// The built programs run with path.win32, on a stand-in for the drives. That shows their logic of paths and URIs. It does
// not show what Windows itself does: names in any letter case, short names, junctions, locked files, or its watcher.
import { spawnSync } from "node:child_process";
import { dirname, join, relative } from "node:path";
import { expect, test } from "vitest";
import type { Diagnostic } from "vscode-languageserver";
import { CASES } from "../support/cases";
import { Editor } from "../support/editor";
import { DIST, Folder } from "../support/folder";
import { nameOf, Project, type Files } from "../support/project";
import { FAULTY, PROJECTS, SOUND } from "./support/projects";

const WINDOWS = join(import.meta.dirname, "support/windows.cjs");

const FILES = Object.fromEntries(
  Object.entries(PROJECTS).flatMap(([title, { files }]) =>
    Object.entries(files).map(([name, text]) => [`${title}/${name}`, text]),
  ),
);
const WITH_FINDING = Object.entries(PROJECTS).map(([title, { needed }]) => `${title}/${needed[0]}`);

function drives(top: string, files: Files) {
  return new Folder(Object.fromEntries(Object.entries(files).map(([name, text]) => [`${top}/${name}`, text])));
}

function editorOn({ root }: Folder) {
  const command = [relative(DIST, WINDOWS), root, "C:\\Program Files\\Editor", join(DIST, "server.js"), "--stdio"];
  return Editor.start([], { pulls: true, command });
}

function changeFolders(editor: Editor, change: "added" | "removed", uri: string) {
  const event = { added: [], removed: [], [change]: [{ uri, name: "work" }] };
  editor.notify("workspace/didChangeWorkspaceFolders", { event });
}

async function pullAll(editor: Editor) {
  const { items } = await editor.connection.sendRequest<{ items: { uri: string; items: Diagnostic[] }[] }>(
    "workspace/diagnostic",
    { previousResultIds: [] },
  );
  return items.filter((report) => report.items.length > 0);
}

/** A folder, the URI that it is opened by, and the start of its files' URIs. */
const SPELLINGS = [
  ["c/Mes données", "file:///c%3A/Mes%20donn%C3%A9es", "file:///C:/Mes données"],
  ["c/work", "file:///C:/work/", "file:///c%3a/work"],
  ["d", "file:///D%3A/", "file:///d:"],
  ["c/more", "file:///c:/more", "file:///C:%5Cmore"],
  ["unc/host/share/work", "file://host/share/work", "file://host/share/work"],
  ["unc/host/other", "file://host/other", "file:////host/other"],
];

test("every spelling of a URI names the same file: to open, to fix and to watch", async () => {
  const folder = new Folder();
  for (const [top] of SPELLINGS) for (const [name, text] of Object.entries(FILES)) folder.write(`${top}/${name}`, text);
  const editor = await editorOn(folder);
  for (const [top, folderUri, prefix] of SPELLINGS) {
    changeFolders(editor, "added", folderUri);
    expect(await pullAll(editor), prefix).toHaveLength(WITH_FINDING.length);

    for (const name of WITH_FINDING) {
      const uri = `${prefix}/${name}`;
      // The buffer differs from the disk, so the line shows which of the two was read.
      editor.open(uri, `\n${FILES[name]}`);
      const line = FILES[name].split("\n").findIndex((each) => each.includes(FAULTY)) + 1;
      const { items } = await editor.pull(uri);
      expect(items, uri).toMatchObject([{ code: "invalid-toleration", range: { start: { line } } }]);
      editor.apply((await editor.actions(uri, items[0].range.start))[0].edit);
      expect(editor.text(uri)).toBe(`\n${FILES[name].replace(FAULTY, SOUND)}`);
    }
    expect(await pullAll(editor), "no file is known under a second name").toEqual([]);

    const changed = `${prefix}/module/modules/pod/main.tf`;
    folder.write(`${top}/module/modules/pod/main.tf`, FILES["module/modules/pod/main.tf"].replace('"gpu"', '"a b"'));
    editor.notify("workspace/didChangeWatchedFiles", { changes: [{ uri: changed, type: 2 }] });
    expect(await pullAll(editor), prefix).toMatchObject([
      { uri: expect.stringMatching(/^file:\/\/(\/[cd]%3A|host)\/.*modules\/pod\/main\.tf$/) },
    ]);

    for (const name of WITH_FINDING) editor.close(`${prefix}/${name}`);
    changeFolders(editor, "removed", folderUri);
  }
});

test("each case in which a file names a path has the findings that it has elsewhere", async () => {
  const cases = CASES.filter(({ files }) =>
    /\.\.?\/|\.ya?ml\b|path\.module|^charts\//m.test(
      [...Object.values(files), ...Object.keys(files).map(dirname)].join("\n"),
    ),
  );
  // A .git makes each case a scope of its own.
  const files = cases.flatMap(({ name, files }) =>
    Object.entries({ ...files, ".git/HEAD": "" }).map(([file, text]) => [`${name}/${file}`, text]),
  );
  const editor = await editorOn(drives("c/work", Object.fromEntries(files)));
  changeFolders(editor, "added", "file:///C:/work");
  const pulled = pullAll(editor);

  const expected: string[] = [];
  for (const { name, files } of cases) {
    const project = await Project.open(files);
    for (const finding of project.findings()) {
      const related = finding.related.map(({ at }) => `file:///c%3A/work/${name}/${nameOf(at.file)}`);
      expected.push(
        `file:///c%3A/work/${name}/${nameOf(finding.at.file)}:${project.lines(finding)[0]} ${finding.message} ${related}`,
      );
    }
  }
  const shown = (await pulled).flatMap(({ uri, items }) =>
    items.map(
      ({ range, message, relatedInformation = [] }) =>
        `${uri}:${range.start.line + 1} ${message} ${relatedInformation.map(({ location }) => location.uri)}`,
    ),
  );
  expect(shown.sort()).toEqual(expected.sort());
}, 300_000);

test.each([
  ["c:\\work", [".", "C:\\work\\", "c:/work/chart"]],
  ["C:\\work", ["c:\\work", ...WITH_FINDING.map((name) => `.\\${name.replaceAll("/", "\\")}`)]],
])("in %s, check takes paths in any spelling, prints each path once with slashes, and fixes it", (cwd, paths) => {
  const files = {
    ...FILES,
    ".taintlint.yaml": "exclude: [old/*.yaml]\n",
    "old/pod.yaml": FILES["manifest/pod.yaml"],
    "module/live/main.tf": FILES["module/live/main.tf"].replace("../modules/pod", "..\\\\modules\\\\pod"),
  };
  const folder = drives("c/work", files);
  const check = (flag: string) =>
    spawnSync(process.execPath, [WINDOWS, folder.root, cwd, join(DIST, "cli.js"), "check", flag, ...paths], {
      encoding: "utf8",
    });

  const { stdout, stderr } = check("--format=json");
  expect(stderr).toBe("");
  expect(
    JSON.parse(stdout)
      .findings.map(({ file }: { file: string }) => file)
      .sort(),
  ).toEqual(WITH_FINDING.toSorted());
  expect(check("--fix")).toMatchObject({ status: 0, stderr: "" });
  for (const name of WITH_FINDING) expect(folder.read(`c/work/${name}`)).toBe(FILES[name].replace(FAULTY, SOUND));
});
