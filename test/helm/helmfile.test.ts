import { describe, expect, test } from "vitest";
import { check, checkFix } from "../support/check";
import { Folder } from "../support/folder";
import { indented, lines } from "../support/manifests";
import { fixed, Project } from "../support/project";
import { asString, COPIES, INVALID, KEY, parameter, RANGES_OVER_MAP, TYPE } from "./installs";

describe("helmfile", () => {
  const helmfile = (chart: string, ...release: readonly string[]) =>
    lines("releases:", "  - name: café", `    chart: ${chart}`, ...indented(4, release));
  const name = "helmfile.yaml";

  test("paths start at the helmfile, and a later file replaces a list", () =>
    check(
      {
        ...COPIES,
        "deploy/helmfile.yaml": helmfile("../charts/app", "values: [base.yaml, envs/prod.yaml]"),
        "deploy/base.yaml": "tolerations: [{key: a, effect: Never}]\n",
        "deploy/envs/prod.yaml": "tolerations: [{key: a, value: «yes»}]\n",
      },
      TYPE,
    ));

  test("inline values are YAML 1.2, and may be looked up", () => {
    const entries = "[{key: a, value: yes}, {key: b, value: 2024-01-01}, {key: ref+vault://a/b}, {key: c, value: «1»}]";
    return check({ [name]: helmfile("repo/app", `values: [{tolerations: ${entries}}]`) }, TYPE);
  });

  test("values that come through an anchor are judged by the chart", () =>
    check({
      ...RANGES_OVER_MAP,
      [name]:
        lines("templates:", "  all: &all", "    values: [{tolerations: {key: a}}]") +
        helmfile("charts/app", "<<: *all"),
    }));

  const value = (text: string) => parameter('"tolerations[0].value"', text);
  test("a boolean moves to setString", async () => {
    const app = (...release: readonly string[]) => helmfile("repo/app", ...release);
    await checkFix(app("set:", KEY, value("«true»")), TYPE, app("set:", KEY, "setString:", value('"true"')), { name });
    await checkFix(
      app("setString:", KEY, "set:", value("«'1'»"), parameter("a", "b")),
      TYPE,
      app("setString:", KEY, value('"1"'), "set:", parameter("a", "b")),
      { name },
    );
    const values = "values: [{tolerations: [{key: a}]}]";
    await checkFix(app(values, "set:", value("«1»")), TYPE, app(values, "setString:", value('"1"')), { name });
  });

  test("set in flow style", () =>
    checkFix(
      helmfile("repo/app", 'set: [{name: "tolerations[0].key", value: a}, {name: "tolerations[0].value", value: «1»}]'),
      TYPE,
      helmfile("repo/app", 'set: [{name: "tolerations[0].key", value: a}]', "setString:", value('"1"')),
      { name },
    ));

  test("an empty set is left out, and a list of values is a list of strings", async () => {
    await check({ ...COPIES, [name]: helmfile("./charts/app", "set:", parameter("tolerations[0].key", '""')) });
    await check({ ...COPIES, [name]: helmfile("./charts/app", "set: [{name: tolerations, values: [«a»]}]") }, TYPE);
  });

  test("templates are read where actions only stand for scalars", () =>
    check(
      {
        ...COPIES,
        "helmfile.yaml.gotmpl": helmfile(
          "./charts/app",
          "namespace: {{ .Namespace }}",
          "values: [a.yaml.gotmpl, b.yaml.gotmpl]",
        ),
        "a.yaml.gotmpl": lines("tolerations:", "- key: {{ .Values.pool | quote }}", "  effect: «Noschedule»"),
        "b.yaml.gotmpl": lines("{{ if .Values.a }}", "tolerations: 1", "{{ end }}"),
      },
      INVALID,
    ));

  test("a broken values file is not checked, and the others still are", async () => {
    const project = await Project.open({
      ...COPIES,
      [name]: helmfile("./charts/app", "values: [a.yaml, b.yaml]"),
      "a.yaml": "tolerations: [\n",
      "b.yaml": asString(false),
    });
    expect(project.summary().sort()).toEqual(["a.yaml:1 not-checked", `b.yaml:1 ${TYPE}`]);
  });

  test("a file with a byte order mark is fixed in place", () => {
    const text = (effect: string) =>
      `\uFEFF${helmfile("./charts/app", "set:", KEY, parameter("tolerations[0].effect", effect))}`;
    const folder = new Folder({ ...COPIES, [name]: text("noExecute") });
    expect([folder.run(["check", "--fix", name]).status, folder.read(name)]).toEqual([0, text("NoExecute")]);
  });

  test.each([
    ["./charts/app", ["all.yaml:1 unused-value", "helmfile.yaml:1 unused-value"]],
    ["repo/db", []],
  ])("a list that the chart does not read, and that %s is given too", async (other, expected) => {
    const project = await Project.open({
      ...COPIES,
      [name]: lines(
        "templates: {all: &all {values: [all.yaml, {db: {tolerations: [{key: a}]}}]}}",
        "releases:",
        ...["./charts/app", other].map((chart) => `- {<<: *all, name: a, chart: ${chart}}`),
      ),
      "all.yaml": "master: {tolerations: [{key: a}]}\n",
    });
    expect(project.summary().sort()).toEqual(expected);
  });

  test("a misspelt list is renamed in each of its parameters", async () => {
    const files = (first: string, second: string) => ({
      ...COPIES,
      [name]: helmfile("./charts/app", "set:", parameter(first, "a"), parameter(second, "b")),
    });
    const faulty = files("«'tolarations[0].key'»", "'tolarations[0].value'");
    const [finding] = await check(faulty, "unknown-field");
    expect(fixed(faulty, finding)).toEqual(files("'tolerations[0].key'", "'tolerations[0].value'"));
  });
});
