import { once } from "node:events";
import { expect, test } from "vitest";
import { chart } from "../helm/chart";
import { Editor, uriOf } from "../support/editor";
import { Folder } from "../support/folder";
import { tainted, tolerating } from "../support/manifests";

const EDITS = 10_000;
const TELL_HEAP = 'process.on("message", () => (gc(), gc(), process.send(process.memoryUsage())))';

const module = (key: string) => `resource "kubernetes_pod_v1" "${key}" {
  spec {
    toleration { effect = "${key}" }
  }
}
`;

test("memory is flat over 10,000 edits, each to a text not seen before", { timeout: 300_000 }, async () => {
  const { "templates/app.yaml": template = "", ...rest } = chart("");
  const projects: Record<string, (key: string) => string>[] = [
    { "pod.yaml": (key) => tolerating(`- {key: ${key}, value: 1}`) },
    { "node.yaml": (key) => tainted(`- {key: ${key}, effect: ${key}}`) },
    { "values.yaml": (key) => `tolerations: [{key: ${key}, value: 1}]\n` },
    // Parsed actions are kept in a table of a fixed size, which new ones would take the whole test to fill.
    {
      "templates/app.yaml": (key) => `${template}# ${key} {{ .Values.a${key.at(-2)} }}
`,
    },
    { "main.tf": module },
  ];
  const documents = projects.flatMap(Object.entries).map(([name, textWith]) => {
    const folder = new Folder({ ...(/values|templates/.test(name) && { ...rest, "templates/app.yaml": template }) });
    return { root: folder.root, uri: uriOf(folder.path(name)), textWith };
  });
  const editor = await Editor.start(
    documents.map(({ root }) => root),
    { pulls: true, nodeFlags: ["--expose-gc", "--import", `data:text/javascript,${TELL_HEAP}`] },
  );
  for (const { uri, textWith } of documents) editor.open(uri, textWith("a"));

  let [edits, findings] = [0, 0];
  const megabytesAfter = async (count: number) => {
    for (; edits < count; edits += documents.length) {
      for (const { uri, textWith } of documents) editor.change(uri, [{ text: textWith(`key${edits}`) }]);
      findings += (await editor.pull(documents[0].uri)).items.length;
    }
    editor.server.send("");
    const [{ heapUsed, external }] = await once(editor.server, "message");
    return (heapUsed + external) / 2 ** 20;
  };
  // Compiled code is still growing in the first half. The margin is 300 bytes an edit.
  const [early, late] = [await megabytesAfter(EDITS / 2), await megabytesAfter(EDITS)];
  expect(findings).toBe(EDITS / documents.length);
  for (const { uri } of documents.filter(({ uri }) => !uri.includes("templates")))
    expect((await editor.pull(uri)).items, uri).not.toEqual([]);
  expect(late - early).toBeLessThan(1.5);
});
