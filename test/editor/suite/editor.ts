// Drives VS Code through its extension API.
import assert from "node:assert/strict";
import { commands, languages, Range, Selection, window, workspace, type Uri } from "vscode";
import { eventually } from "./eventually";
import { onDisk } from "./projects";

export const run = commands.executeCommand;

/** As a click in the explorer does. `openTextDocument` would keep the document open after its tab closes. */
export async function open(uri: Uri) {
  await run("vscode.open", uri, { preview: false });
  return eventually(() => {
    const editor = window.activeTextEditor;
    assert.equal(editor?.document.uri.toString(), uri.toString());
    return editor!;
  });
}

/** What the user would see: the buffer if there is one, else the file. */
export function textOf(uri: Uri) {
  return workspace.textDocuments.find((one) => one.uri.toString() === uri.toString())?.getText() ?? onDisk(uri);
}

/** Replaces the first `text` in the active editor. */
export async function replace(text: string, replacement: string) {
  const editor = window.activeTextEditor!;
  const start = editor.document.getText().indexOf(text);
  assert.notEqual(start, -1, `The document has no "${text}".`);
  const range = new Range(editor.document.positionAt(start), editor.document.positionAt(start + text.length));
  assert.ok(await editor.edit((edit) => edit.replace(range, replacement)));
}

export function findingsOf(uri: Uri) {
  return languages.getDiagnostics(uri).filter(({ source }) => source === "taintlint");
}

/** Waits until the findings of a file are exactly these, each written as "line rule". */
export function expectFindings(uri: Uri, ...expected: string[]) {
  const describe = () => findingsOf(uri).map(({ range, code }) => `${range.start.line + 1} ${code}`);
  return eventually(() => assert.deepEqual(describe(), expected, `${uri.path} has the findings [${describe()}].`));
}

export function moveToFirstFinding(edge: "start" | "end" = "start") {
  const editor = window.activeTextEditor!;
  const position = findingsOf(editor.document.uri)[0].range[edge];
  editor.selection = new Selection(position, position);
}

/** Discards unsaved changes, which would otherwise raise a dialog. */
export async function closeEverything() {
  await run("notifications.clearAll");
  await run("notifications.hideList");
  await run("workbench.action.closePanel");
  await eventually(async () => {
    await run("workbench.action.focusFirstEditorGroup");
    const tabs = window.tabGroups.all.flatMap((group) => group.tabs);
    for (let left = tabs.length; left > 0; left--) await run("workbench.action.revertAndCloseActiveEditor");
    assert.equal(tabs.length, 0);
    assert.ok(!workspace.textDocuments.some(({ isDirty }) => isDirty), "A document is still unsaved.");
  });
}
