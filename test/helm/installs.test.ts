import { describe, expect, test } from "vitest";
import { below } from "../support/archive";
import { check, checkFix } from "../support/check";
import { indented, lines } from "../support/manifests";
import { fixed, Project } from "../support/project";
import { chart } from "./chart";
import { asString, COPIES, INVALID, KEY, parameter, RANGES_OVER_MAP, rulesIf, TYPE } from "./installs";

const LOCAL = ["repoURL: https://git.example.com/team/platform.git", "path: charts/app"];
const REMOTE = ["repoURL: https://charts.example.com", "chart: app"];

const argo = (kind: string, ...spec: readonly string[]) =>
  lines("apiVersion: argoproj.io/v1alpha1", `kind: ${kind}`, "metadata: {name: café}", "spec:", ...indented(2, spec));
const application = (source: readonly string[], ...helm: readonly string[]) =>
  argo("Application", "source:", ...indented(2, [...source, "helm:", ...indented(2, helm)]));

describe("Argo CD", () => {
  test("a fault inside the values string is fixed there", () =>
    checkFix(
      application(REMOTE, "values: |", "  # é", "  web:", "    «tolerations»:", "      key: a", "      value: b"),
      TYPE,
      application(REMOTE, "values: |", "  # é", "  web:", "    tolerations:", "      - key: a", "        value: b"),
    ));

  test("a values string on one line", () =>
    checkFix(
      application(REMOTE, "values: 'tolerations: [{key: a, value: «on»}]'"),
      TYPE,
      application(REMOTE, `values: 'tolerations: [{key: a, value: "on"}]'`),
    ));

  test("a values string that cannot be traced has its finding, and no fix", async () => {
    const files = { "a.yaml": application(REMOTE, 'values: «"tolerations:\\n- {key: a, value: 1}"»') };
    expect(await check(files, TYPE)).toMatchObject([{ fixes: [] }]);
  });

  test("a syntax error in the values string is not checked", async () => {
    const project = await Project.open({ "a.yaml": application(REMOTE, "values: |", "  tolerations: [") });
    expect(project.summary()).toEqual(["a.yaml:10 not-checked"]);
  });

  test("valuesObject puts the values string out of use", () =>
    check({ "a.yaml": application(REMOTE, "valuesObject: {a: 1}", "values: 'tolerations: {key: a}'") }));

  test("a local chart decides the form, whatever the shape suggests", async () => {
    const values = "valuesObject: {tolerations: {key: a, effect: b}}";
    await check({ ...RANGES_OVER_MAP, "a.yaml": application(LOCAL, values) });
    await check({ ...COPIES, "a.yaml": application(LOCAL, "values: |", `  ${asString(true)}`) }, TYPE);
  });

  test("the other documents of the file are still manifests", () =>
    check({ "a.yaml": `${application(REMOTE, "values: ''")}---\nkind: Other\n«tolerations»: {key: a}\n` }, TYPE));

  const remote = (url: string) => ({ ".git/config": `[core]\n[remote "origin"]\n\turl = ${url}\n` });
  test.each([
    ["another remote", LOCAL, remote("git@example.com:team/other.git"), false],
    ["a fork's remote", LOCAL, remote("git@example.com:me/Platform"), true],
    ["a branch", [...LOCAL, "targetRevision: main"], {}, true],
    ["a tag", [...LOCAL, "targetRevision: 1.4"], {}, false],
    ["a commit", [...LOCAL, "targetRevision: 0a1b2c3"], {}, false],
    ["a path with slashes around it", ["path: ./charts/app/"], {}, true],
    ["a path that leaves the repository", ["path: ../elsewhere/charts/app"], {}, false],
  ])("with %s, the chart is local: %#", (_, source, git, isLocal) =>
    check(
      { ...COPIES, ...git, "apps/a.yaml": application(source, "valuesObject:", `  ${asString(isLocal)}`) },
      ...rulesIf(isLocal),
    ),
  );

  test.each(["../../envs/prod.yaml", "/envs/prod.yaml", "$values/envs/prod.yaml"])(
    "the file %s finds its chart, also when it is checked alone",
    async (name) => {
      const sources = `sources: [{path: charts/app, helm: {valueFiles: [${name}]}}, {ref: values}]`;
      const files = { ...COPIES, "a.yaml": argo("Application", sources), "envs/prod.yaml": lines(asString(true)) };
      await check(files, TYPE);
      expect((await Project.open(files)).summary("envs/prod.yaml")).toEqual([`envs/prod.yaml:1 ${TYPE}`]);
    },
  );

  test("a values file follows the edits to its Application", async () => {
    const naming = (name: string) => application(LOCAL, `valueFiles: [/${name}]`);
    const project = await Project.open({ ...COPIES, "a.yaml": naming("x.yaml"), "prod.yaml": asString(false) });
    expect(project.summary("prod.yaml")).toEqual([]);
    project.edit("a.yaml", naming("prod.yaml"));
    expect(project.summary("prod.yaml")).toEqual([`prod.yaml:1 ${TYPE}`]);
    project.edit("a.yaml", "");
    expect(project.summary("prod.yaml")).toEqual([]);
  });

  test("a file in a chart's folder goes to the chart that it is given to", () =>
    check({
      ...COPIES,
      ...below("other", RANGES_OVER_MAP),
      "other/charts/app/values.yaml": "{}\n",
      "charts/app/values-other.yaml": "tolerations: {a: b}\n",
      "a.yaml": application(["path: other/charts/app"], "valueFiles: [/charts/app/values-other.yaml]"),
    }));

  test("a file that mentions no list may feed one", async () => {
    const project = await Project.open({
      ...below("charts/app", chart("pool: a\n", ["tolerations: [{key: {{ .Values.pool }}}]"])),
      "a.yaml": application(LOCAL, "valueFiles: [/prod.yaml]"),
      "prod.yaml": "pool: a b\n",
    });
    expect(project.summary("prod.yaml")).toEqual([`prod.yaml:1 ${INVALID}`]);
  });

  test("in an ApplicationSet, only what is still to be filled in is unknown", async () => {
    const set = (...helm: readonly string[]) => ({
      ...COPIES,
      "a.yaml": argo(
        "ApplicationSet",
        "template:",
        "  spec:",
        "    source:",
        ...indented(6, [...LOCAL, "helm:", ...helm]),
      ),
    });
    const values = ["  values: |", "    tolerations:", "    - key: {{ .pool }}"];
    await check(set(...values, "      effect: «NoSchedul»"), INVALID);
    await check(
      set(...values, "    {{- if .a }}", "      value: a", "    {{- else }}", "      value: 1", "    {{- end }}"),
    );
    await check(set("  parameters:", parameter("tolerations[0].key", "'{{ pool }}'")));
  });
});

describe.each([
  ["a remote chart", REMOTE],
  ["a local chart", LOCAL],
])("the parameters of %s", (_, source) => {
  const given = (...parameters: readonly string[]) => application(source, "parameters:", ...parameters);
  const repairs = async (faulty: readonly string[], rule: string, repaired: readonly string[], title?: string) => {
    for (const newline of ["\n", "\r\n"]) {
      const files = { ...COPIES, "a.yaml": given(...faulty).replaceAll("\n", newline) };
      const [finding] = await check(files, rule);
      expect(fixed(files, finding, title)["a.yaml"]).toBe(given(...repaired).replaceAll("\n", newline));
    }
  };

  test("quotes make no string, but forceString does", () =>
    repairs(
      [KEY, parameter("tolerations[0].value", '«"true"»')],
      TYPE,
      [KEY, parameter("tolerations[0].value", '"true"', "forceString: true")],
      "Set forceString to true",
    ));

  test("forced seconds are no number", () => {
    const seconds = (...rest: [string, ...string[]]) => parameter("tolerations[0].tolerationSeconds", ...rest);
    const start = [KEY, parameter("tolerations[0].effect", "NoExecute")];
    return repairs([...start, seconds('«"60"»', "forceString: true")], TYPE, [...start, seconds('"60"')]);
  });

  test("a wrong effect", () =>
    repairs([KEY, parameter("tolerations[0].effect", "«NO_SCHEDULE»")], INVALID, [
      KEY,
      parameter("tolerations[0].effect", "NoSchedule"),
    ]));

  test("a misspelt field", () =>
    repairs([KEY, parameter("«'tolerations[0].efect'»", "NoSchedule")], "unknown-field", [
      KEY,
      parameter("'tolerations[0].effect'", "NoSchedule"),
    ]));

  test("a missing index", () =>
    repairs([parameter("«'tolerations.key'»", "a"), parameter("'tolerations.value'", "b")], TYPE, [
      parameter("'tolerations[0].key'", "a"),
      parameter("'tolerations[0].value'", "b"),
    ]));

  test("a missing field is one more parameter", () =>
    repairs([parameter("«tolerations[0].effect»", "NoSchedule")], INVALID, [
      parameter("tolerations[0].effect", "NoSchedule"),
      parameter('"tolerations[0].operator"', "Exists"),
    ]));

  test("an index completes an entry of the values", () =>
    check({
      ...COPIES,
      "a.yaml": application(source, "valuesObject: {tolerations: [{effect: NoSchedule}]}", "parameters:", KEY),
    }));

  test("an entry that an unknown file may complete lacks nothing, but can have a wrong field", () => {
    const effects = [parameter("tolerations[1].effect", "NoSchedule"), parameter("tolerations[2].effect", "«No»")];
    const files = {
      "a.yaml": application(source, "valueFiles: [https://example.com/a.yaml]", "parameters:", ...effects),
    };
    return check({ ...COPIES, ...files }, INVALID);
  });

  test("a forced parameter wins over a later one", () =>
    check({
      ...COPIES,
      "a.yaml": given(
        KEY,
        parameter("tolerations[0].value", "'1'", "forceString: true"),
        parameter("tolerations[0].value", "'1'"),
      ),
    }));
});

test("a parameter that skips an index leaves an empty entry", () =>
  check({ ...COPIES, "a.yaml": application(LOCAL, "parameters:", parameter("«tolerations[1].key»", "a")) }, INVALID));

describe("Flux", () => {
  const release = (source: string, ...spec: readonly string[]) =>
    lines(
      "apiVersion: helm.toolkit.fluxcd.io/v2",
      "kind: HelmRelease",
      "spec:",
      `  chart: {spec: {chart: ./charts/app, sourceRef: {kind: ${source}, name: main}, valuesFiles: [./prod.yaml]}}`,
      ...indented(2, spec),
    );
  const gitRepository = (spec: string) => lines("kind: GitRepository", "metadata: {name: main}", `spec: ${spec}`);

  test.each([
    ["GitRepository", "", true],
    ["GitRepository", gitRepository("{url: ssh://git@example.com/team/platform, ref: {branch: main}}"), true],
    ["GitRepository", gitRepository("{url: https://example.com/team/other}"), false],
    ["GitRepository", gitRepository("{url: https://example.com/team/platform, ref: {tag: stable}}"), false],
    ["HelmRepository", "", false],
  ])("a chart from a %s that is %j is local: %s", (kind, source, isLocal) =>
    check(
      {
        ...COPIES,
        ".git/config": '[remote "origin"]\n  url = https://example.com/team/platform.git\n',
        "source.yaml": source,
        "release.yaml": release(kind, "values:", `  ${asString(isLocal)}`),
      },
      ...rulesIf(isLocal),
    ),
  );

  test("valuesFiles are found from the top of the repository", () =>
    check({ ...COPIES, "apps/release.yaml": release("GitRepository"), "prod.yaml": lines(asString(true)) }, TYPE));

  test("values that kustomize reads first are typed as it types them", () =>
    check({
      ...COPIES,
      "release.yaml": release("GitRepository", "values: {tolerations: [{key: a, value: yes}]}"),
      "kustomization.yaml": "resources: [release.yaml]\n",
    }));
});
