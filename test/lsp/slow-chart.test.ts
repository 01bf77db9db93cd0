// While a chart is being checked, the server goes on answering about other files.
import { expect, test } from "vitest";
import { componentsChart } from "../helm/shapes";
import { Editor, eventually, uriOf } from "../support/editor";
import { Folder } from "../support/folder";
import { tolerating } from "../support/manifests";

/** Makes the chart slow on any machine: each look at the clock takes 5 ms, and there is one before each rendering. */
const SLOW_CLOCK = [
  "--import",
  `data:text/javascript,const now = performance.now.bind(performance);
  performance.now = () => (Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5), now());`,
];

async function start() {
  const chart = Object.entries(componentsChart(60)).map(([name, text]) => [`app/${name}`, text]);
  const folder = new Folder({ ...Object.fromEntries(chart), "pod.yaml": "" });
  const editor = await Editor.start([folder.root], { nodeFlags: SLOW_CLOCK });
  const [pod, values] = [uriOf(folder.path("pod.yaml")), uriOf(folder.path("app/values.yaml"))];
  editor.open(pod, tolerating("- {key: a, effect: Never}"));
  await eventually(() => editor.shown(pod)).toHaveLength(1);
  const hover = () =>
    editor.connection.sendRequest("textDocument/hover", {
      textDocument: { uri: pod },
      position: { line: 4, character: 12 },
    });
  // The first waits for the pools of the workspace.
  await hover();
  editor.open(values, componentsChart(60)["values.yaml"]!.replace("tolerations: []", "tolerations: {key: a}"));
  return { editor, pod, values, hover };
}

test("hovers and edits in another file are answered before a slow chart is done", async () => {
  const { editor, pod, values, hover } = await start();
  for (let count = 0; count < 3; count++) expect(await hover()).toHaveProperty("contents");
  editor.change(pod, [{ text: tolerating("- {key: a, effect: Never}", "- {key: b, effect: Never}") }]);
  await eventually(() => editor.shown(pod)).toHaveLength(2);
  expect(editor.pushed.has(values)).toBe(false);
  await eventually(() => editor.shown(values)).toHaveLength(1);
});

test("the check of a chart ends when its file is closed", async () => {
  const { editor, pod, values, hover } = await start();
  await hover();
  editor.close(values);
  editor.change(pod, [{ text: tolerating("- {key: a, operator: Exists}") }]);
  await eventually(() => editor.shown(pod)).toEqual([]);
  await hover();
  expect(editor.pushed.has(values)).toBe(false);
});
