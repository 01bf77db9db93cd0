import assert from "node:assert/strict";
import { describe, it } from "mocha";
import { expectFindings, open, textOf } from "./editor";
import { copyExamples, example } from "./projects";
import { chooseQuickFix, expectNoSquiggle, expectPreview, expectSquiggle, openQuickFixes, screenshot } from "./window";

async function fixFirstFinding(name: string, severity: "error" | "warning") {
  await expectSquiggle(severity);
  await openQuickFixes();
  await screenshot(name);
  await chooseQuickFix();
  await expectNoSquiggle();
}

function firstLines(text: string, count: number) {
  return text.split(/(?<=\n)/, count).join("");
}

describe("the lightbulb", () => {
  it("removes a duplicate taint from a Kubernetes Node", async () => {
    const node = copyExamples()("kubernetes/node.yaml");
    await open(node);
    await expectFindings(node, "13 duplicate-taint");
    await fixFirstFinding("kubernetes", "error");
    await expectFindings(node);
    assert.equal(textOf(node), firstLines(example("kubernetes/node.yaml"), 12));
  });

  it("repairs a chart's values and schema with one fix", async () => {
    const file = copyExamples();
    const [values, schema] = [file("helm/values.yaml"), file("helm/values.schema.json")];
    await open(values);
    await expectFindings(values, "5 toleration-type");
    await expectFindings(schema, "11 toleration-type");
    await fixFirstFinding("helm", "warning");
    await expectFindings(values);
    await expectFindings(schema);
    assert.equal(textOf(values), example("helm/values.yaml").replace("tolerations: {}", "tolerations: []"));
    assert.equal(JSON.parse(textOf(schema)).properties.tolerations.type, "array");
  });

  it("removes a duplicate taint from a Terraform resource", async () => {
    const node = copyExamples()("terraform/node.tf");
    await open(node);
    await expectFindings(node, "13 duplicate-taint");
    await fixFirstFinding("terraform-taint", "error");
    await expectFindings(node);
    assert.equal(textOf(node).match(/taint \{/g)?.length, 1);
  });

  it("stops a Terraform Pod from drifting", async () => {
    const pod = copyExamples()("terraform/pod.tf");
    await open(pod);
    await expectFindings(pod, "9 toleration-drift");
    await fixFirstFinding("terraform-drift", "warning");
    await expectFindings(pod);
    assert.match(textOf(pod), /ignore_changes = \[spec\[0\]\.toleration\]/);
  });

  it("hides a finding with an ignore comment", async () => {
    const node = copyExamples()("kubernetes/node.yaml");
    await open(node);
    await expectFindings(node, "13 duplicate-taint");
    await chooseQuickFix(/^Ignore/);
    await expectFindings(node);
    assert.match(textOf(node), /# taintlint-ignore duplicate-taint/);
  });

  it("explains the rule of a finding", async () => {
    const node = copyExamples()("kubernetes/node.yaml");
    await open(node);
    await expectFindings(node, "13 duplicate-taint");
    await chooseQuickFix(/^Explain/);
    await expectPreview("duplicate-taint");
    await screenshot("explain");
  });
});
