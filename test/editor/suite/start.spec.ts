import assert from "node:assert/strict";
import { describe, it } from "mocha";
import { env, extensions, window, workspace } from "vscode";
import { expectFindings, open } from "./editor";
import { eventually } from "./eventually";
import { example, loneFile } from "./projects";
import { expectSquiggle, expectStatus, page, statusItem } from "./window";

describe("start", () => {
  it("is installed from the .vsix, and in Restricted Mode where the launcher allows it", () => {
    assert.match(extensions.getExtension("taintlint.taintlint")!.extensionUri.path, /\/extensions\/taintlint\./);
    // @vscode/test-electron always turns workspace trust off.
    assert.equal(workspace.isTrusted, env.remoteName === undefined);
  });

  it("stays inactive while there is nothing to check", async () => {
    await open(loneFile("notes.txt", "taints and tolerations"));
    await open(loneFile("package.json", '{ "name": "shop" }'));
    // By now, whatever these files activate has had its turn.
    await eventually(() => assert.ok(extensions.getExtension("vscode.json-language-features")!.isActive));
    assert.equal(extensions.getExtension("taintlint.taintlint")!.isActive, false);
  });

  it("once active, starts no server for files that have nothing to check", async () => {
    await extensions.getExtension("taintlint.taintlint")!.activate();
    await open(loneFile("settings.json", '{ "name": "shop" }'));

    // The status bar is updated in order: once this shows, so would taintlint's item.
    const marker = window.setStatusBarMessage("nothing to check");
    await page.getByText("nothing to check").waitFor();
    marker.dispose();
    assert.equal(await statusItem().count(), 0);
  });

  it("starts it for a .tf file, which is plain text without a Terraform extension", async () => {
    const uri = loneFile("node.tf", example("terraform/node.tf"));
    assert.equal((await open(uri)).document.languageId, "plaintext");
    await expectFindings(uri, "13 duplicate-taint");
    await expectSquiggle("error");
    await expectStatus("taintlint 1 0");
  });
});
