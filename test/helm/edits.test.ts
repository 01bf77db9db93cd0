// Renderings outlast edits. Whatever was kept, the findings and fixes must be those of a fresh check.
import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { TemplateRenderer } from "../../server/src/builds/helm/render/renderer";
import { deployment } from "../support/manifests";
import { Project, type Files } from "../support/project";

const SEED = Number(process.env.SEED ?? 1);
const RUNS = Number(process.env.RUNS ?? 8);

const copied = (path: string) => [`{{- with ${path} }}`, "tolerations:", "  {{- toYaml . | nindent 8 }}", "{{- end }}"];
const ENTRY = "{key: a, operator: Exists}";
const LISTS = [
  "[]",
  "{}",
  "null",
  ENTRY,
  `[${ENTRY}]`,
  `[${ENTRY}, ${ENTRY}]`,
  "[{key: a, value: true, effect: noschedule}]",
  "[{key: gpus, operator: Exists}]",
  "[[a]]",
  `[{key: "{{ .Values.key }}", effect: "{{ .Values.effect }}"}]`,
  "|\n    - key: a\n      effect: Never",
  "*shared",
];
const lines = (name: string, values: readonly string[]) => ["", ...values.map((value) => `${name}: ${value}\n`)];
const PADDING = ["", "# a comment\n", "\n\n"];
const component = (name: string) => [
  PADDING,
  [`${name}:\n  image: a\n`, `${name}:\n  image: longer\n`],
  lines("  enabled", ["true", "false"]).reverse(),
  lines("  nodeSelector", ["{}", "{pool: gpu}", "{pool: other}"]),
  [
    ...lines("  tolerations", LISTS).slice(1),
    "",
    `  toleratons: [${ENTRY}]\n`,
    "  tolerations: {}\n  tolerations: []\n",
  ],
];
const body = (...spec: readonly string[]) => deployment("hostPID: true", ...spec);
const SELECTOR = (name: string) => `nodeSelector: {{ toJson .Values.${name}.nodeSelector }}`;

/** Each file is a row of parts, and each part has several wordings. An edit changes the wording of one. */
const PARTS: Record<string, readonly (readonly string[])[]> = {
  "Chart.yaml": [["apiVersion: v2\nname: app\nversion: 1.0.0\n"]],
  "values.yaml": [
    PADDING,
    [`shared: &shared [${ENTRY}]\n`, "shared: &shared [{key: b, effect: Never}]\n"],
    lines("kind", ["Deployment", "StatefulSet", "ConfigMap"]).reverse(),
    lines("key", ["a", "1", '"not a key"']),
    lines("effect", ["NoSchedule", "Never"]),
    lines("width", ["8", "4"]).reverse(),
    lines("global", ["{}", `{tolerations: ${ENTRY}}`, `{tolerations: [${ENTRY}]}`]),
    lines("extra", ["{}", "{a: 1}", `{tolerations: [{key: a, effect: Never}]}`]),
    ...component("web"),
    ...component("db"),
    ...component("job"),
    ...component("part"),
  ],
  "values-other.yaml": [PADDING, lines("effect", ["NoExecute", "Nope"]), ...component("web"), lines("db", ["null"])],
  "files/list.yaml": [["- key: a\n  operator: Exists\n", "\n- key: a\n  operator: exists\n"]],
  "templates/_helpers.tpl": [
    PADDING,
    ['{{- define "own" }}\n'],
    ["{{- toYaml .tolerations }}", "{{- .tolerations }}", "{{- toYaml .extraTolerations }}"],
    ["\n{{- end }}\n"],
  ],
  "templates/web.yaml": [
    PADDING,
    ["{{- if .Values.web.enabled }}\n"],
    [
      body(SELECTOR("web"), ...copied(".Values.web.tolerations")),
      body(...copied(".Values.web.tolerations")).replace("nindent 8", "nindent (int .Values.width)"),
      body(...copied(".Values.web.tolerations")).replace("Deployment", "{{ .Values.kind }}"),
      body(
        "{{- with .Values.extra }}",
        "{{- toYaml . | nindent 6 }}",
        "{{- end }}",
        ...copied(".Values.web.tolerations"),
      ),
      body("{{- if .Values.db.tolerations }}", "tolerations: {{ toJson .Values.web.tolerations }}", "{{- end }}"),
    ],
    ["{{- end }}\n"],
  ],
  "templates/db.yaml": [
    PADDING,
    [
      body(SELECTOR("db"), 'tolerations: {{- include "own" .Values.db | nindent 8 }}'),
      body("tolerations: {{- tpl (toYaml .Values.db.tolerations) . | nindent 8 }}"),
      body("tolerations: {{- tpl .Values.db.tolerations . | nindent 8 }}"),
      body('tolerations: {{- .Files.Get "files/list.yaml" | nindent 8 }}'),
    ],
  ],
  "templates/job.yaml": [
    PADDING,
    [
      body(...copied("(.Values.job.tolerations | default .Values.global.tolerations)")),
      body("tolerations:", "  - key: {{ .Values.key }}", "    effect: {{ .Values.effect }}"),
      body("tolerations:", "{{- range .Values.job.tolerations }}", "  - key: {{ .key }}", "{{- end }}"),
      body("containers:", "  - name: a", "    tolerations: {{ toJson .Values.job.tolerations }}"),
      body(SELECTOR("job")),
    ],
  ],
  "charts/part/Chart.yaml": [["apiVersion: v2\nname: part\nversion: 1.0.0\n"]],
  "charts/part/values.yaml": [PADDING, lines("tolerations", LISTS.slice(0, 7))],
  "charts/part/templates/app.yaml": [
    PADDING,
    [body(...copied(".Values.tolerations")), body(...copied(".Values.global.tolerations"))],
  ],
  "pool.yaml": [
    ["apiVersion: v1\nkind: Node\nmetadata: {name: a, labels: {pool: gpu}}\n"],
    ["spec: {taints: [{key: gpu, effect: NoSchedule}]}\n", ""],
  ],
};
const PLACES = Object.values(PARTS).flat();

/** `choices` has a number for each part of each file. */
function filesOf(choices: readonly number[]): Files {
  let place = 0;
  const worded = (part: readonly string[]) => part[(choices[place++] ?? 0) % part.length];
  return Object.fromEntries(Object.entries(PARTS).map(([name, parts]) => [name, parts.map(worded).join("")]));
}

afterEach(() => void vi.restoreAllMocks());

test("after any edits, the findings and fixes are those of a fresh check", { timeout: 5000 * RUNS }, () => {
  const wording = fc.noBias(fc.nat(1000));
  const start = fc.array(fc.oneof(fc.constant(0), wording), { minLength: PLACES.length, maxLength: PLACES.length });
  const edit = fc.tuple(fc.noBias(fc.nat(PLACES.length - 1)), wording);
  const rules = new Set<string>();
  const property = fc.property(start, fc.array(edit, { minLength: 12, maxLength: 12 }), (first, edits) => {
    const choices = [...first];
    const project = new Project(filesOf(choices));
    project.findings();
    for (const [place, choice] of edits) {
      choices[place] = choice;
      const files = filesOf(choices);
      for (const [name, text] of Object.entries(files)) project.edit(name, text);
      const fresh = new Project(files).findings();
      expect(project.findings()).toEqual(fresh);
      for (const { rule } of fresh) rules.add(rule);
    }
  });
  fc.assert(property, { seed: SEED, numRuns: RUNS, endOnFailure: true });
  expect([...rules]).toEqual(
    expect.arrayContaining(["toleration-type", "template-indent", "unused-value", "invalid-toleration"]),
  );
});

/** The templates that are rendered for the second of two edits. */
function renderedAfter(name: string, from: string, to: string) {
  const files = filesOf([]);
  expect(files[name]).toContain(from);
  const job = body(...copied(".Values.job.tolerations"));
  const project = new Project({
    ...files,
    "pool.yaml": "",
    "values-other.yaml": "",
    "templates/db.yaml": "",
    "templates/job.yaml": job,
  });
  project.findings();
  project.edit("values.yaml", `\n${files["values.yaml"]}`);
  project.findings();
  const render = vi.spyOn(TemplateRenderer.prototype, "render");
  project.edit(name, project.text(name).replace(from, to));
  project.findings();
  return [
    ...new Set(render.mock.contexts.map((renderer) => /\w+\.yaml$/.exec((renderer as TemplateRenderer).file)?.[0])),
  ];
}

test.each([
  ["values.yaml", "image: a", "image: another", []],
  ["values.yaml", "tolerations: []", `tolerations: [${ENTRY}]`, ["web.yaml"]],
  ["templates/web.yaml", "hostPID", "hostIPC", ["web.yaml"]],
])("an edit to %s of %s renders only what reads it", (name, from, to, rendered) =>
  expect(renderedAfter(name, from, to)).toEqual(rendered),
);
