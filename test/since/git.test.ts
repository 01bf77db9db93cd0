// How `check --base` reads a repository, and what it prints.
import { createHash } from "node:crypto";
import { existsSync, readFileSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Folder, posixTest } from "../support/folder";
import { nodePool, workload } from "../support/grid-fixtures";
import { History } from "../support/history";
import { lines } from "../support/manifests";

const faulty = (name: string) => workload(name, "tolerations:", "  - {key: a, value: true}");
const PLATFORM = { "pools.yaml": nodePool("batch"), "web.yaml": workload("web"), "old.yaml": nodePool("x", "a", "a") };
const TAINTED = { "pools.yaml": nodePool("batch", "batch") };
const STRANDS = 'Tainting "batch" with "batch=yes:NoSchedule" strands "web".';
const STRANDED = ["web.yaml:2 untolerated-taint", STRANDS];

test("each format has the changes, and the exit code comes from the new findings", async () => {
  const history = new History({
    ...PLATFORM,
    "old.yaml": faulty("old").replace("tolerations:", "nodeName: a\n      tolerations:"),
  });
  const commit = history.git("rev-parse", "HEAD");
  const same = await history.print();
  expect([same.status, same.stdout]).toEqual([
    0,
    expect.stringContaining(`against ${commit.slice(0, 7)}: no new findings. Left out 1 old finding.`),
  ]);
  expect(same.stdout).not.toContain("Placement changes");

  history.edit({ ...TAINTED, "old.yaml": null });
  const printed = async (format: "text" | "json" | "github" | "gitlab" | "sarif") =>
    (await history.print({ format })).stdout;
  expect(await history.print()).toEqual({
    status: 1,
    stdout: expect.stringContaining(`Placement changes:\n  ${STRANDS}\n    see pools.yaml:9:11\n`),
  });
  expect(JSON.parse(await printed("json"))).toMatchObject({
    base: { commit, oldFindings: 0 },
    changes: [{ file: "pools.yaml", start: { line: 9 }, cause: "taints", clusters: [], message: STRANDS, unknown: 0 }],
  });
  expect(await printed("github")).toMatch(
    /^::notice file=pools\.yaml,line=9,.*placement-change::Tainting.*\n::warning file=web\.yaml/,
  );
  expect(JSON.parse(await printed("gitlab"))).toMatchObject([
    { description: STRANDS, severity: "info" },
    { severity: "major" },
  ]);
  expect(JSON.parse(await printed("sarif")).runs[0]).toMatchObject({
    invocations: [{ toolExecutionNotifications: [{ message: { text: STRANDS } }] }],
    results: [{ ruleId: "untolerated-taint" }],
  });
});

describe("the old side", () => {
  test("is where the branch began, and the new side has what is not committed", async () => {
    const history = new History({ "a.yaml": faulty("a") });
    history.git("branch", "topic");
    history.commit({ "a.yaml": workload("a") }).git("checkout", "--quiet", "topic");
    history.commit({ "b.yaml": faulty("b") }).edit({ "new/c.yaml": faulty("c") });
    expect(await history.since({ base: "main" })).toEqual(["b.yaml:9 toleration-type", "new/c.yaml:9 toleration-type"]);
    for (const path of ["new", "new/c.yaml"])
      expect(await history.since({}, [path])).toEqual(["new/c.yaml:9 toleration-type"]);
    expect(await history.since({}, ["."], "new")).toEqual(["c.yaml:9 toleration-type"]);
  });

  test("has what git ignores, what is downloaded, and the paths of --with", async () => {
    const call = lines('module "pool" {', '  source = "example/pool/aws"', "}");
    const history = new History({ ".gitignore": "local/\n", "main.tf": call, "web.yaml": workload("web") }).edit({
      "local/pools.yaml": nodePool("a"),
      "infra/pools.yaml": nodePool("b"),
      ".terraform/modules/modules.json": JSON.stringify({
        Modules: [{ Key: "pool", Source: "example/pool/aws", Dir: ".terraform/modules/pool" }],
      }),
      ".terraform/modules/pool/main.tf": lines(
        'resource "aws_eks_node_group" "c" {',
        "  taint {",
        '    key = "a"',
        '    effect = "NoSchedule"',
        "  }",
        "}",
      ),
      "web.yaml": `# A note.\n${workload("web")}`,
    });
    const { stdout } = await history.print({ with: ["infra"] });
    expect(stdout).toContain("no new findings. Left out 1 old finding.");
    expect(stdout).not.toContain("Placement changes");
    expect(await history.since()).toEqual(['Adding "b" lets "web" onto that pool.']);
    history.write("local/a.yaml", faulty("a"));
    expect(await history.since({}, ["local"])).toEqual(["local/a.yaml:9 toleration-type"]);
  });

  posixTest("has odd names, many changed files and its own links", async () => {
    const names = [
      'a "b"\t\u00e9\n.yaml',
      "-x.yaml",
      ":(top)*.yaml",
      ...Array.from({ length: 20 }, (_, n) => `${n}.yaml`),
    ];
    const all = (note: string) => Object.fromEntries(names.map((name, n) => [name, note + faulty(`app-${n}`)]));
    const history = new History();
    history.edit({ ...all(""), "pools/one.txt": nodePool("batch"), "pools/two.txt": TAINTED["pools.yaml"] });
    symlinkSync("pools/one.txt", history.path("pools.yaml"));
    symlinkSync("loop", history.path("loop"));
    expect(await history.commit().edit(all("# A note.\n")).since()).toEqual([]);
    rmSync(history.path("pools.yaml"));
    symlinkSync("pools/../pools/two.txt", history.path("pools.yaml"));
    expect(await history.since()).toContainEqual(expect.stringMatching(/^Tainting "batch"/));
  });

  test("is the same through autocrlf, LFS and a sparse checkout", async () => {
    const hash = createHash("sha256").update(faulty("big")).digest("hex");
    const pointer = lines("version https://git-lfs.github.com/spec/v1", `oid sha256:${hash}`, "size 1");
    const history = new History({ ...PLATFORM, "big.yaml": pointer });
    history.git("update-index", "--skip-worktree", "pools.yaml");
    history.edit({
      "big.yaml": faulty("big"),
      "old.yaml": PLATFORM["old.yaml"].replaceAll("\n", "\r\n"),
      "pools.yaml": null,
    });
    expect(await history.since()).toEqual([]);
  });

  test("has a submodule's old commit, and is found from a linked worktree", async () => {
    const history = new History({ "web.yaml": workload("web") }).edit({ "infra/pools.yaml": nodePool("batch") });
    const commitInner = () =>
      ["add --all", "commit -qm Pools"].map((each) => history.git("-C", "infra", ...each.split(" ")));
    history.git("-C", "infra", "init", "--quiet", "--template=");
    commitInner();
    history.commit().edit({ "infra/pools.yaml": TAINTED["pools.yaml"], "infra/a.yaml": faulty("a") });
    commitInner();
    expect(await history.since()).toContain("infra/a.yaml:9 toleration-type");
    expect(await history.commit().since()).toEqual([]);

    const main = new History(PLATFORM);
    main.git("worktree", "add", "--quiet", "linked");
    main.write("linked/pools.yaml", TAINTED["pools.yaml"]);
    main.edit({ "linked/old.yaml": null });
    expect(await main.since({}, ["."], "linked")).toEqual(STRANDED);
  });
});

posixTest("no filter, monitor or hook of the repository runs, and the index stays as it is", async () => {
  const history = new History({ ...PLATFORM, ".gitattributes": "* filter=mark diff=mark\n" });
  const mark = `touch '${history.path("ran")}'; cat`;
  for (const name of ["filter.mark.clean", "filter.mark.smudge", "diff.mark.textconv", "core.fsmonitor"])
    history.git("config", name, mark);
  history.edit({ ...TAINTED, "old.yaml": null });
  utimesSync(history.path("web.yaml"), 1, 1);
  const index = readFileSync(history.path(".git/index"));
  expect(await history.since()).toEqual(STRANDED);
  expect([existsSync(history.path("ran")), readFileSync(history.path(".git/index"))]).toEqual([false, index]);
  history.git("status");
  expect(existsSync(history.path("ran"))).toBe(true);
});

describe("it refuses, with the way out,", () => {
  test("a ref that is missing or looks like an option, and flags that edit", async () => {
    const history = new History(PLATFORM);
    for (const base of ["origin/main", "--output=x", "", "^HEAD", "HEAD:web.yaml"])
      await expect(history.print({ base })).rejects.toThrow(/git knows no commit.*git fetch/);
    for (const flag of ["fix", "unsafeFixes", "addIgnores", "diff"])
      await expect(history.print({ [flag]: true })).rejects.toThrow("--base only reports");
    await expect(history.print({}, ["-"])).rejects.toThrow("standard input");
  });

  test("a shallow clone and a partial one, and fetches nothing", async () => {
    const history = new History(PLATFORM);
    history.git("branch", "old");
    history.commit({ ...TAINTED, "old.yaml": null }).git("config", "uploadpack.allowFilter", "true");
    const url = pathToFileURL(history.root).href;
    history.git("clone", "--quiet", "--template=", "--depth=1", "--no-single-branch", url, "shallow");
    for (const base of ["origin/old", "HEAD~1"])
      await expect(history.print({ base }, ["shallow"])).rejects.toThrow(/shallow clone.*fetch-depth: 0/);

    history.git("clone", "--quiet", "--template=", "--filter=blob:none", url, "partial");
    await expect(history.print({ base: "HEAD~1" }, ["partial"])).rejects.toThrow(/partial clone.*git diff --stat/);
    history.git("-C", "partial", "diff", "--stat", "HEAD~1");
    expect(await history.since({ base: "HEAD~1" }, ["."], "partial")).toEqual(STRANDED);
  });

  test("a machine with no git", async () => {
    const history = new History();
    onTestFinished(() => void vi.unstubAllEnvs());
    vi.stubEnv("PATH", history.root);
    await expect(history.print()).rejects.toThrow("git was not found");
  });

  test("a folder in no repository, with exit code 2", () => {
    expect(new Folder(PLATFORM).run(["check", "--base", "main"])).toEqual({
      status: 2,
      stdout: "",
      stderr: expect.stringContaining("is in no git repository"),
    });
  });
});
