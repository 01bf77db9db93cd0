// Our two parsers beside the real ones. What they refuse we may accept; what they accept we must read as they do.
import { expect, test } from "vitest";
import { NotChecked } from "../../server/src/base/limits";
import { evaluate } from "../helm/evaluate";
import { mutant, readOrRefuse } from "../properties/support/fuzz";
import { HCL } from "../properties/support/hcl";
import { generateConstantTemplate } from "../properties/support/hcl-generator";
import { Faults, PATIENCE, rounds } from "../properties/support/runs";
import type { Language } from "../properties/support/sample";
import { GO_TEMPLATE } from "../properties/support/template";
import { generateTemplate } from "../properties/support/template-generator";
import { Folder } from "../support/folder";
import { resultOf, sketch } from "../terraform/hcl";
import { helmTemplate } from "./support/helm";
import { terraform } from "./support/terraform";
import { run } from "./support/tools";

const CHART = "apiVersion: v2\nname: app\nversion: 1.0.0\n";
/** Go lets `range $a, $b` go on with no `:=`, and then makes nonsense of it. */
const ACCIDENT = /range\s*\$[^\s,]*\s*,\s*\$(?![\p{L}\d_]*\s*:?=)/u;
const decode = (text: string) => Buffer.from(text, "base64").toString();

/** For each text, why it does not parse. `lint` has the parser of `helm template`, and takes many charts at once. */
async function helmRefusals(texts: readonly string[]) {
  const folder = new Folder();
  texts.forEach((text, index) => {
    folder.write(`${index}/Chart.yaml`, CHART);
    folder.write(`${index}/templates/_a.tpl`, text);
  });
  const { stdout } = await run("helm", ["lint", ...Object.keys(texts)], "", folder.root);
  const reports = stdout.split(/^==> Linting \d+$/m).slice(1);
  expect(reports).toHaveLength(texts.length);
  return reports.map((report) => /^\[ERROR\].*/m.exec(report)?.[0]);
}

async function terraformRefusals(texts: readonly string[]) {
  const folder = new Folder(Object.fromEntries(texts.map((text, index) => [`${index}.tf`, text])));
  const { stderr } = await terraform(folder.root, ["fmt", "-write=false"]);
  const errors = [...stderr.matchAll(/^Error: (.*)\n\n {2}on (\d+)\.tf line/gm)];
  expect(errors.length, "errors that name their file").toBe(stderr.match(/^Error: /gm)?.length);
  const byIndex = new Map(errors.reverse().map(([, message, index]) => [Number(index), message]));
  return texts.map((_, index) => byIndex.get(index));
}

test.each<[string, Language, typeof helmRefusals, number]>([
  ["Helm", GO_TEMPLATE, helmRefusals, 300],
  ["Terraform", HCL, terraformRefusals, 1500],
])("we refuse no text that %s parses", PATIENCE, async (tool, language, refusalsOf, size) => {
  const [faults, counts] = [new Faults(), { texts: 0, refused: 0, overlooked: 0 }];
  for await (const dice of rounds()) {
    const texts = Array.from({ length: size }, (_, index) =>
      index % 4 === 0 ? language.generate(dice).text : mutant(language, dice),
    );
    for (const [index, refusal] of (await refusalsOf(texts)).entries()) {
      const [ours, input] = [readOrRefuse(language, texts[index]), JSON.stringify(texts[index])];
      if (refusal !== undefined && index % 4 === 0) faults.note(`the generator is wrong: ${refusal}`, input);
      if (refusal === undefined && ours instanceof NotChecked && !ACCIDENT.test(texts[index]))
        faults.note(`we refuse it: ${ours.message}`, input);
      counts.texts++;
      counts.refused += Number(refusal !== undefined);
      counts.overlooked += Number(refusal !== undefined && !(ours instanceof NotChecked));
    }
  }
  console.log(`${tool} refuses ${counts.refused} of ${counts.texts} texts. We read ${counts.overlooked} of those.`);
  faults.assertNone();
  expect(Math.min(counts.refused, counts.texts - counts.refused), "each verdict").toBeGreaterThan(counts.texts / 5);
});

test("generated templates print what they print in helm template", PATIENCE, async () => {
  const [faults, counts] = [new Faults(), { templates: 0, known: 0 }];
  for await (const dice of rounds()) {
    const texts = Array.from({ length: 300 }, (_, index) => generateTemplate(dice, `t${index}`).text);
    const folder = new Folder({
      "Chart.yaml": CHART,
      ...Object.fromEntries(texts.map((text, index) => [`templates/_${index}.tpl`, text])),
      "templates/all.yaml": texts
        .map((_, index) => `t${index}: "{{ include "app/templates/_${index}.tpl" . | b64enc }}"\n`)
        .join(""),
    });
    const { output = "", failure } = await helmTemplate(folder.root);
    const printed = [...output.matchAll(/^t\d+: "(.*)"$/gm)].map(([, text]) => decode(text));
    expect(printed, failure).toHaveLength(texts.length);
    texts.forEach((text, index) => {
      const ours = evaluate(text, "{}");
      counts.templates++;
      // No sample has a "?" of its own.
      if (ours.includes("?")) return;
      counts.known++;
      if (ours !== printed[index])
        faults.note("we print another text", JSON.stringify([text, ours, printed[index]], null, 1));
    });
  }
  console.log(`We know all that ${counts.known} of ${counts.templates} templates print.`);
  faults.assertNone();
  expect(counts.known).toBeGreaterThan(counts.templates * 0.75);
});

test("generated strings and heredocs have the values that they have in terraform console", PATIENCE, async () => {
  const faults = new Faults();
  let count = 0;
  for await (const dice of rounds()) {
    const texts = Array.from({ length: 1000 }, () => generateConstantTemplate(dice)).map((text) =>
      dice.oneIn(4) ? text.replaceAll("\n", "\r\n") : text,
    );
    const folder = new Folder({ "main.tf": `locals {\n  all = [\n${texts.join(",\n")}]\n}\n` });
    const { stdout, output } = await terraform(folder.root, ["console"], {
      input: "base64encode(jsonencode(local.all))\n",
    });
    expect(stdout, output).toMatch(/^".*"\n$/);
    const values = JSON.parse(decode(JSON.parse(stdout)));
    texts.forEach((text, index) => {
      const ours = sketch(resultOf(`locals {\n  result = ${text}\n}\n`));
      if (ours !== values[index])
        faults.note("we read another value", JSON.stringify([text, ours, values[index]], null, 1));
    });
    count += texts.length;
  }
  console.log(`${count} strings and heredocs were compared.`);
  faults.assertNone();
});
