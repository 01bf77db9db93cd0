// Not a part of the suite: scripts/pictures.mjs runs it with the examples as the workspace.
import assert from "node:assert/strict";
import { it } from "mocha";
import { extensions, Uri, workspace } from "vscode";
import { findingsOf, open, run } from "./editor";
import { eventually } from "./eventually";
import { connectToWindow, expectSquiggle, openQuickFixes, page } from "./window";

const FILES = ["terraform/pod.tf", "helm/values.yaml", "kubernetes/node.yaml"];

it("takes the README's picture", async () => {
  await connectToWindow();
  // No file is open yet, so it is the folder that activates the extension.
  await eventually(() => assert.ok(extensions.getExtension("taintlint.taintlint")!.isActive));
  await run("workbench.action.closeSidebar");
  await run("workbench.actions.view.problems");
  for (const file of FILES) {
    const uri = Uri.joinPath(workspace.workspaceFolders![0].uri, file);
    await open(uri);
    await eventually(() => assert.notEqual(findingsOf(uri).length, 0));
  }
  await expectSquiggle("error");
  await run("notifications.clearAll");
  await openQuickFixes("end");
  const { y } = (await page.locator(".part.editor").boundingBox())!;
  const { width, height } = await page.evaluate(() => ({ width: innerWidth, height: innerHeight }));
  const clip = { x: 0, y, width, height: height - y };
  await page.screenshot({ path: process.env.TAINTLINT_PICTURE, clip, animations: "disabled" });
});
