import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { describe, it } from "mocha";
import { ConfigurationTarget, languages, window, workspace } from "vscode";
import { expectFindings, open, replace, run } from "./editor";
import { eventually } from "./eventually";
import { copyExamples, example, onDisk, watchedFile } from "./projects";
import { chooseQuickFix, colourOf, expectNoSquiggle, expectSquiggle } from "./window";

function setActionsOnSave(actions: object | undefined) {
  return workspace.getConfiguration("editor").update("codeActionsOnSave", actions, ConfigurationTarget.Global);
}

describe("editing", () => {
  it("follows the text without a save", async () => {
    const job = copyExamples()("kubernetes/trainer.yaml");
    await open(job);
    await expectFindings(job, "12 toleration-type");
    await replace("value: yes", 'value: "yes"');
    await expectFindings(job);
    await replace("NoSchedule", "NoSchedul");
    await expectFindings(job, "13 invalid-toleration");
  });

  it("checks and fixes an untitled buffer once its language is YAML", async () => {
    await run("workbench.action.files.newUntitledFile");
    const editor = await eventually(() => window.activeTextEditor ?? assert.fail("No editor is active."));
    await replace("", example("kubernetes/node.yaml"));
    const { uri } = await languages.setTextDocumentLanguage(editor.document, "yaml");
    await expectFindings(uri, "13 duplicate-taint");
    await expectSquiggle("error");
    await chooseQuickFix();
    await expectNoSquiggle();
  });

  it("updates a file when one that it depends on changes on disk", async () => {
    const versions = example("terraform/versions.tf");
    const constraints = watchedFile("versions.tf", versions.replace("3.1.0", "2.0.3"));
    // Only providers before 2.2.0 hide this key, and they have no _v1 names.
    const text = example("terraform/pod.tf").replace("not-ready", "out-of-service").replace("pod_v1", "pod");
    const pod = watchedFile("pod.tf", text);
    await open(pod);
    await expectFindings(pod, "9 toleration-drift");
    writeFileSync(constraints.fsPath, versions);
    await expectFindings(pod);
  });

  it("applies the safe fixes on save", async () => {
    const job = copyExamples()("kubernetes/trainer.yaml");
    await setActionsOnSave({ "source.fixAll.taintlint": "explicit" });
    try {
      await open(job);
      await expectFindings(job, "12 toleration-type");
      await replace("trainer:1.0", "trainer:2.0");
      await run("workbench.action.files.save");
      const expected = example("kubernetes/trainer.yaml").replace(":1.0", ":2.0").replace("value: yes", 'value: "yes"');
      await eventually(() => assert.equal(onDisk(job), expected));
      await expectFindings(job);
    } finally {
      await setActionsOnSave(undefined);
    }
  });

  it("colours an effect and an operator apart from other values", async () => {
    await open(copyExamples()("kubernetes/trainer.yaml"));
    await eventually(async () => {
      const colours = await Promise.all(["NoSchedule", "Equal", "Never"].map(colourOf));
      assert.equal(new Set(colours).size, 3);
    });
  });
});
