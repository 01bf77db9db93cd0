// What the server says of its own work must be so.
import { chmodSync } from "node:fs";
import { expect, test } from "vitest";
import { CancellationTokenSource } from "vscode-languageserver";
import { chart } from "../helm/chart";
import { eksGroup } from "../ide/platform";
import { Editor, eventually, uriOf } from "../support/editor";
import { Folder, posixTest } from "../support/folder";
import { tainted } from "../support/manifests";

const TAINT = "- {key: a, effect: NoSchedule}";
const [SOUND, FAULTY] = [tainted(TAINT), tainted(TAINT, TAINT)];

async function start(files: Record<string, string>, hasFolder = true) {
  const folder = new Folder(files);
  const editor = await Editor.start(hasFolder ? [folder.root] : [], { options: { wantsStatus: true } });
  const statuses: string[] = [];
  editor.connection.onNotification("taintlint/statusChanged", ({ status }) => void statuses.push(status));
  const uri = (name: string) => uriOf(folder.path(name));
  return {
    folder,
    editor,
    uri,
    statuses,
    open: (name: string) => editor.open(uri(name), folder.read(name)),
    check: () => editor.connection.sendRequest("taintlint/checkWorkspace", {}),
    expectStatus: (status: string) => eventually(() => statuses.at(-1)).toBe(status),
  };
}

test("the status is clean only once every file is known to be", async () => {
  const { editor, uri, statuses, open, check, expectStatus } = await start({ "a.yaml": SOUND, "b.yaml": FAULTY });
  open("a.yaml");
  await expectStatus("open-files");
  await check();
  await expectStatus("workspace");
  expect(statuses).not.toContain("clean");
  open("b.yaml");
  editor.type(uri("b.yaml"), "NoSchedule", "NoExecute");
  await expectStatus("clean");
});

test("a cancelled check leaves the result unknown", async () => {
  const slow = `{kind: Pod, tolerations: [], data: [${"a, ".repeat(10_000)}]}\n`;
  const { folder, editor, check, expectStatus } = await start({ "a.yaml": SOUND });
  await check();
  await expectStatus("clean");
  for (let n = 0; n < 200; n++) folder.write(`${n}.yaml`, slow);
  const cancellation = new CancellationTokenSource();
  const checked = editor.connection.sendRequest("taintlint/checkWorkspace", {}, cancellation.token);
  await expectStatus("checking");
  cancellation.cancel();
  await expect(checked).rejects.toThrow("Cancelled");
  await expectStatus("open-files");
});

test("a file that cannot be read is not clean, and a lone sound file is", async () => {
  const broken = await start({ "a.yaml": tainted('- key: "a') });
  await broken.check();
  await broken.expectStatus("workspace");
  const lone = await start({ "a.yaml": SOUND }, false);
  lone.open("a.yaml");
  await eventually(() => lone.editor.shown(lone.uri("a.yaml"))).toEqual([]);
  await lone.expectStatus("clean");
});

test.each([
  ["rules: [\n", /^\.taintlint\.yaml:\d: The settings cannot be read/],
  ["\nexclud: []\n", /^\.taintlint\.yaml:2: There is no setting "exclud"/],
])("a check names what is wrong in the settings %j", async (settings, mistake) => {
  const { editor, uri, check, expectStatus } = await start({ ".taintlint.yaml": settings, "a.yaml": SOUND });
  expect(await check()).toMatchObject({ errors: 1, mistakes: [expect.stringMatching(mistake)] });
  await expectStatus("workspace");
  expect(editor.shown(uri(".taintlint.yaml"))).toHaveLength(1);
});

posixTest("a fix is not applied if one of its files is read-only, and the others are", async () => {
  const schema = '{"properties": {"tolerations": {"type": "object"}}}';
  const files = { ...chart("tolerations: {}\n"), "values.schema.json": schema, "nodes/a.yaml": FAULTY };
  const { folder, editor, uri, open } = await start(files);
  chmodSync(folder.path("values.schema.json"), 0o444);
  for (const name of ["values.yaml", "nodes/a.yaml"]) open(name);
  const fix = (params: object) => editor.connection.sendRequest("taintlint/fixAll", params);
  const obstacle = "values.schema.json is read-only";
  expect(await fix({ uri: uri("values.yaml") })).toEqual({ fixed: 0, obstacle });
  expect(await fix({})).toEqual({ fixed: 1, obstacle });
  expect([editor.text(uri("values.yaml")), editor.text(uri("nodes/a.yaml"))]).toEqual(["tolerations: {}\n", SOUND]);
});

test.each(["opened", "only written"])("a running server checks the first .tf file, %s", async (how) => {
  const { folder, editor, uri, open, check } = await start({ "a.yaml": SOUND });
  await check();
  folder.write("infra/main.tf", eksGroup('key = "a"', 'effect = "NoSchedule"'));
  if (how === "opened") open("infra/main.tf");
  else editor.notify("workspace/didChangeWatchedFiles", { changes: [{ uri: uri("infra"), type: 1 }] });
  await eventually(() => editor.shown(uri("infra/main.tf"))).toEqual(["4 invalid-taint"]);
});

test("no fix is applied while the settings have a mistake, and the answer says so", async () => {
  const { editor, uri, open } = await start({ "a.yaml": FAULTY, ".taintlint.yaml": "exclude: [a.yaml\n" });
  open("a.yaml");
  const result = await editor.connection.sendRequest("taintlint/fixAll", {});
  expect([result, editor.text(uri("a.yaml"))]).toEqual([
    { fixed: 0, obstacle: ".taintlint.yaml has a mistake" },
    FAULTY,
  ]);
});
