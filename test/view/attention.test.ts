import { join } from "node:path";
import { expect, test } from "vitest";
import { lensesIn } from "../../server/src/ide/lenses";
import { concernJudgeFor } from "../../server/src/lint/concerns";
import { attentionIn, obstacleOf, titlesOf } from "../../server/src/placement/attention";
import { fullName } from "../../server/src/placement/grid";
import { makeGrids } from "../../server/src/project/placement/make-grids";
import { daemonSet, documents, nodePool, workload } from "../support/grid-fixtures";
import { nameOf, Project, ROOT, type Files } from "../support/project";

const POOLS = { "pools.yaml": documents([nodePool("batch", "batch"), nodePool("general"), nodePool("gpu", "gpu")]) };
const TOLERATES_GPU = "tolerations: [{key: gpu, operator: Exists}]";

async function open(files: Files) {
  const project = await Project.open(files);
  const { workspace } = project;
  const judge = concernJudgeFor(workspace);
  const grids = await makeGrids(workspace, workspace.filesIn(ROOT), ({ file }) => nameOf(file), undefined, { judge });
  const found = (rule: string) =>
    project.findings().flatMap((each) => (each.rule === rule ? `${nameOf(each.at.file)} ${each.severity}` : []));
  return { project, grids, found };
}

test("a workload is stranded just where the rule says so, and one that merely fits nowhere is listed apart", async () => {
  const { grids, found } = await open({
    ...POOLS,
    "a.yaml": workload("a", "nodeSelector: {team: gpu}"),
    "b.yaml": workload("b", "nodeSelector: {team: gpu}", TOLERATES_GPU),
    "c.yaml": workload("c", "nodeSelector: {team: elsewhere}"),
    "d.yaml": workload("d"),
  });
  const [{ workloads, pools }] = grids;
  expect(attentionIn(grids[0])).toEqual({ stranded: [0], uncovered: [], unplaced: [2], reasons: [] });
  expect(found("untolerated-taint")).toEqual(["a.yaml warning"]);
  expect([0, 2].map((row) => obstacleOf(workloads[row], pools))).toEqual([
    "is kept off gpu by gpu=yes:NoSchedule",
    "selects none of the pools",
  ]);
});

test("one that may go to several clusters is stranded only if it is in all of them", async () => {
  const settings = "clusters: {east: {paths: [east]}, west: {paths: [west]}}";
  const files = { ".taintlint.yaml": settings, "app.yaml": workload("app", "nodeSelector: {team: gpu}") };
  for (const [taints, expected] of [
    [[], []],
    [["gpu"], [0]],
  ] as const) {
    const pools = { "east/pool.yaml": nodePool("gpu", "gpu"), "west/pool.yaml": nodePool("gpu", ...taints) };
    const { grids, found } = await open({ ...files, ...pools });
    expect(grids.map((grid) => attentionIn(grid).stranded)).toEqual([expected, expected]);
    expect(found("untolerated-taint")).toHaveLength(expected.length);
  }
});

const DAEMONS = {
  ...POOLS,
  "a.yaml": daemonSet("cache", TOLERATES_GPU),
  "b.yaml": daemonSet("critical", "priorityClassName: system-node-critical"),
  "c.yaml": daemonSet("everywhere", "tolerations: [{operator: Exists}]"),
  "d.yaml": daemonSet("nowhere", "nodeSelector: {team: gpu}"),
};

test("each pool lists the DaemonSets that it goes without, those for every node first", async () => {
  const { grids, found } = await open(DAEMONS);
  expect(found("daemonset-gap")).toEqual(["a.yaml info", "b.yaml warning"]);
  const attention = attentionIn(grids[0]);
  expect(attention.uncovered).toEqual([
    { column: 0, rows: [1, 0] },
    { column: 2, rows: [1] },
  ]);
  expect(titlesOf(attention)).toEqual({ stranded: "1 stranded workload", uncovered: "2 pools without an agent" });
  expect(attentionIn(grids[0], [0, 1], [2]).uncovered).toEqual([{ column: 2, rows: [1] }]);
});

test("what an ignore comment or the settings hide needs no attention", async () => {
  const hidden = async (files: Files) => titlesOf(attentionIn((await open({ ...DAEMONS, ...files })).grids[0]));
  expect(await hidden({ ".taintlint.yaml": "rules: {daemonset-gap: off}" })).toEqual({
    stranded: "1 stranded workload",
  });
  expect(
    await hidden({
      "b.yaml": DAEMONS["b.yaml"].replace("kind:", "# taintlint-ignore: daemonset-gap\nkind:"),
      "d.yaml": daemonSet("nowhere", "# taintlint-ignore: untolerated-taint", "nodeSelector: {team: gpu}"),
    }),
  ).toEqual({ uncovered: "1 pool without an agent", unplaced: "1 workload that fits no known pool" });
});

test("a near miss strands too, and a pool with its own copy of an agent does not go without it", async () => {
  const { grids } = await open({
    "pools.yaml": documents([nodePool("general"), nodePool("gpu", "gpu")]),
    "a.yaml": daemonSet("agent"),
    "b.yaml": daemonSet("agent-gpu", "nodeSelector: {team: gpu}", TOLERATES_GPU),
    "c.yaml": workload("web", "nodeSelector: {team: gpu}", "tolerations: [{key: GPU, operator: Exists}]"),
  });
  expect(titlesOf(attentionIn(grids[0]))).toEqual({ stranded: "1 stranded workload" });
});

test("gaps are grouped by reason, the one that reaches most workloads first", async () => {
  const { grids } = await open({
    ...POOLS,
    "a.yaml": workload("a", "nodeSelector: {team: '${TEAM}'}"),
    "b.yaml": workload("b", "runtimeClassName: kata"),
    "c.yaml": workload("c", "runtimeClassName: gvisor"),
  });
  const files = (rows?: number[]) => attentionIn(grids[0], rows).reasons.map(({ gaps }) => gaps.map(({ at }) => at));
  expect(files()).toEqual([["b.yaml", "c.yaml"], ["a.yaml"]]);
  expect(files([2])).toEqual([["c.yaml"]]);
});

test("pools of one name are told apart by the label that differs, which is masked where it is secret", async () => {
  const sized = (size: string) => nodePool("gpu").replace("labels: {", `labels: {tier: a, size: ${size}, `);
  const files = { "pools.yaml": documents([sized("small"), sized("large"), nodePool("other")]) };
  const namesIn = async (all: Files) => (await open(all)).grids[0].pools.map(fullName);
  expect(await namesIn(files)).toEqual(["gpu (size=small)", "gpu (size=large)", "other"]);
  const hidden = await namesIn({ ...files, ".gitignore": "pools.yaml", "a.yaml": workload("a") });
  expect(hidden).toHaveLength(3);
  expect(hidden.join()).not.toMatch(/small|large/);
});

test("a workload with no list has a lens only if it needs attention", async () => {
  const { project } = await open({ ...DAEMONS, "e.yaml": workload("web") });
  const titlesIn = async (name: string) =>
    (await lensesIn(project.workspace, join(ROOT, name))).map(({ title }) => title);
  expect(await titlesIn("b.yaml")).toEqual(["fits 1 of 3 pools"]);
  expect(await titlesIn("d.yaml")).toEqual(["fits 0 of 3 pools"]);
  expect(await titlesIn("e.yaml")).toEqual([]);
});
