import { realpathSync, rmSync, symlinkSync } from "node:fs";
import { basename, relative, sep } from "node:path";
import { Header } from "tar/header";
import { describe, expect, test } from "vitest";
import type { Span } from "../../server/src/base/span";
import { completeAt } from "../../server/src/ide/completion/complete";
import { hoverAt } from "../../server/src/ide/hover";
import { definitionsAt, referencesAt } from "../../server/src/ide/navigation";
import { renamableAt, rename } from "../../server/src/ide/rename/rename";
import { RenameRefused } from "../../server/src/ide/rename/uses";
import { checkFiles } from "../../server/src/lint/check";
import { fixUntilSettled } from "../../server/src/lint/fixes/apply";
import { Markup } from "../../server/src/lsp/markup";
import { makeGrids } from "../../server/src/project/placement/make-grids";
import { chart, COPIED, EMPTY } from "../helm/chart";
import { packed, tarOf, zipped } from "../support/archive";
import { lines, tainted } from "../support/manifests";
import { nodePool, workload } from "../support/grid-fixtures";
import { linkTo, open, plant, within, type Tree } from "./tree";

// Each text beside the scope has a fault that quotes this word, and an entry that a rename of "gpu" would reach.
const WORD = "private";
const ENTRIES = `[{key: gpu, operator: Exists}, {key: ${WORD}, value: true}, {key: a, effect: ${WORD}}]`;
const VALUES = `tolerations: ${ENTRIES}\n`;
const POD = workload(WORD, VALUES);
const MODULE = lines(
  `resource "kubernetes_manifest" "a" {`,
  `  manifest = { apiVersion = "v1", kind = "Pod", metadata = { name = "${WORD}" }, spec = { tolerations = [`,
  `    { key = "gpu", operator = "Exists" }, { key = "a", effect = "${WORD}" }, { key = "b", effect = "noschedule" }`,
  "  ] } }",
  "}",
);
const CHART = chart(VALUES, [VALUES.trim()]);

const applying = (text: string) => lines('resource "kubernetes_manifest" "a" {', `  manifest = ${text}`, "}");
const calling = (source: string) => lines('module "a" {', `  source = "${source}"`, "}", "# tolerations");
const parent = (repository: string) => ({
  "Chart.yaml": `apiVersion: v2\nname: top\nversion: 1.0.0\ndependencies: [{name: app, repository: "${repository}"}]\n`,
  "values.yaml": "app: {tolerations: []}\n",
});
const argo = (path: string, file: string) =>
  lines(
    "apiVersion: argoproj.io/v1alpha1",
    "kind: Application",
    `spec: {source: {repoURL: "https://git.example.com/a.git", path: ${path}, helm: {valueFiles: [${file}]}}}`,
  );
const helmfile = (chart: string, file: string) => `releases: [{name: a, chart: ${chart}, values: [${file}]}]\n`;
const getting = (path: string) => within("app", chart("{}\n", [`tolerations: {{ .Files.Get "${path}" }}`]));
const APP = within("app", chart(EMPTY));

/** What is in the scope, and what is in the folder `other` beside it. */
const WAYS: [string, Tree, Tree][] = [
  ["file()", { "main.tf": applying('yamldecode(file("../other/a.txt"))') }, { "a.txt": POD }],
  ["templatefile()", { "main.tf": applying('yamldecode(templatefile("../other/a.txt", {}))') }, { "a.txt": POD }],
  [
    "file() of a link",
    { "main.tf": applying('yamldecode(file("a.txt"))'), "a.txt": linkTo("../other/a.txt") },
    { "a.txt": POD },
  ],
  [
    "fileset() of a link",
    {
      "main.tf": applying(
        '{ apiVersion = "v1", kind = "Pod", spec = { tolerations = [for name in fileset("in", "*") : { key = "a", effect = name }] } }',
      ),
      in: linkTo("../other"),
    },
    { [WORD]: "" },
  ],
  ["a module's source", { "main.tf": calling("../other") }, { "main.tf": MODULE }],
  ["a linked module", { "main.tf": calling("./in"), in: linkTo("../other") }, { "main.tf": MODULE }],
  ["a linked file of a module", { "main.tf": "", "more.tf": linkTo("../other/a.txt") }, { "a.txt": MODULE }],
  [
    "a linked download",
    {
      "main.tf": calling("github.com/a/b"),
      ".terraform/modules/modules.json": JSON.stringify({
        Modules: [{ Key: "a", Source: "git::https://github.com/a/b.git", Dir: ".terraform/modules/a" }],
      }),
      ".terraform/modules/a": linkTo("../../../other"),
    },
    { "main.tf": MODULE },
  ],
  ["a linked manifest", { "a.yaml": linkTo("../other/a.txt") }, { "a.txt": POD }],
  ["a linked pool", { "a.yaml": linkTo("../other/a.txt") }, { "a.txt": nodePool(WORD, "gpu", WORD) }],
  [".Files.Get of a link", { ...getting("a.txt"), "app/a.txt": linkTo("../../other/a.txt") }, { "a.txt": ENTRIES }],
  [".Files.Get in a linked folder", { ...getting("in/a.txt"), "app/in": linkTo("../../other") }, { "a.txt": ENTRIES }],
  ["linked values", { ...APP, "app/values.yaml": linkTo("../../other/a.txt") }, { "a.txt": VALUES }],
  ["a linked template", { ...APP, "app/templates/b.yaml": linkTo("../../../other/a.txt") }, { "a.txt": POD }],
  ["a file:// dependency", within("top", parent("file://../../other")), CHART],
  ["a linked subchart", { ...within("top", parent("")), "top/charts/app": linkTo("../../../other") }, CHART],
  [
    "a linked archive",
    { ...within("top", parent("")), "top/charts/app-1.0.0.tgz": linkTo("../../../other/a.tgz") },
    { "a.tgz": packed({ ...CHART, "templates/b.yaml": POD }) },
  ],
  [
    "a kustomization",
    { "kustomization.yaml": "resources: [../other/a.yaml]\npatches: [{path: ../other/a.yaml}]\n" },
    { "a.yaml": POD },
  ],
  [
    "Argo CD's value files",
    {
      ...APP,
      "a.yaml": argo("app", "in.yaml"),
      "app/in.yaml": linkTo("../../other/a.yaml"),
      "b.yaml": argo("app", "../../other/a.yaml"),
    },
    { "a.yaml": VALUES },
  ],
  ["helmfile's value files", { ...APP, "helmfile.yaml": helmfile("./app", "../other/a.yaml") }, { "a.yaml": VALUES }],
  ["helmfile's chart", { "helmfile.yaml": helmfile("../other", "{tolerations: []}") }, CHART],
];

const OWN = { "pool.yaml": nodePool("gpu", "gpu"), "web.yaml": workload("web", "tolerations: [{key: gpu}]") };

/** All that the user is told, and each file that is pointed to or would be edited, by where it really is. */
async function allShown(root: string) {
  const { workspace, files } = await open(root);
  const report = checkFiles(workspace, files, new Set(files));
  expect(report.failures).toEqual([]);
  const findings = [...report.files.values()].flatMap((each) => each.findings);
  const pointAt = (name: string): Span => {
    const file = files.find((each) => basename(each) === name) ?? expect.unreachable();
    const start = workspace.textOf(file).indexOf("key: gpu") + "key: g".length;
    return { file, start, end: start };
  };
  const points = [pointAt("pool.yaml"), pointAt("web.yaml")];
  const spans: Span[] = findings.flatMap(({ rule, at, related, fixes }) => [
    // That a link is not checked is said at the link.
    ...(rule === "not-checked" && at.end <= 1 ? [] : [at]),
    ...related.map((each) => each.at),
    ...fixes.flatMap(({ changes }) => changes),
  ]);
  const told: unknown[] = [findings, report.mistakes, await makeGrids(workspace, files, (span) => spans.push(span))];
  const link = (file: string) => (spans.push({ file, start: 0, end: 0 }), "");
  const markup = new Markup(workspace, { uriOf: link }, ["markdown"]);
  for (const point of points) {
    told.push(markup.print((await hoverAt(workspace, point, 60_000))?.sections ?? [], point.file));
    told.push(await completeAt(workspace, point));
    spans.push(...(await definitionsAt(workspace, point)), ...(await referencesAt(workspace, point, true)));
    try {
      spans.push(...(await rename(workspace, renamableAt(workspace, point) ?? expect.unreachable(), "tpu")));
    } catch (error) {
      if (!(error instanceof RenameRefused)) throw error;
      told.push(error.message);
    }
  }
  const edited = fixUntilSettled(workspace, files, "all").rewrites.keys();
  const places = [...spans.map(({ file }) => file), ...edited].map((file) => realpathSync(file));
  return { text: JSON.stringify(told), isOtherShown: places.some((file) => file.split(sep).includes("other")) };
}

describe.each(WAYS)("%s", (_, own, other) => {
  const planted = (marks: Tree) => plant({ ...within("own", { ...OWN, ...own }), ...within("other", other), ...marks });

  test("brings the text in from within the scope", async () => {
    const { text } = await allShown(planted({ ".git/HEAD": "" }).path("own"));
    expect(text).toContain(WORD);
  });

  test("shows no place and makes no edit in the rest of the repository", async () => {
    const folder = planted({ ".git/HEAD": "", "own/.taintlint.yaml": "" });
    expect((await allShown(folder.path("own"))).isOtherShown).toBe(false);
  });

  test("shows nothing at all from beyond it", async () => {
    expect(await allShown(planted({}).path("own"))).toEqual({
      text: expect.not.stringContaining(WORD),
      isOtherShown: false,
    });
  });
});

test.each([
  ["climbs out of the chart", getting("../../other/a.txt")],
  ["is in an archive that climbs", { ...parent(""), "charts/app-1.0.0.tgz": packed({ "../../../other/a.txt": POD }) }],
  ["is named by the settings", { ".taintlint.yaml": linkTo("../other/b.txt") }],
])("nothing is shown of a file that %s", async (_, own) => {
  const other = { "a.txt": ENTRIES, "b.txt": `${WORD}: 1\n` };
  const folder = plant({ ...within("own", { ...OWN, ...own }), ...within("other", other) });
  expect(await allShown(folder.path("own"))).toEqual({ text: expect.not.stringContaining(WORD), isOtherShown: false });
});

test("a link in an archive is not followed", async () => {
  const { "values.yaml": values, ...rest } = chart(VALUES);
  const folder = plant({ "other/a.txt": values, ...within("own", { ...OWN, ...parent("") }) });
  const link = tarLink("top/values.yaml", folder.path("other/a.txt"));
  const archive = zipped(Buffer.concat([link, tarOf(within("top", rest) as Record<string, string>)]));
  folder.write("own/charts/app-1.0.0.tgz", Buffer.from(archive, "latin1"));
  folder.write("own/values.yaml", "{}\n");
  const { text } = await allShown(folder.path("own"));
  expect([text.includes('"Deployment"'), text.includes(WORD)]).toEqual([true, false]);
});

function tarLink(path: string, linkpath: string) {
  const header = Buffer.alloc(512);
  new Header({ path, linkpath, size: 0, type: "SymbolicLink", mode: 0o777 }).encode(header);
  return header;
}

const TAINT = "- {key: a, effect: NoSchedule}";
const [DUPLICATE, CLEAN] = [tainted(TAINT, TAINT), tainted(TAINT)];

async function summaryOf(root: string, ...names: readonly string[]) {
  const { workspace, files } = await open(root);
  const asked = names.length > 0 ? names : files;
  const findings = [...checkFiles(workspace, asked, new Set(asked)).files.values()].flatMap((each) => each.findings);
  return findings.map(
    ({ at, rule, fixes }) => `${relative(root, at.file).replaceAll(sep, "/")} ${rule}${fixes.length > 0 ? " fix" : ""}`,
  );
}

describe("what lies beyond raises no false alarm", () => {
  const BARE = { "Chart.yaml": CHART["Chart.yaml"], "values.yaml": EMPTY };
  test.each<[string, Tree, string[]]>([
    ["a subchart", { ...chart("sub: {tolerations: []}\n", []), "charts/sub": linkTo("../../other") }, []],
    ["a folder of templates", { ...BARE, templates: linkTo("../other/templates") }, []],
    [
      "a template",
      { ...chart(EMPTY, []), "templates/b.yaml": linkTo("../../other/templates/app.yaml") },
      ["templates/b.yaml not-checked"],
    ],
  ])("%s", async (_, own, expected) => {
    const other = { ...chart(EMPTY, COPIED), "Chart.yaml": "apiVersion: v2\nname: sub\nversion: 1.0.0\n" };
    const folder = plant({ ...within("own", own), ...within("other", other) });
    expect(await summaryOf(folder.path("own"))).toEqual(expected);
  });
});

describe("ordinary set-ups work:", () => {
  test("a scope that is reached through a link, also from inside a repository", async () => {
    const folder = plant({ "real/a.yaml": DUPLICATE, "home/.git/HEAD": "", "home/work": linkTo("../real") });
    expect(await summaryOf(folder.path("home/work"))).toEqual(["a.yaml duplicate-taint fix"]);
  });

  test("a linked module, whose own calls start from where it really is", async () => {
    const modules = { "modules/a/main.tf": calling("../b"), "modules/b/main.tf": MODULE };
    const folder = plant({ ...modules, "prod/main.tf": calling("./a"), "prod/a": linkTo("../modules/a") });
    expect(await summaryOf(folder.root, folder.path("prod/main.tf"))).toEqual([
      "modules/b/main.tf toleration-drift fix",
      "modules/b/main.tf invalid-toleration fix",
      "modules/b/main.tf invalid-toleration fix",
    ]);
  });

  test("a scope that begins in the middle of a chart", async () => {
    const folder = plant(chart("tolerations: {key: a}\n"));
    expect(await summaryOf(folder.path("templates"))).toEqual(["../values.yaml toleration-type fix"]);
  });
});

test("a file that becomes a link out of the scope is no longer read", async () => {
  const folder = plant({ "own/a.yaml": CLEAN, "other/a.yaml": DUPLICATE });
  const { workspace, files } = await open(folder.path("own"));
  const rules = () =>
    [...checkFiles(workspace, files, new Set(files)).files.values()].flatMap(({ findings }) => findings);
  expect(rules()).toEqual([]);
  rmSync(folder.path("own/a.yaml"));
  symlinkSync("../other/a.yaml", folder.path("own/a.yaml"));
  workspace.files.contentChanged(files);
  expect(rules()).toMatchObject([{ rule: "not-checked" }]);
});

test("the command line follows a link out only if it is named, and fixes only a folder that is", () => {
  const other = plant({ "a.yaml": DUPLICATE, "b.yaml": DUPLICATE });
  const links = { "link.yaml": linkTo(other.path("a.yaml")), folder: linkTo(other.root) };
  const own = plant({ ".git/HEAD": "", ...links });
  expect(own.run(["check", "--fix"])).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(
      /^link.yaml:1:1: warning: Not checked: it is a symbolic link that leads out of the scope. \[not-checked\]\n\n/,
    ),
  });
  expect(own.run(["check", "--fix", "link.yaml", other.path("b.yaml")])).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^link.yaml:6:7: .*duplicate-taint/),
  });
  expect([other.read("a.yaml"), other.read("b.yaml")]).toEqual([DUPLICATE, CLEAN]);
  expect([own.run(["check", "--fix", "folder"]).status, other.read("a.yaml")]).toEqual([0, CLEAN]);
});
