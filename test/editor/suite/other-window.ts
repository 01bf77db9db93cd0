// A second window, for what would end this suite in its own: a reload, or a workspace of several folders.
import type { Page } from "playwright-core";
import type { Uri } from "vscode";
import { run } from "./editor";
import { eventually, PATIENCE_MS } from "./eventually";
import { page, screenshot } from "./window";

/** `target` is a folder or a workspace file. */
export async function inOtherWindow(target: Uri, steps: (other: Page) => Promise<void>) {
  const opened = page.context().waitForEvent("page");
  await run("vscode.openFolder", target, { forceNewWindow: true });
  const other = await opened;
  other.setDefaultTimeout(PATIENCE_MS);
  try {
    await steps(other);
  } catch (error) {
    await screenshot("failed in the other window", other);
    throw error;
  } finally {
    await other.close();
  }
}

/** Takes the row with this label in the Command Palette or, with no ">" before it, in Go to File. */
export async function pick(window: Page, typed: string) {
  const picker = window.locator(".quick-input-widget");
  // Each try begins the search anew, so on a busy machine each has to wait longer.
  let timeout = 1_000;
  await eventually(async () => {
    timeout *= 2;
    await window.locator(".statusbar").focus();
    await window.keyboard.press("F1");
    await picker.locator("input[type=text]").fill(typed, { timeout: 2_000 });
    await picker.getByText(typed.replace(">", ""), { exact: true }).first().click({ timeout });
  });
}
