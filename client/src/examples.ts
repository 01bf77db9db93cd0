// The walkthrough's examples. They open as a copy, so that fixes can be tried on them.
import { cp, mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { commands, Uri, ViewColumn, window, type Disposable } from "vscode";
import { COMMANDS } from "./command-ids";

const EXAMPLES = [
  { id: "kubernetes", label: "Kubernetes", detail: "A taint that is given twice", file: "kubernetes/node.yaml" },
  { id: "helm", label: "Helm", detail: "A default that is a map, not a list", file: "helm/values.yaml" },
  { id: "terraform", label: "Terraform", detail: "A plan that never empties", file: "terraform/pod.tf" },
  { id: "placement", label: "Placement", detail: "A pod that would stay Pending", file: "platform/apps/report.yaml" },
];

/** It is checked with the rest of its module, so its error would outlast the example's repair. */
const LEFT_OUT = "terraform/node.tf";

export function registerExamples(shipped: string): Disposable {
  let copy: string | undefined;
  return commands.registerCommand(COMMANDS.openExample, async (id: unknown) => {
    const example =
      EXAMPLES.find((each) => each.id === id) ?? (await window.showQuickPick(EXAMPLES, { title: "Open an example" }));
    if (!example) return;
    copy ??= await copyOf(shipped);
    // The walkthrough names its example, and should stay in sight.
    const viewColumn = example.id === id ? ViewColumn.Beside : ViewColumn.Active;
    // After `showTextDocument` the file, and its findings, would outlive the tab by minutes.
    await commands.executeCommand("vscode.open", Uri.file(join(copy, example.file)), { preview: false, viewColumn });
    // This ticks the step of the walkthrough.
    await commands.executeCommand("setContext", `taintlint.opened.${example.id}`, true);
  });
}

async function copyOf(shipped: string): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), "taintlint-examples-"));
  await cp(shipped, folder, { recursive: true, filter: (source) => source !== join(shipped, LEFT_OUT) });
  return folder;
}
