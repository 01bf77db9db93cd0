import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { LIMITS } from "../../server/src/base/limits";
import { isJudgedAlone, loadChart } from "../../server/src/builds/helm/chart/chart";
import { checkFiles } from "../../server/src/lint/check";
import { below, packed, tarOf, zipped } from "../support/archive";
import { check } from "../support/check";
import { Editor, uriOf } from "../support/editor";
import { Folder } from "../support/folder";
import { lines } from "../support/manifests";
import { nameOf, Project, type Files } from "../support/project";
import { chart, COPIED } from "./chart";

const TYPE = "toleration-type";
const ARCHIVE = "charts/db-1.2.0.tgz";
const TAKES_STRING = ["tolerations:", "  {{- tpl .Values.tolerations . | nindent 8 }}"];

const about = (name: string, version: string, ...dependencies: readonly string[]) =>
  lines("apiVersion: v2", `name: ${name}`, `version: ${version}`, `dependencies: [${dependencies.join(", ")}]`);
const needs = (name: string, version = "1.x") =>
  `{name: ${name}, version: "${version}", repository: "oci://example.com/charts"}`;
const db = (version = "1.2.0", spec = COPIED, values = "tolerations: []\n") =>
  chart(values, spec, { "Chart.yaml": about("db", version) });

/** Only the dependency's template can tell that this string is wrong. */
const parent = (isFault: boolean, version?: string) => ({
  "Chart.yaml": about("shop", "1.0.0", needs("db", version)),
  "values.yaml": `db:\n  ${isFault ? "«tolerations»" : "tolerations"}: "[{key: a, operator: Exists}]"\n`,
});

describe("a packed dependency", () => {
  test("judges the parent's values, and no related location is inside it", async () => {
    const [finding] = await check({ ...parent(true), [ARCHIVE]: packed(db()) }, TYPE);
    expect(finding).toMatchObject({ related: [], fixes: [{ safe: true }] });
  });

  test("is read inside another, with a byte order mark, CRLF and accents", () => {
    const inner = db("1.2.0", COPIED, "\uFEFF# é\r\ntolerations: []\r\n");
    const outer = { "Chart.yaml": about("stack", "1.0.0", needs("db")), [ARCHIVE]: packed(inner) };
    return check(
      {
        "Chart.yaml": about("shop", "1.0.0", needs("stack")),
        "values.yaml": "stack: {db: {tolerations: [«a:NoSchedule»]}}\n",
        "charts/stack-1.0.0.tgz": packed(outer),
      },
      TYPE,
    );
  });

  test("has its own faults neither reported nor fixed", async () => {
    const faulty = db("1.2.0", [...COPIED, "tolerations: [{key: a, effect: Never}]"], "tolerations: {}\n");
    const files = { "Chart.yaml": about("shop", "1.0.0", needs("db")), [ARCHIVE]: packed(faulty) };
    expect(await check(files)).toEqual([]);
    const { workspace, paths } = await Project.open(files);
    expect([...checkFiles(workspace, paths).files.keys()].map(nameOf)).toEqual(["Chart.yaml"]);
  });

  test("of the wanted version wins over one that was left behind", () =>
    check(
      { ...parent(true), "charts/db-0.9.0.tgz": packed(db("0.9.0", TAKES_STRING, "{}")), [ARCHIVE]: packed(db()) },
      TYPE,
    ));

  const whole = tarOf(below("db", db()));
  const many = (count: number) => Object.fromEntries(Array.from({ length: count }, (_, index) => [`f${index}`, ""]));
  const half = () => packed({ zeros: "\0".repeat(LIMITS.unpackedBytes / 2) });
  test.each<[string, () => string, string]>([
    ["is empty", () => "", "is damaged"],
    ["is text", () => "version https://git-lfs.example.com/spec/v1\n", "is damaged"],
    ["is cut short", () => packed(db()).slice(0, 150), "is damaged"],
    ["holds half a tar file", () => zipped(whole.subarray(0, 530)), "is damaged"],
    ["holds no tar file", () => zipped(Buffer.from("words ".repeat(500))), "is damaged"],
    ["is zipped twice", () => zipped(gzipSync(whole)), "is damaged"],
    ["holds a damaged one", () => packed({ ...db(), "charts/x.tgz": "x" }), "is damaged"],
    ["leads upward", () => packed({ ...db(), "a/../../values.yaml": "{}" }), "leads outside"],
    ["leads upward by backslashes", () => packed({ ...db(), "..\\..\\values.yaml": "{}" }), "leads outside"],
    ["has an absolute path", () => packed({ ...db(), "/etc/a": "" }), "leads outside"],
    ["has too many files", () => packed(many(LIMITS.archiveFiles + 1)), "more than 10,000 files"],
    ["is too large with those in it", () => packed({ "charts/a.tgz": half(), "charts/b.tgz": half() }), "100 MB"],
    ["has broken values", () => packed(db("1.2.0", COPIED, "a: [")), "values.yaml: this is not valid YAML"],
  ])("that %s is not checked, which is said at its name", async (_, archive, reason) => {
    const project = await Project.open({ ...parent(false), [ARCHIVE]: archive() });
    expect(project.summary()).toEqual(["Chart.yaml:4 not-checked"]);
    expect(project.findings()[0]?.message).toMatch(new RegExp(`^Not checked: ${ARCHIVE}.*${reason}`));
  });

  test("that is too large to read fails the check of a folder", () => {
    const folder = new Folder({ ...parent(false), [ARCHIVE]: Buffer.alloc(LIMITS.packedBytes + 1) });
    const { status, stdout } = folder.run(["check"]);
    expect([status, stdout]).toEqual([1, expect.stringContaining(`${ARCHIVE}: the file is larger than 20 MB`)]);
  });

  test("is followed by the editor as it comes and changes", async () => {
    const files = parent(false);
    const folder = new Folder(files);
    const [editor, uri] = [await Editor.start([folder.root]), uriOf(folder.path("values.yaml"))];
    const store = (content: Files, type: number) => {
      folder.write(ARCHIVE, Buffer.from(packed(content), "latin1"));
      editor.notify("workspace/didChangeWatchedFiles", { changes: [{ uri: uriOf(folder.path(ARCHIVE)), type }] });
    };
    const shown = () => expect.poll(() => editor.shown(uri), { timeout: 20_000 });
    editor.open(uri, files["values.yaml"]);
    await editor.actions(uri);
    store(db(), 1);
    await shown().toEqual([`2 ${TYPE}`]);
    store(db("1.2.0", TAKES_STRING, "{}"), 2);
    await shown().toEqual([]);
  });
});

describe("a dependency that is not beside its chart", () => {
  test.each([
    ["1.2.0", "1.x.x", true],
    ["1.2.0", ">= 1.0, < 2", true],
    ["1.2", "~1.2.0", true],
    ["v1.2.0", "1.2.*", true],
    ["1.3.0-rc.1", "1.x", false],
    ["2.0.0", "^1.2.0", false],
    ["1.2.0", "", false],
    ["1.2.0", "latest", false],
  ])("in version %s, wanted as %j, is found in the workspace: %s", (version, wanted, isFound) =>
    check(
      { ...below("shop", parent(isFound, wanted)), ...below("any/where", db(version)) },
      ...(isFound ? [TYPE] : []),
    ),
  );

  test("is found only if one chart fits", async () => {
    await check({ ...below("shop", parent(false)), ...below("a", db()), ...below("b", db("1.3.0")) });
    await check({ ...below("shop", parent(true)), ...below("a", db()), ...below("b", db("2.0.0")) }, TYPE);
  });

  test("is not a wrapper of the same name, nor another chart's subchart", async () => {
    const wrapper = { ...db(), "Chart.yaml": about("db", "1.2.0", needs("db")) };
    await check({ ...below("shop", parent(false)), ...below("db", wrapper) });
    await check({ ...below("shop", parent(false)), "x/Chart.yaml": "name: x\n", ...below("x/charts/db", db()) });
  });

  test("may depend on its parent in turn", () =>
    check(
      {
        "a/Chart.yaml": about("a", "1.0.0", needs("db")),
        ...below("db", {
          ...db("1.2.0", COPIED, "«tolerations»: {}\n"),
          "Chart.yaml": about("db", "1.2.0", needs("a")),
        }),
      },
      TYPE,
    ));
});

describe("a file checked alone has the findings that its parent brings out", () => {
  const library = {
    "Chart.yaml": `${about("lib", "1.0.0")}type: library\n`,
    "templates/_pod.tpl": lines('{{- define "lib.pod" }}', "tolerations: [{key: a, effect: Never}]", "{{- end }}"),
  };
  const user = chart("{}\n", ['{{- include "lib.pod" . | nindent 6 }}']);
  test.each([
    ["app/charts/lib", ""],
    ["lib", '{name: lib, repository: "file://../lib"}'],
    ["lib", needs("lib")],
  ])("in %s, declared as %j", async (folder, dependency) => {
    const project = await Project.open({
      ...below("app", { ...user, "Chart.yaml": about("app", "1.0.0", dependency) }),
      ...below(folder, library),
    });
    expect(project.summary(`${folder}/templates/_pod.tpl`)).toEqual([
      `${folder}/templates/_pod.tpl:2 invalid-toleration`,
    ]);
  });
});

describe("on a real disk", () => {
  test("a dependency is judged alone unless it is absent or outside the scope, and is loaded once", () => {
    const outside = '{name: far, repository: "file://../../far"}';
    const folder = new Folder({
      "repo/app/Chart.yaml": about("app", "1.0.0", needs("db"), needs("lib"), needs("gone"), outside),
      [`repo/app/${ARCHIVE}`]: Buffer.from(packed(db()), "latin1"),
      "repo/lib/Chart.yaml": about("lib", "1.0.0"),
      "far/Chart.yaml": about("far", "1.0.0"),
    });
    const scope = folder.scope("repo");
    const { dependencies } = loadChart(folder.path("repo/app"), scope);
    expect(dependencies.map(({ chart }) => [chart?.name, !!chart && isJudgedAlone(chart, scope)])).toEqual([
      ["db", true],
      ["lib", true],
      [undefined, false],
      [undefined, false],
    ]);
    expect(dependencies[1]?.chart).toBe(loadChart(folder.path("repo/lib"), scope));
  });

  test("links in charts/ that lead back to the chart come to an end", () => {
    const folder = new Folder({ ...db("1.2.0", COPIED, "tolerations: {}\n"), "charts/.keep": "" });
    for (const name of ["one", "two"]) symlinkSync(folder.root, join(folder.root, "charts", name), "junction");
    expect(folder.run(["check"])).toMatchObject({ status: 1, stdout: expect.stringContaining("values.yaml:1:1") });
  });
});

test("a folder outside the working directory is one scope, in which its charts find each other", () => {
  const elsewhere = new Folder({
    "app/Chart.yaml": about("app", "1.0.0", needs("db")),
    "app/values.yaml": "db:\n  tolerations: {}\n",
    ...below("db", db()),
  });
  const inside = elsewhere.run(["check"]);
  expect(inside.stdout).toContain("app/values.yaml:2:3");
  expect(new Folder().run(["check", elsewhere.root]).stdout).toContain("app/values.yaml:2:3");
});
