import assert from "node:assert/strict";
import { describe, it } from "mocha";
import { languages } from "vscode";
import { expectFindings, run, textOf } from "./editor";
import { eventually } from "./eventually";
import { copyExamples, removeProjects } from "./projects";
import { expectMessage, expectStatus, screenshot } from "./window";

describe("the whole workspace", () => {
  it("is checked with no file open, and a deleted folder takes its findings along", async () => {
    const file = copyExamples();
    await run("taintlint.checkWorkspace");
    await expectMessage(/checked \d+ files: 4 errors, 2 warnings\./);
    await expectStatus("taintlint 4 2");
    await expectFindings(file("helm/values.schema.json"), "11 toleration-type");
    await screenshot("workspace");

    removeProjects();
    await eventually(() =>
      assert.deepEqual(
        languages.getDiagnostics().flatMap(([, findings]) => findings),
        [],
      ),
    );
  });

  it("has its safe fixes applied", async () => {
    const file = copyExamples();
    // The file watcher reports the new folder some time after it is written.
    await run("taintlint.checkWorkspace");
    await run("taintlint.fixWorkspace");
    await expectMessage(/taintlint fixed \d+ findings\./);
    await screenshot("workspace-fixed");
    assert.match(textOf(file("kubernetes/trainer.yaml")), /value: "yes"/);
    assert.match(textOf(file("helm/values.yaml")), /tolerations: \[\]/);
    await expectFindings(file("kubernetes/node.yaml"));
  });
});
