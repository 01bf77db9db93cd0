// A template with many lists is rendered document by document, unless one document can affect another.
import { expect, test } from "vitest";
import { deployment } from "../support/manifests";
import { Project } from "../support/project";
import { chart, checkRepair, COPIED, EMPTY } from "./chart";
import { renderingsOf } from "./work";

const COUNT = 20;
const times = (part: (n: number) => string, count = COUNT) => Array.from({ length: count }, (_, n) => part(n)).join("");
const printing = (path: string) => deployment(...COPIED).replace(".Values.tolerations", path);
const own = (n: number) => printing(`.Values.c${n}.tolerations`);
const values = (list: string, count = COUNT) => times((n) => `c${n}: {tolerations: ${list}}\n`, count);
const many = (template: string, given: string) => ({ ...chart(given), "templates/app.yaml": template });

const LAYOUTS: Record<string, (count: number) => string> = {
  "markers between them": (count) => times((n) => `---\n${own(n)}`, count),
  "a marker first in each branch": (count) =>
    times((n) => `{{- if .Values.c${n}.on }}\n---\n${own(n)}{{- end }}\n`, count),
  "a marker last in each branch": (count) =>
    times((n) => `{{- if .Values.c${n}.on }}\n${own(n)}---\n{{- end }}\n`, count),
  "a guard and a variable for all": (count) =>
    `{{- $all := .Values }}\n{{- if .Values.on }}\n${times((n) => `---\n${printing(`$all.c${n}.tolerations`)}`, count)}{{- end }}\n`,
  "a variable in each": (count) =>
    times((n) => `---\n{{- $own := .Values.c${n} }}\n${printing("$own.tolerations")}`, count),
};

test.each(Object.entries(LAYOUTS))("with %s, twice the documents take twice the rendering", (_, layout) => {
  const [few = 0, more = 0] = [COUNT, 2 * COUNT].map((count) => {
    const { result, steps } = renderingsOf(() =>
      new Project(many(layout(count), values("{key: a}", count))).findings(),
    );
    expect(result.map(({ rule }) => rule)).toEqual(Array(count).fill("toleration-type"));
    return steps;
  });
  expect(more / few).toBeLessThan(2.1);
});

test.each([
  ["a variable", "{{- $list := .Values.tolerations }}\n", printing("$list")],
  ["a map that it has changed", '{{- $_ := set $ "list" .Values.tolerations }}\n', printing(".list")],
  ["its own first lines", `---\n${deployment("hostPID: true")}{{- if .Values.apart }}\n`, undefined],
])("a document gets %s from an earlier one", (_, earlier, last) => {
  const rest = last
    ? `---\n${last}`
    : `---\nkind: Other\n{{- end }}\n      tolerations: {{ toJson .Values.tolerations }}\n`;
  const template = times((n) => `---\n${own(n)}`) + earlier + rest;
  const project = new Project(many(template, `tolerations: [{key: a, effect: Never}]\n${values("[]")}`));
  expect(
    project
      .findings()
      .find(({ rule }) => rule === "invalid-toleration")
      ?.related.at(-1)?.at.start,
  ).toBeGreaterThan(template.length - rest.length);
});

test("one document of many is repaired", async () => {
  const around = (middle: string) => `${times((n) => `${own(n)}---\n`)}${middle}---\n${own(0)}`;
  const sound = deployment(...COPIED);
  const faulty = sound.replace("{{- toYaml . | nindent 8 }}", "«{{- toYaml . | nindent 4 }}»");
  await checkRepair(many(around(faulty), EMPTY + values("[]")), "template-indent", {
    "templates/app.yaml": around(sound),
  });
});
