import assert from "node:assert/strict";
import { describe, it } from "mocha";
import { languages, workspace } from "vscode";
import { PLATFORM } from "../../support/grid-fixtures";
import { expectFindings, run, textOf } from "./editor";
import { eventually } from "./eventually";
import { copyExamples, newProject, removeProjects } from "./projects";
import { expectMessage, expectStatus, page, screenshot, statusIcon } from "./window";

/** A folder that is deleted before the watcher has reported it may raise no event at all. */
async function copyExamplesAndAwaitWatcher() {
  const watcher = workspace.createFileSystemWatcher("**/*");
  const created: string[] = [];
  watcher.onDidCreate(({ fsPath }) => created.push(fsPath));
  const file = copyExamples();
  await eventually(() => assert.ok(created.includes(file("").fsPath), "The watcher did not report the new folder."));
  watcher.dispose();
  return file;
}

describe("the whole workspace", () => {
  it("is checked with no file open, and a deleted folder takes its findings along", async () => {
    const file = await copyExamplesAndAwaitWatcher();
    await run("taintlint.checkWorkspace");
    await expectMessage(/checked \d+ files: 4 errors, 5 warnings, 1 info\./);
    await expectStatus("taintlint 4 5 1 1");
    await expectFindings(file("helm/values.schema.json"), "11 toleration-type");
    await screenshot("workspace");

    removeProjects();
    await eventually(() =>
      assert.deepEqual(
        languages.getDiagnostics().flatMap(([, findings]) => findings),
        [],
      ),
    );
    await statusIcon("check").waitFor();
  });

  it("says which workloads have no verdict", async () => {
    newProject({ ".taintlint.yaml": "rules: {overbroad-toleration: off}", ...PLATFORM });
    await run("taintlint.checkWorkspace");
    await expectMessage(/no findings\. Compared 3 workloads .*: 1 has no verdict\. .*The RuntimeClass/);
    await expectStatus("taintlint 1");
    await screenshot("no verdict");
  });

  it("has no tick after a restart, and names an error in the settings", async () => {
    await run("taintlint.checkWorkspace");
    await statusIcon("check").waitFor();
    await run("taintlint.restart");
    await statusIcon("circle-large-outline").waitFor();

    newProject({ ".taintlint.yaml": "exclud: []\n" });
    await run("taintlint.checkWorkspace");
    await expectMessage(/: 1 error\. project-\d+\/\.taintlint\.yaml:1: There is no setting "exclud"/);
    await expectStatus("taintlint 1 0");
    await screenshot("settings error");
  });

  it("shows how far a long check is, and stops it at Cancel", async () => {
    // Flow style takes the slow way through the parser.
    const slow = `{kind: Pod, tolerations: [], data: [${"a, ".repeat(10_000)}]}\n`;
    newProject(Object.fromEntries(Array.from({ length: 500 }, (_, n) => [`${n}.yaml`, slow])));
    const checked = run("taintlint.checkWorkspace");
    await expectMessage(/Checking the workspace: \d+ of \d+ files/);
    await screenshot("progress");
    const notification = page.locator(".notifications-center").getByRole("dialog", { name: /Checking the workspace/ });
    // The button is drawn anew at each step, so a click that waits for it to hold still may never come.
    const cancel = notification.getByRole("button", { name: "Cancel" });
    await eventually(async () => {
      await cancel.dispatchEvent("click");
      await notification.waitFor({ state: "detached", timeout: 1_000 });
    });
    await checked;
    assert.equal(await page.locator(".notification-list-item-message", { hasText: /checked \d+ files/ }).count(), 0);
    await statusIcon("circle-large-outline").waitFor();
  });

  it("takes in a new folder after a check, and has its safe fixes applied", async () => {
    await run("taintlint.checkWorkspace");
    const file = copyExamples();
    await expectStatus("taintlint 4 5 1 1");
    await run("taintlint.fixWorkspace");
    await expectMessage(/taintlint applied \d+ fixes\./);
    await screenshot("workspace-fixed");
    assert.match(textOf(file("kubernetes/trainer.yaml")), /value: "yes"/);
    assert.match(textOf(file("helm/values.yaml")), /tolerations: \[\]/);
    await expectFindings(file("kubernetes/node.yaml"));
  });
});
