import { chmodSync } from "node:fs";
import { describe, expect, test } from "vitest";
import type {
  CodeLens,
  CompletionItem,
  CompletionList,
  Hover,
  Location,
  Range,
  WorkspaceEdit,
} from "vscode-languageserver";
import { charted, eksModule, named, pool, terraformPod } from "../ide/platform";
import { Editor, uriOf } from "../support/editor";
import { Folder, posixTest } from "../support/folder";
import { lines, tolerating } from "../support/manifests";

const FILES: Record<string, string> = {
  "pools.yaml": `${pool("gpu", "- {key: gpu, effect: NoSchedule}")}---\n${pool("spot", "- {key: spot, effect: NoExecute}")}`,
  "pod.yaml": named("trainer", tolerating("- {value: '', key: gpu, effect: NoSchedule} # 🚀")).replaceAll("\n", "\r\n"),
  ...charted(lines("tolerations:", "  - key: gpu", "    effect: NoSchedule")),
  "infra/node.tf": eksModule('{ one = { key = "gpu", effect = "NO_SCHEDULE" } }'),
  "infra/pod.tf": terraformPod("toleration {", '  key    = "gpu"', '  effect = "NoSchedule"', "}"),
};
const TOLERATING = ["pod.yaml", "chart/values.yaml", "infra/pod.tf"];
const TAINTING = ["pools.yaml", "infra/node.tf"];
const TAINTS = ["infra/node.tf:5", "pools.yaml:8"];
const TOLERATIONS = ["chart/values.yaml:2", "infra/pod.tf:7", "pod.yaml:6"];

const CAPABLE = {
  workspace: { workspaceEdit: { documentChanges: true }, configuration: true, codeLens: { refreshSupport: true } },
  textDocument: {
    hover: { contentFormat: ["markdown"] },
    rename: { prepareSupport: true },
    completion: { completionItem: { snippetSupport: true } },
  },
  options: { placementCommand: "show" },
};

async function start(files = FILES, client: Parameters<typeof Editor.start>[1] = CAPABLE) {
  const folder = new Folder(files);
  const editor = await Editor.start([folder.root], client);
  const uri = (name: string) => uriOf(folder.path(name));
  for (const [name, text] of Object.entries(files)) editor.open(uri(name), text);
  /** Asks at the end of the last `text` in a file. */
  const ask = <Result>(method: string, name: string, text = "gp", params = {}) => {
    const document = editor.documents.get(uri(name))!;
    const position = document.positionAt(document.getText().lastIndexOf(text) + text.length);
    const at = { textDocument: { uri: uri(name) }, position };
    return editor.connection.sendRequest<Result>(`textDocument/${method}`, { ...at, ...params });
  };
  const shown = (places: Location[]) =>
    places.map(({ uri, range }) => `${uri.slice(uriOf(folder.root).length + 1)}:${range.start.line + 1}`);
  const hover = async (name: string, text?: string) =>
    ((await ask<Hover>("hover", name, text)).contents as { value: string }).value;
  const lenses = async (name: string) =>
    (await ask<CodeLens[]>("codeLens", name, "")).map(
      ({ range, command }) => `${range.start.line + 1} ${command?.title}`,
    );
  return { folder, editor, uri, ask, shown, hover, lenses };
}

describe("hover", () => {
  test("explains a toleration and a taint in each language", async () => {
    const { hover, uri } = await start();
    for (const name of TOLERATING) {
      expect(await hover(name)).toMatch(
        /^Tolerates the taint `gpu`, with no value and the effect `NoSchedule`\.\n\nMatches 2 taints:/,
      );
      expect(await hover(name)).toContain(
        `- \`gpu:NoSchedule\` of NodePool \`gpu\` · [pools.yaml:8](${uri("pools.yaml")}#L8)`,
      );
    }
    for (const name of TAINTING)
      await expect.poll(() => hover(name), { timeout: 20_000 }).toContain("Tolerated by 3 of 3 workloads");
  });

  test("sees the pools of an untitled buffer", async () => {
    const { editor } = await start({});
    const textDocument = { uri: "untitled:Untitled-1" };
    editor.open(textDocument.uri, `${FILES["pod.yaml"]}---\n${FILES["pools.yaml"]}`, "yaml");
    expect(
      await editor.connection.sendRequest("textDocument/hover", { textDocument, position: { line: 5, character: 9 } }),
    ).toMatchObject({ contents: { value: expect.stringContaining("Matches 1 taint") } });
  });

  test("keeps names as text, and is plain for a client that wants that", async () => {
    const files = { ...FILES, "[a](b) *c*.yaml": pool('"``<a href=1>\\n[x](y)"', "- {key: gpu, effect: NoSchedule}") };
    const markdown = await (await start(files)).hover("pod.yaml");
    expect(markdown).toMatch(
      /NodePool ``` ``<a href=1> \[x\]\(y\) ``` · \[\\\[a\\\]\(b\) \\\*c\\\*\.yaml:8\]\(file:[^() ]+#L8\)/,
    );
    const plain = await (await start(files, {})).hover("pod.yaml");
    expect(plain).toContain("- gpu:NoSchedule of NodePool ``<a href=1> [x](y) · [a](b) *c*.yaml:8");
  });
});

test("completion writes a whole toleration, and a field, in each language", async () => {
  const { editor, uri, ask } = await start();
  const accept = async (name: string, text: string, label: string) =>
    (await ask<CompletionItem[]>("completion", name, text)).find((item) => item.label === label)?.textEdit?.newText;
  editor.type(uri("pod.yaml"), "🚀", "🚀\r\n    - sp");
  expect(await accept("pod.yaml", "- sp", "spot:NoExecute")).toBe(
    "key: spot\r\n      operator: Exists\r\n      effect: NoExecute",
  );
  editor.type(uri("chart/values.yaml"), "  - key", "  - \n  - key");
  expect(await accept("chart/values.yaml", ":\n  - ", "spot:NoExecute")).toBe(
    "key: spot\n    operator: Exists\n    effect: NoExecute",
  );
  editor.type(uri("infra/pod.tf"), "toleration {", "toleration {\n      op");
  expect(await accept("infra/pod.tf", "op", "operator")).toBe('operator = "$0"');
  expect(await ask("completion", "infra/pod.tf", "metadata {")).toEqual([]);
});

test.each([
  ["key: sp", ["spot"]],
  ["key: Sp", ["spot"]],
  ["key: node.kubernetes.io/not", ["node.kubernetes.io/not-ready"]],
  ["key: spot", []],
  ["key: set", []],
  ["key: ready", []],
  ["effect: exec", ["NoSchedule", "PreferNoSchedule", "NoExecute"]],
  ["effect: NoSchedule", []],
])("completion of %j leaves nothing that Enter would put in place of a finished value", async (typed, labels) => {
  const { editor, uri, ask } = await start();
  editor.type(uri("pod.yaml"), "🚀", `🚀\r\n    - ${typed}`);
  const { isIncomplete, items } = await ask<CompletionList>("completion", "pod.yaml", typed);
  expect([isIncomplete, items.map(({ label }) => label)]).toEqual([true, labels]);
});

test("definition and references lead across the languages, both ways", async () => {
  const { ask, shown } = await start();
  const references = async (name: string, includeDeclaration: boolean) =>
    shown(await ask("references", name, "gp", { context: { includeDeclaration } }));
  for (const name of [...TOLERATING, ...TAINTING]) {
    expect(shown(await ask("definition", name))).toEqual(TAINTS);
    expect(await references(name, false)).toEqual(TOLERATIONS);
    expect(await references(name, true)).toEqual([...TAINTS, ...TOLERATIONS].sort());
  }
});

describe("rename", () => {
  test("changes every language in one versioned edit, from each of them", async () => {
    const { editor, uri, ask } = await start();
    let key = "gpu";
    for (const [index, name] of [...TOLERATING, ...TAINTING].entries()) {
      const { range, placeholder } = await ask<{ range: Range; placeholder: string }>("prepareRename", name, key);
      expect([placeholder, editor.documents.get(uri(name))?.getText(range)]).toEqual([key, key]);
      const newName = `acme.io/accel-${index}`;
      editor.apply(await ask<WorkspaceEdit>("rename", name, key, { newName }));
      key = newName;
      for (const [file, text] of Object.entries(FILES))
        expect(editor.text(uri(file))).toBe(text.replace(/(key\W+)gpu/, `$1${key}`));
    }
  });

  test("reads a file that is not open as it is now, with no watcher", async () => {
    const { folder, editor, uri, ask, hover } = await start();
    editor.close(uri("pools.yaml"));
    await hover("pod.yaml");
    folder.write("pools.yaml", `# One more line.\n${FILES["pools.yaml"]}`);
    expect((await ask<WorkspaceEdit>("rename", "pod.yaml", "gp", { newName: "a" })).documentChanges).toContainEqual({
      textDocument: { uri: uri("pools.yaml"), version: null },
      edits: [{ range: { start: { line: 8, character: 16 }, end: { line: 8, character: 19 } }, newText: "a" }],
    });
  });

  test("refuses with the place of a script that would keep the key, and leaves another scope alone", async () => {
    const { folder, uri, ask } = await start();
    folder.write("dev/.taintlint.yaml", "");
    folder.write("dev/pools.yaml", FILES["pools.yaml"]);
    const rename = () => ask<WorkspaceEdit>("rename", "pod.yaml", "gp", { newName: "a" });
    const edited = (await rename()).documentChanges?.map((each) => "textDocument" in each && each.textDocument.uri);
    expect(edited?.sort()).toEqual([...TOLERATING, ...TAINTING].map(uri).sort());
    folder.write("bin/untaint", "#!/bin/sh\nkubectl taint nodes --all gpu-\n");
    await expect(rename()).rejects.toThrow("The key cannot be renamed: the old name would stay at bin/untaint:2,");
  });

  posixTest("refuses with the place of a read-only file", async () => {
    const { folder, ask } = await start();
    chmodSync(folder.path("pools.yaml"), 0o444);
    await expect(ask("rename", "pod.yaml", "gp", { newName: "a" })).rejects.toThrow(
      "pools.yaml:8, in a read-only file",
    );
  });

  test("refuses with the place of a computed use", async () => {
    const { editor, uri, ask } = await start();
    editor.type(uri("infra/pod.tf"), '"gpu"', '"g${"pu"}"');
    await expect(ask("rename", "pod.yaml", "gp", { newName: "a" })).rejects.toThrow(
      "The key cannot be renamed: its use at infra/pod.tf:7 is computed. Write it out there first.",
    );
    expect(await ask("prepareRename", "pod.yaml", "train")).toBeNull();
  });
});

describe("code lenses", () => {
  test("stand on each list, and follow an edit of another file", async () => {
    const { editor, uri, ask, lenses } = await start();
    expect(await Promise.all([...TOLERATING, ...TAINTING, "chart/templates/app.yaml"].map(lenses))).toEqual([
      ["5 fits 2 of 3 pools"],
      ["1 fits 2 of 3 pools"],
      ["6 fits 2 of 3 pools"],
      ["7 tolerated by 3 workloads", "16 tolerated by 0 workloads"],
      ["5 tolerated by 3 workloads"],
      ["8 fits 2 of 3 pools"],
    ]);
    expect(await ask("codeLens", "pod.yaml")).toMatchObject([
      { command: { command: "show", arguments: [{ uri: uri("pod.yaml"), filter: "trainer" }] } },
    ]);
    editor.requests.length = 0;
    editor.type(uri("pools.yaml"), "key: spot", "key: '${KEY}'");
    await expect.poll(() => editor.requests, { timeout: 20_000 }).toContain("workspace/codeLens/refresh");
    expect(await lenses("pod.yaml")).toEqual(["5 fits 2 of 3 pools, 1 unknown"]);
  });

  test("stay, moved, while a line is half typed", async () => {
    const { editor, uri, lenses } = await start();
    expect(await lenses("infra/pod.tf")).toEqual(["6 fits 2 of 3 pools"]);
    editor.type(uri("infra/pod.tf"), "  spec {", "  spec {\n    node_name =");
    expect(await lenses("infra/pod.tf")).toEqual(["7 fits 2 of 3 pools"]);
  });

  test("are off by a setting, by an option, and where there is no pool", async () => {
    const { editor, lenses } = await start();
    for (const enabled of [false, true]) {
      editor.settings = { codeLens: { enabled } };
      editor.notify("workspace/didChangeConfiguration", { settings: null });
      expect(await lenses("pod.yaml")).toHaveLength(Number(enabled));
    }
    expect(await (await start(FILES, { options: { codeLens: { enabled: false } } })).lenses("pod.yaml")).toEqual([]);
    expect(await (await start({ "pod.yaml": FILES["pod.yaml"] })).lenses("pod.yaml")).toEqual([]);
  });
});
