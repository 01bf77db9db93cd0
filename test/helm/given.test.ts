// Faults at lists that a template adds to, or that are written twice.
import { describe, expect, test } from "vitest";
import { check } from "../support/check";
import { lines } from "../support/manifests";
import { chart, checkRepair, COPIED, EMPTY, guarded } from "./chart";

const appending = (path: string) => [
  "tolerations:",
  "  - key: own",
  `  {{- with .Values.${path} }}`,
  "  {{- toYaml . | nindent 8 }}",
  "  {{- end }}",
];
const MAP = ["«tolerations»:", "  key: team", "  effect: NoSchedule"];

describe("a value that follows the template's own entries", () => {
  const spec = appending("tolerations");

  test("is blamed if it is a map, though the output is then no YAML", () =>
    check(chart(lines(...MAP), spec), "toleration-type"));

  test("and another list of that document is not blamed with it", () => {
    const other = ["env:", "  - name: TOLERATIONS", "    value: {{ toYaml .Values.agentTolerations | quote }}"];
    return check(chart(lines(...MAP, "agentTolerations: []"), [...spec, ...other]), "toleration-type");
  });

  test("is blamed if it is given twice", () =>
    check(chart(lines("tolerations:", "  - key: a", "«tolerations»:", "  - key: b"), spec), "duplicate-key"));
});

describe("a field that has left its entry", () => {
  const values = (effect: string) => lines("tolerations:", "- key: team", `${effect}: NoSchedule`);

  test("is found among the values", () => check(chart(values("«effect»")), "misplaced-field"));

  test("unless a template reads it", () =>
    check(chart(values("effect"), COPIED, { "templates/other.yaml": "setting: {{ .Values.effect }}\n" })));

  test("is found in a template", async () => {
    const [finding] = await check(
      chart("", ["tolerations:", "- key: team", "«effect»: NoSchedule"]),
      "misplaced-field",
    );
    expect(finding?.message).toContain("indented too little");
  });
});

describe("in a chart that may refuse some values", () => {
  const FAILS = {
    "templates/checks.yaml": '{{ if and .Values.tolerations .Values.spot }}{{ fail "not both" }}{{ end }}',
  };
  const [printed, second] = [
    ["tolerations:", "  {{- toYaml . | nindent 8 }}"],
    ["«tolerations»:", "  - key: spot"],
  ];

  test.each([
    ["under one test", guarded(...printed, ...second)],
    ["of which one is always printed", [...guarded(...printed), ...second]],
  ])("two keys %s are a repeat", (_, spec) => check(chart(EMPTY, spec, FAILS), "duplicate-key"));

  test("two keys under two tests may never meet", () =>
    check(
      chart(`${EMPTY}spot: true\n`, [...COPIED, "{{- if .Values.spot }}", "tolerations: []", "{{- end }}"], FAILS),
    ));
});

describe("a written line that no values can make YAML of", () => {
  test("is blamed if it is a list's key below a value", () =>
    checkRepair(
      chart("", ["  «tolerations»:", "    - key: team"]),
      "template-indent",
      chart("", ["tolerations:", "    - key: team"]),
    ));

  test("is blamed if it is a field level with its dash, and the action below is not", () =>
    checkRepair(
      chart(EMPTY, appending("tolerations").toSpliced(2, 0, "  «operator»: Exists")),
      "template-indent",
      chart(EMPTY, appending("tolerations").toSpliced(2, 0, "    operator: Exists")),
    ));

  test("is only named in a library chart, which prints nothing", () => {
    const library = { "Chart.yaml": "apiVersion: v2\nname: app\nversion: 1.0.0\ntype: library\n" };
    return check(chart("", ["  «tolerations»: []"], library), "not-checked");
  });

  test("is only named in a helper, whose caller may want a string", () => {
    const helper = '{{- define "a" }}\nb: c\n  «tolerations»: []\n{{- end }}\n';
    return check(chart("", [], { "templates/_helpers.tpl": helper }), "not-checked");
  });

  test.each([
    ["a block string", ["hostname: |", "  a: b", "    tolerations: c"]],
    ["a block string with a comment", ["hostname: | # shown", "  a: b", "    tolerations: c"]],
    ["a block string that an action opens", ['hostname: {{ "|" }}', "  a: b", "    tolerations: c"]],
    ["a quoted string", ['hostname: "x', "  a: b", '    tolerations: c"']],
    ["a quoted string on lines of its own", ["hostname:", "  'it''s", "  a: b", "    tolerations: c'"]],
    ["a raw string", ["{{- $help := `", "a: b", "  tolerations: c` }}"]],
    ["a comment", ["{{- /*", "a: b", "  tolerations: c", "*/}}"]],
  ])("is not in %s", (_, spec) => check(chart("", spec)));
});

test("a list that has slid into the values' node selector is blamed there, and the template is not", () =>
  check(
    chart(lines("nodeSelector:", "  disk: fast", "  «tolerations»:", "    - key: team"), [
      "nodeSelector: {{- toYaml .Values.nodeSelector | nindent 8 }}",
      ...COPIED,
    ]),
    "misplaced-field",
  ));
