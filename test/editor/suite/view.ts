// Opens the placement view, and reads it.
import assert from "node:assert/strict";
import { window, type Uri } from "vscode";
import { open, run } from "./editor";
import { eventually } from "./eventually";
import { newProject } from "./projects";
import { page, webview } from "./window";

export const square = (row: number, column: number) =>
  webview().locator(`[aria-rowindex="${row + 1}"] > [aria-colindex="${column + 1}"]`);

export const grid = () => webview().getByRole("grid");

export async function show(files: Record<string, string>, first: string, filter?: string) {
  const file = newProject({ ".taintlint.yaml": "", ...files });
  await open(file(first));
  await run("taintlint.showPlacement", filter && { uri: file(first).toString(), filter });
  return file;
}

/** Each row by the first lines of its squares. */
export function expectRows(...expected: string[]) {
  const read = () =>
    webview()
      .getByRole("row")
      .evaluateAll((rows) =>
        rows.map((row) => [...row.querySelectorAll(".title")].map((each) => each.textContent).join("|")),
      );
  return eventually(async () => assert.deepEqual(await read(), expected));
}

export function expectSelected(uri: Uri, text: string) {
  return eventually(() => {
    const editor = window.visibleTextEditors.find(({ document }) => document.uri.toString() === uri.toString());
    assert.equal(editor?.document.getText(editor.selection), text);
  });
}

export function expectActive(row: number, column: number) {
  return eventually(async () =>
    assert.equal(await grid().getAttribute("aria-activedescendant"), await square(row, column).getAttribute("id")),
  );
}

export async function press(...keys: string[]) {
  for (const key of keys) await page.keyboard.press(key);
}
