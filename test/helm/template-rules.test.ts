// What the rules make of a probe's facts: which faults they report, and the titles and order of the fixes.
import { describe, expect, test } from "vitest";
import { deployment } from "../support/manifests";
import { Project, type Files } from "../support/project";
import { chart, COPIED, EMPTY, guarded } from "./chart";

const findingsOf = async (files: Files) => (await Project.open(files)).findings();
const rulesOf = async (files: Files) => (await findingsOf(files)).map(({ rule }) => rule);
const titlesOf = async (files: Files) =>
  (await findingsOf(files)).flatMap(({ fixes }) => fixes.map(({ title }) => title));
const below = (action: string) => guarded("tolerations:", action);
const print = (name: string) => `tolerations: {{ toJson .Values.${name} }}`;

test.each([
  ["Add toYaml", below("{{- . | nindent 8 }}")],
  ["Add toYaml and add nindent 8", below("  {{ . }}")],
  ["Change to indent 8", below("{{ toYaml . | indent 2 }}")],
  ["Change to nindent 8", below("{{- toYaml . | nindent 2 }}")],
  ["Change -}} to }}", ["{{- with .Values.tolerations -}}", ...COPIED.slice(1)]],
  ["Change .Values to $.Values", below("{{- toYaml .Values.tolerations | nindent 8 }}")],
  ["Remove the call to quote", guarded("tolerations: {{ toJson . | quote }}")],
  ['Print "." in place of "$"', below("{{- toYaml $ | nindent 8 }}")],
  ["Print tolerations in place of affinity", ["{{- with .Values.affinity }}", ...COPIED.slice(1)]],
  ["Line the key up with hostIPC", ["hostIPC: true", "  tolerations: []"]],
  ["Line the key up with the other fields of its entry", ["tolerations:", "- key: a", "   operator: Exists"]],
  [
    "Print the list only if it has entries",
    ["tolerations:", "- key: a", "{{- toYaml .Values.tolerations | nindent 6 }}"],
  ],
])("a fix is titled %s", async (title, spec) => {
  const files = chart(EMPTY, spec);
  // `indent` is right only for an action at the start of its line.
  const template = files["templates/app.yaml"].replace(/^ +(?=.*\| indent)/m, "");
  expect(await titlesOf({ ...files, "templates/app.yaml": template })).toContain(title);
});

test("a fix for several workloads counts them", async () => {
  const files = chart(EMPTY, [], { "templates/other.yaml": deployment("hostPID: true") });
  expect(await titlesOf(files)).toEqual(["Give the 2 workloads the chart's tolerations"]);
});

test("a misindented key is not reported again for each list that it breaks", async () => {
  const misindented = ["hostIPC: true", "  taints: []"];
  const findings = await findingsOf(chart(EMPTY, [...below("{{- toYaml . | indent 8 }}"), ...misindented]));
  expect(findings.map(({ message }) => message)).toEqual([expect.stringContaining("is wrongly indented")]);
});

test("a list that is broken under a misplaced key is reported only as misplaced", async () => {
  const spec = ["containers:", "- name: app", "  tolerations: {{ toYaml .Values.tolerations }}"];
  expect(await rulesOf(chart(EMPTY, spec))).toEqual(["misplaced-field"]);
});

describe("of the two fixes for a guard on another list", () => {
  const VALUES = `${EMPTY}job: {tolerations: []}\n`;
  const SPEC = ["{{- if .Values.tolerations }}", print("job.tolerations"), "{{- end }}"];
  const [TEST, PRINT] = ["Test job.tolerations instead", "Print tolerations instead"];

  test("the one for the test comes first", async () => {
    const others = { "templates/web.yaml": deployment(print("tolerations")) };
    expect(await titlesOf(chart(VALUES, SPEC, others))).toEqual([TEST, PRINT]);
  });

  test("the one for the body comes first if the tested list is printed nowhere", async () => {
    const others = { "templates/job.yaml": deployment(print("job.tolerations")) };
    expect(await titlesOf(chart(VALUES, SPEC, others))).toEqual([PRINT, TEST]);
  });
});

describe("an unused list", () => {
  test("is offered the four places that are most like its own", async () => {
    const paths = ["a.b.c", "d", "e.f", "g", "web.pod"];
    const templates = paths.map((path) => [`templates/${path}.yaml`, deployment(print(`${path}.tolerations`))]);
    const override = { "values-prod.yaml": "web:\n  tolerations:\n    - key: a\n" };
    const moves = ["web.pod", "d", "g", "e.f"].map((path) => `Move the list to ${path}.tolerations`);
    expect(await titlesOf(chart("", [], { ...Object.fromEntries(templates), ...override }))).toEqual(moves);
  });

  test.each([
    ["[{key: a, effect: NoSchedule}]", ["unused-value"]],
    ["[red]", []],
  ])("that is only named nearly like one of ours, and holds %s, gives %j", async (items, rules) => {
    expect(await rulesOf(chart(`${EMPTY}paints: ${items}\n`))).toEqual(rules);
  });
});
