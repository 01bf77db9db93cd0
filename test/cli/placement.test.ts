import { describe, expect, test } from "vitest";
import { Folder } from "../support/folder";
import { daemonSet, documents, MARKUP, nodePool, PLATFORM, workload } from "../support/grid-fixtures";

interface Scope {
  root: string;
  pools: { name: string | null }[];
  workloads: { name: string | null; file: string; cells: { verdict: string }[] }[];
}

function scopesOf(folder: Folder, paths: readonly string[] = [], input = ""): Scope[] {
  const { status, stdout, stderr } = folder.run(["placement", ...paths, "--format", "json"], { input });
  expect([status, stderr]).toEqual([0, ""]);
  return JSON.parse(stdout).scopes;
}

const namesIn = (scopes: readonly Scope[]) =>
  scopes.map(({ root, pools, workloads }) => [root, ...[workloads, pools].map((all) => all.map(({ name }) => name))]);

describe("text", () => {
  test("has a word in each cell, and lists what needs attention", () => {
    const more = documents([workload("x", "nodeSelector: {team: gpu}"), daemonSet("y")]);
    const { status, stdout } = new Folder({ ...PLATFORM, "more.yaml": more }).run(["placement"]);
    expect([status, stdout]).toEqual([0, expect.stringMatching(/^3 web +fits +blocked by a$/m)]);
    expect(stdout).toContain(
      "1 stranded workload:\n  4 x is kept off gpu by gpu=yes:NoSchedule and costly=yes:NoSchedule.\n",
    );
    expect(stdout).toContain("1 pool without an agent:\n  2 gpu goes without 5 y.\n");
  });

  test("keeps to the width with many pools and long names, and loses no cell or name", () => {
    const long = (index: number) => `${"very-".repeat(30)}long-${index}`;
    const pools = Array.from({ length: 60 }, (_, index) => nodePool(`pool-${index}`, ...(index % 2 ? ["a", "b"] : [])));
    const folder = new Folder({
      "pools.yaml": documents(pools),
      "a.yaml": documents([1, 2].map((n) => workload(long(n)))),
    });
    const { stdout } = folder.run(["placement"]);
    const rows = stdout.split("\n").filter((line) => /^2 very-.*….*-long-2 /.test(line));
    expect(rows.length).toBeGreaterThan(1);
    expect(rows.filter(({ length }) => length > 120)).toEqual([]);
    expect(rows.flatMap((row) => row.split(/ +/).slice(2))).toEqual(pools.map((_, index) => (index % 2 ? "a,b" : "+")));
    expect(stdout).toContain(long(2));
    expect(stdout).toContain("+ fits");
  });

  test("keeps a name with escapes as text, in line, and JSON has it whole", () => {
    const name = "a\u001b[2J\n\t\u202eb";
    const files = {
      "a\u001b[31m.yaml": documents([nodePool(name), workload(name), workload(MARKUP), workload("e\u0301")]),
    };
    const folder = new Folder(files);
    const { stdout } = folder.run(["placement"], { env: { FORCE_COLOR: "1" } });
    expect(stdout).not.toMatch(/(?!\n)[\p{Cc}\p{Bidi_Control}]/u);
    expect(stdout).toContain(MARKUP);
    const rows = stdout.normalize().match(/^.*fits$/gm) ?? [];
    expect([rows.length, new Set(rows.map(({ length }) => length)).size]).toEqual([3, 1]);
    expect(namesIn(scopesOf(folder))).toEqual([[".", [MARKUP, name, "e\u0301"], [name]]]);
  });

  test.each([
    ["No workloads under these paths, and no pools in their scope.", { "a.yaml": "a: 1\n" }],
    ["No pools in this scope", { "a.yaml": workload("web") }],
    ["No workloads under these paths.", { "a.yaml": nodePool("gpu") }],
  ])("says: %s", (sentence, files) => {
    expect(new Folder(files).run(["placement"])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining(sentence),
    });
  });

  test("names a pool that cannot be read, where a workload may fit", () => {
    const { stdout } = new Folder({ "a.yaml": workload("web"), "b.yaml": `${nodePool("gpu")}x: [\n` }).run([
      "placement",
    ]);
    expect(stdout).toMatch(/\(not readable\) +document +b\.yaml:/);
    expect(stdout).toMatch(/^1 web +unknown$/m);
  });
});

describe("json", () => {
  test("has every field, with null for what is unknown", () => {
    const at = (file: string, line: number, from: number, to: number) => ({
      file,
      start: { line, column: from },
      end: { line, column: to },
    });
    const taint = { key: "gpu", value: "yes", effect: "NoSchedule", addedBy: null, ...at("pools/gpu.yaml", 9, 11, 55) };
    const folder = new Folder({
      "pools/gpu.yaml": `\uFEFF${nodePool("gpu", "gpu").replaceAll("\n", "\r\n")}`,
      "web.yaml": workload("${NAME}"),
    });
    expect(scopesOf(folder)).toEqual([
      {
        root: ".",
        cluster: null,
        pools: [
          {
            kind: "NodePool",
            name: "gpu",
            variant: null,
            ...at("pools/gpu.yaml", 3, 18, 23),
            taints: [taint],
            hasOtherTaints: false,
            isUnread: false,
          },
        ],
        workloads: [
          {
            ...{ kind: "Deployment", name: null, namespace: null, variant: null, ...at("web.yaml", 2, 1, 5) },
            isUnread: false,
            isAssigned: true,
            ...{ isStranded: false, missedPools: [], isForEveryNode: false },
            cells: [{ pool: "gpu", poolIndex: 0, verdict: "blocked", blockers: [taint], gaps: [] }],
          },
        ],
      },
    ]);
  });

  test("has each verdict", () => {
    const [{ workloads }] = scopesOf(new Folder(PLATFORM));
    expect(workloads.map(({ name, cells }) => [name, ...cells.map(({ verdict }) => verdict)])).toEqual([
      ["batch", "unknown", "unknown"],
      ["trainer", "not-selected", "fits"],
      ["web", "fits", "blocked"],
    ]);
  });

  test("has no scope where there is nothing", () => expect(scopesOf(new Folder())).toEqual([]));
});

describe("paths", () => {
  test("choose the workloads, and never the pools", () => {
    const folder = new Folder({ ...PLATFORM, "more/api.yaml": workload("api") });
    expect(namesIn(scopesOf(folder, ["apps/web.yaml", "more"]))).toEqual([[".", ["api", "web"], ["general", "gpu"]]]);
  });

  test("leave out excluded and git-ignored workloads, but not such pools, of which an ignored one is masked", () => {
    const settings = { ".taintlint.yaml": "exclude: [web.yaml, gpu.yaml]", ".gitignore": "batch.yaml\ngeneral.yaml" };
    expect(namesIn(scopesOf(new Folder({ ...PLATFORM, ...settings })))).toEqual([
      [".", ["trainer"], ["(sensitive)", "gpu"]],
    ]);
  });

  test("may hold several scopes", () => {
    const folder = new Folder({
      ...{ "a/.taintlint.yaml": "", "a/all.yaml": documents([nodePool("one"), workload("first")]) },
      ...{ "b/.taintlint.yaml": "", "b/all.yaml": documents([nodePool("two"), workload("second")]) },
    });
    expect(namesIn(scopesOf(folder))).toEqual([
      ["a", ["first"], ["one"]],
      ["b", ["second"], ["two"]],
    ]);
    expect(folder.run(["placement"]).stdout.match(/^Scope \w/gm)).toEqual(["Scope a", "Scope b"]);
  });

  test("take workloads and pools from standard input", () => {
    const folder = new Folder(PLATFORM);
    const [{ workloads }] = scopesOf(folder, ["-"], workload("piped"));
    expect(workloads).toMatchObject([{ file: "<stdin>", cells: [{ verdict: "fits" }, { verdict: "blocked" }] }]);
    expect(namesIn(scopesOf(folder, ["-", "apps/web.yaml"], nodePool("live")))).toEqual([
      [".", ["web"], ["general", "gpu", "live"]],
    ]);
  });
});

test.each([
  ["a missing path", ["gone.yaml"], {}, "gone.yaml: no such file"],
  ["a wrong format", ["--format", "sarif"], {}, "text, json"],
  ["a wrong setting", [], { ".taintlint.yaml": "rules: 1" }, ".taintlint.yaml:1:"],
  ["a named file with a syntax error", ["a.yaml"], { "a.yaml": workload("a", "tolerations: [") }, "not read"],
  ["a named file of another kind", ["a.txt"], { "a.txt": workload("a", "tolerations: []") }, "a.txt:1:1: not read"],
])("exits with 2 for %s", (_, args, files, complaint) => {
  const { status, stderr } = new Folder({ ...PLATFORM, ...files }).run(["placement", ...args]);
  expect([status, stderr]).toEqual([2, expect.stringContaining(complaint)]);
});
