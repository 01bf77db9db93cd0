// What `check` and `placement` say of the workloads that they could not judge.
import { describe, expect, test } from "vitest";
import { GAP_REASONS } from "../../server/src/model/gap";
import { GAP_REMEDIES } from "../../server/src/model/remedies";
import { Folder } from "../support/folder";
import { documents, nodePool, PLATFORM, workload } from "../support/grid-fixtures";

const NO_CLASS = { reason: GAP_REASONS["absent-runtime-class"], remedy: GAP_REMEDIES["absent-runtime-class"] };
const NO_POOLS = "the workloads have none to be compared with. --with PATH adds those of another folder or file.";

const TWO_CLUSTERS = {
  ".taintlint.yaml": "clusters: {prod: {paths: [prod, apps]}, staging: {paths: [staging, apps]}}",
  "prod/pools.yaml": nodePool("gpu", "gpu"),
  "staging/pools.yaml": nodePool("gpu"),
  "apps/web.yaml": workload("web"),
};

const chartOf = (name: string, ...spec: readonly string[]) => ({
  [`${name}/Chart.yaml`]: `{apiVersion: v2, name: ${name}, version: 1.0.0}`,
  [`${name}/templates/app.yaml`]: workload(name, ...spec),
});

const linesOf = (files: Record<string, string>, ...args: string[]) => new Folder(files).run(args).stdout.split("\n");

const summaryOf = (files: Record<string, string>, ...args: string[]) =>
  JSON.parse(new Folder(files).run([...args, "--format", "json"]).stdout).summary;

describe.each(["check", "placement"])("the JSON of %s", (command) => {
  test("has the builds, the clusters and the workloads with no verdict", () => {
    expect(summaryOf(PLATFORM, command)).toEqual({
      builds: 3,
      clusters: [{ root: ".", name: null, pools: 2 }],
      workloads: 3,
      noVerdict: [{ ...NO_CLASS, workloads: 1 }],
      sparedBuilds: 0,
      scopesWithoutPools: [],
      scopesWithoutTaints: [],
    });
  });

  test("gives a verdict to a workload that surely fits one pool, or surely fits none", () => {
    const files = {
      "pools.yaml": documents([nodePool("general"), nodePool("gpu", "gpu"), nodePool("odd", '"${KEY}"')]),
      "apps.yaml": documents([workload("web"), workload("stuck", "nodeSelector: {team: gpu}")]),
    };
    expect(summaryOf(files, command)).toMatchObject({ builds: 1, workloads: 2, noVerdict: [] });
    const odd = { ...files, "odd.yaml": workload("odd", "nodeSelector: {team: odd}") };
    expect(summaryOf(odd, command).noVerdict).toMatchObject([{ reason: GAP_REASONS.placeholder, workloads: 1 }]);
  });

  test("counts a workload once, and as open if one of its clusters leaves it so", () => {
    expect(summaryOf(TWO_CLUSTERS, command)).toMatchObject({
      clusters: [{ name: "prod" }, { name: "staging" }],
      workloads: 1,
      noVerdict: [],
    });
    expect(summaryOf({ ...TWO_CLUSTERS, "staging/pools.yaml": "" }, command)).toMatchObject({
      workloads: 1,
      noVerdict: [{ reason: "No pool of the workload's cluster is known.", workloads: 1 }],
    });
  });

  test("counts workloads whose names are unknown one by one, and no excluded one", () => {
    const apps = documents([workload("${A}"), workload("${B}")]);
    const files = { "pool.yaml": nodePool("gpu", "gpu"), "a.yaml": apps, "b.yaml": workload("b") };
    expect(summaryOf({ ...files, ".taintlint.yaml": "exclude: [b.yaml]" }, command).workloads).toBe(2);
  });
});

describe("the text of check", () => {
  const CLEAN = { ...PLATFORM, ".taintlint.yaml": "rules: {overbroad-toleration: off}" };

  test("has the commonest reason, and how to see the rest", () => {
    expect(linesOf(CLEAN, "check")).toEqual([
      "Compared 3 workloads of 3 builds with the pools of 1 cluster: 1 has no verdict.",
      `The commonest reason, for 1: ${NO_CLASS.reason} "taintlint placement" shows every workload and gap.`,
      "Checked 5 files: no findings.",
      "",
    ]);
  });

  test("says that no pools are known, but not where there is no workload", () => {
    expect(linesOf(chartOf("web"), "check")[0]).toBe(`No pools are known, so ${NO_POOLS}`);
    expect(linesOf({ "a.yaml": "a: 1\n" }, "check")).toEqual(["Checked 1 file: no findings.", ""]);
  });

  test("names a folder that its own settings leave with no pools", () => {
    const files = { ...CLEAN, "team/.taintlint.yaml": "", "team/job.yaml": workload("job") };
    expect(linesOf(files, "check")[1]).toContain(`No pools are known in team, so ${NO_POOLS}`);
    expect(linesOf(files, "check", "team", "--with", "pools")[0]).toMatch(/^Compared 1 workload of 1 build with/);
  });

  test("says that nothing was compared where no pool has a taint", () => {
    expect(linesOf({ "a.yaml": documents([nodePool("general"), workload("web")]) }, "check")[0]).toMatch(
      /^No pool has a known taint, so the workloads were not compared\. "taintlint placement"/,
    );
  });

  test("counts the charts that it does not render, which placement does", () => {
    const files = {
      "pool.yaml": nodePool("gpu", "gpu"),
      ...chartOf("web"),
      ...chartOf("trainer", "nodeSelector: {team: gpu}", "tolerations: [{key: gpu, operator: Exists}]"),
    };
    const compared = "with the pools of 1 cluster.";
    expect(linesOf(files, "check")[0]).toBe(
      `Compared 1 workload of 1 build ${compared} Left out 1 build whose text names no pool or taint.`,
    );
    expect(linesOf(files, "placement").at(-2)).toBe(`Compared 2 workloads of 2 builds ${compared}`);
  });
});

describe("placement", () => {
  test("prints each gap with its remedy and place, and then the counts", () => {
    expect(linesOf(PLATFORM, "placement").slice(-7)).toEqual([
      "Unknown",
      `  ${NO_CLASS.reason} ${NO_CLASS.remedy}`,
      "    apps/batch.yaml:8:25  workload 1 on pools 1-2",
      "",
      "Compared 3 workloads of 3 builds with the pools of 1 cluster: 1 has no verdict.",
      `  1  ${NO_CLASS.reason}`,
      "",
    ]);
  });

  test("has the remedy in JSON too", () => {
    const { scopes } = JSON.parse(new Folder(PLATFORM).run(["placement", "--format", "json"]).stdout);
    expect(scopes[0].workloads[0].cells[0].gaps).toMatchObject([{ ...NO_CLASS, file: "apps/batch.yaml" }]);
  });

  test("has a heading for each cluster, and marks a workload that may go to either", () => {
    const lines = linesOf({ ...TWO_CLUSTERS, "stray.yaml": workload("stray") }, "placement");
    expect(lines.filter((line) => line.startsWith("Scope"))).toEqual([
      "Scope ., cluster prod: 2 workloads, 1 pool",
      "Scope ., cluster staging: 2 workloads, 1 pool",
    ]);
    expect(lines.slice(3, 5)).toEqual([expect.stringMatching(/1 {2}stray \* /), expect.stringMatching(/2 {2}web {2}/)]);
  });
});
