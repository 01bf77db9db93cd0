import assert from "node:assert/strict";
import { appendFileSync, writeFileSync } from "node:fs";
import { describe, it } from "mocha";
import { expectFindings, open, replace, run, textOf } from "./editor";
import { copyExamples, example, onDisk } from "./projects";
import { chooseQuickFix, expectMessage, expectSquiggle, openQuickFixes, page, screenshot } from "./window";

function copyChart(template: (text: string) => string) {
  const file = copyExamples();
  const [values, schema, deployment, helpers] = [
    "values.yaml",
    "values.schema.json",
    "templates/deployment.yaml",
    "templates/_helpers.tpl",
  ].map((name) => file(`helm/${name}`));
  writeFileSync(deployment.fsPath, template(example("helm/templates/deployment.yaml")));
  return { values, schema, deployment, helpers };
}

describe("a chart", () => {
  it("shows in a template what is typed in the values, and takes a fix to two files", async () => {
    const entry = "tolerations:\n        - key: spot\n          value: {{ $.Values.spot }}\n";
    const { values, schema, deployment } = copyChart((text) => text.replace("tolerations:\n", entry));
    appendFileSync(values.fsPath, "spot: cheap\n");
    await open(deployment);
    await open(values);
    await expectFindings(values, "5 toleration-type");
    await expectFindings(deployment);

    await replace("spot: cheap", "spot: true");
    await expectFindings(deployment, "24 toleration-type");
    await replace("spot: true", "spot: spare");
    await expectFindings(deployment);

    await chooseQuickFix(/in 2 files/);
    await expectFindings(values);
    await expectFindings(schema);
    assert.match(textOf(values), /^tolerations: \[\]$/m);
    assert.equal(JSON.parse(textOf(schema)).properties.tolerations.type, "array");
  });

  it("does not take a fix once one of its files has changed under the open menu", async () => {
    const { values, schema } = copyChart((text) => text);
    await open(values);
    await expectFindings(values, "5 toleration-type");
    const [first] = await (await openQuickFixes()).allInnerTexts();
    assert.match(first, /in 2 files/);
    writeFileSync(schema.fsPath, `\n${onDisk(schema)}`);
    await page.keyboard.press("Enter");
    await expectMessage("The text has changed since this fix was offered");
    assert.equal(textOf(values), example("helm/values.yaml"));
  });

  it("follows its helpers as they are typed, and repairs an indentation", async () => {
    const { values, deployment, helpers } = copyChart((text) =>
      text.replace(/\{\{- with \.Values\.tolerations[^]*/, '{{- include "placement" . | nindent 6 }}\n'),
    );
    const body = "{{- with .Values.tolerations }}\ntolerations:\n  {{- toYaml . | nindent 2 }}\n{{- end }}";
    writeFileSync(helpers.fsPath, `{{- define "placement" }}\n${body}\n{{- end }}\n`);
    await open(deployment);
    await open(helpers);
    await expectFindings(values, "5 toleration-type");

    await replace("nindent 2 }}", "nind");
    await expectFindings(helpers, "4 not-checked");
    await expectFindings(deployment);

    await replace("nind", "indent 2 }}");
    await expectFindings(helpers, "4 template-indent");
    await expectSquiggle("error");
    await run("workbench.actions.view.problems");
    await open(helpers);
    await openQuickFixes();
    await screenshot("helm-indent");
    await chooseQuickFix();
    await expectFindings(helpers);
    assert.ok(textOf(helpers).includes(body));
  });
});
