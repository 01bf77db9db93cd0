// Renderings are shared between values files, kept through edits, and survive a pause. None of that may show.
import { afterEach, expect, test } from "vitest";
import { allowPauses } from "../../server/src/base/pause";
import { unlessPaused } from "../../server/src/project/slices";
import { componentsChart } from "../helm/shapes";
import { renderingsOf } from "../helm/work";
import { deployment, lines } from "../support/manifests";
import { nameOf, Project, type Files } from "../support/project";
import { Dice, PATIENCE, SEED } from "./support/runs";

const ROUNDS = 40 * Number(process.env.RUNS ?? 1);

const LISTS = [
  "[]",
  "{}",
  "null",
  "{key: a}",
  "[{key: a, operator: Exists}]",
  "[{key: a, effect: Never}]",
  "[{key: own, operator: Exists}]",
  "[{key: a, value: true}, {key: a, value: true}]",
  '"- key: a\\n  effect: Never"',
];

const TEXTS = [
  "hostname: {{ .Release.Name }}",
  "tolerations: [{key: {{ .Release.Name }}, effect: Never}]",
  "tolerations:\n{{ toYaml .Values.extra.tolerations }}",
  "tolerations: {{ .Values.extra.tolerations }}",
];

const TEMPLATES = {
  "templates/own.yaml": deployment(
    "tolerations:",
    '{{- if eq .Values.mode "own" }}',
    "  - {key: own, operator: Exists}",
    "{{- end }}",
    "  - key: {{ .Values.key | default `a` }}",
    "    operator: Exists",
    "{{- with .Values.extra.tolerations }}",
    "  {{- toYaml . | nindent 8 }}",
    "{{- end }}",
  ),
  "templates/pools.yaml":
    lines("{{- range .Values.pools }}", "{{- if .enabled }}", "---") +
    deployment("{{- with .tolerations }}", "tolerations: {{ toJson . }}", "{{- end }}") +
    lines("{{- end }}", "{{- end }}"),
  "templates/run.yaml": deployment("{{- with .Values.text }}", "{{- tpl . $ | nindent 6 }}", "{{- end }}"),
  "templates/whole.yaml": deployment("{{- with .Values.pod }}", "{{- toYaml . | nindent 6 }}", "{{- end }}"),
};

/** Some of the keys, in any order and at any distance from the top. */
function values(dice: Dice, isDefault: boolean) {
  const list = () => `tolerations: ${dice.pick(LISTS)}`;
  const component = () =>
    `{${[`enabled: ${dice.pick(["true", "false"])}`, list()].filter(() => dice.below(3) > 0).join(", ")}}`;
  const all = [
    `c0: ${component()}`,
    `c1: ${component()}`,
    `global: {${list()}}`,
    `extra: {${list()}}`,
    `pools: {${dice.pick(["a", "b"])}: ${component()}}`,
    `pod: {${dice.pick(["hostPID: true", list()])}}`,
    `text: ${JSON.stringify(dice.pick(TEXTS))}`,
    `mode: ${dice.pick(["own", "other"])}`,
    `key: ${dice.pick(["a", "b", "a b"])}`,
  ];
  return lines("#".repeat(1 + dice.below(3)), ...all.filter(() => isDefault || dice.below(4) === 0));
}

function randomChart(dice: Dice): Record<string, string> {
  const given = Object.fromEntries([0, 1, 2, 3].map((n) => [`values-${n}.yaml`, values(dice, false)]));
  return { ...componentsChart(2), ...TEMPLATES, "values.yaml": values(dice, true), ...given };
}

const shown = (project: Project) => JSON.parse(JSON.stringify(project.findings()));
const places = (files: Files) =>
  new Project(files).findings().map(({ at, rule }) => `${nameOf(at.file)}:${at.start} ${rule}`);

afterEach(() => allowPauses(undefined));

test("after edits, the findings are those of a fresh check", PATIENCE, () => {
  const dice = new Dice(SEED);
  for (let round = 0; round < ROUNDS; round++) {
    const files = randomChart(dice);
    const project = new Project(files);
    for (let edit = 0; edit < 5; edit++) {
      const name = dice.pick(["values.yaml", "values.yaml", "values-0.yaml", "values-3.yaml"]);
      const [old, fresh] = [files[name]!.split("\n"), values(dice, name === "values.yaml").split("\n")];
      const at = dice.below(old.length);
      project.findings();
      project.edit(name, (files[name] = (name === "values.yaml" ? old.with(at, fresh[at]!) : fresh).join("\n")));
      expect(shown(project), JSON.stringify(files)).toEqual(shown(new Project(files)));
    }
  }
});

test("a values file has the same findings among others as alone", PATIENCE, () => {
  const dice = new Dice(SEED);
  let found = 0;
  for (let round = 0; round < ROUNDS; round++) {
    const files = randomChart(dice);
    const name = `values-${dice.below(4)}.yaml`;
    const alone = Object.fromEntries(
      Object.entries(files).filter(([each]) => each === name || !each.startsWith("values-")),
    );
    const own = (some: Files) => places(some).filter((place) => place.startsWith(name));
    found += own(alone).length;
    expect(own(files), JSON.stringify(files)).toEqual(own(alone));
  }
  expect(found).toBeGreaterThan(ROUNDS / 4);
});

test("a check that is paused again and again finds the same, and renders nothing twice", PATIENCE, () => {
  const dice = new Dice(SEED);
  for (let round = 0; round < ROUNDS / 4; round++) {
    const files = randomChart(dice);
    allowPauses(undefined);
    const straight = renderingsOf(() => shown(new Project(files)));
    let [now, turns] = [0, 0];
    allowPauses(() => (now += 11));
    const project = new Project(files);
    const paused = renderingsOf(() => {
      for (;;) {
        turns++;
        const findings = unlessPaused(() => shown(project));
        if (findings) return findings;
      }
    });
    expect([paused.result, paused.renderings]).toEqual([straight.result, straight.renderings]);
    expect(turns).toBeGreaterThan(straight.renderings / 3);
  }
});
