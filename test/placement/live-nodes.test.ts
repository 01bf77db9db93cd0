import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { placementAround } from "../../server/src/project/placement/listed-workloads";
import { nameOf, Project, ROOT, type Files } from "../support/project";
import { nodePool, requiring, verdicts, worker } from "./platform";

const GROUP = "eks.amazonaws.com/nodegroup";
const ZONE = "topology.kubernetes.io/zone";

const taint = (key: string) => ({ key, effect: "NoSchedule" });
const DEDICATED = taint("dedicated");

const node = (name: string, labels: object, taints: object[] = [], spec: object = {}) => ({
  apiVersion: "v1",
  kind: "Node",
  metadata: { name, uid: `uid-${name}`, labels: { "kubernetes.io/hostname": name, ...labels } },
  spec: { taints, ...spec },
});

const yaml = (value: object) => stringify(value, { aliasDuplicateObjects: false });
const list = (...items: object[]) => yaml({ apiVersion: "v1", items, kind: "List" });

async function warnings(nodes: string, more: Files = {}) {
  const project = await Project.open({ "nodes.yaml": nodes, "app.yaml": worker(), ...more });
  return project.findings().filter(({ severity }) => severity !== "info");
}

async function pools(...nodes: object[]) {
  const { workspace } = await Project.open({ "nodes.yaml": list(...nodes) });
  const { cluster } = await placementAround(workspace, join(ROOT, "nodes.yaml"));
  return cluster.pools.map(({ name, nodes }) => `${name} ${nodes?.length ?? 1}`);
}

describe("a list of live nodes", () => {
  const tainted = node("a", {}, [DEDICATED]);

  test("makes its cluster complete, in YAML and in JSON", async () => {
    const json = JSON.stringify({ apiVersion: "v1", kind: "NodeList", items: [{ ...tainted, kind: undefined }] });
    for (const text of [list(tainted), json])
      expect((await warnings(text)).map(({ at }) => nameOf(at.file))).toEqual(["app.yaml"]);
  });

  test.each([
    ["it is written by hand", list({ ...tainted, metadata: { name: "a", creationTimestamp: null } })],
    ["one node is printed alone", yaml(tainted)],
    ["Karpenter makes nodes", list(node("a", { "karpenter.sh/nodepool": "gpu" }, [DEDICATED]))],
    ["Auto Mode does", list(node("a", { "eks.amazonaws.com/compute-type": "auto" }, [DEDICATED]))],
    ["Autopilot does", list(node("gk3-shop-1", {}, [DEDICATED]))],
    [
      "the autoscaler may have a pool at zero",
      list(tainted, node("b", {}, [DEDICATED, taint("ToBeDeletedByClusterAutoscaler")])),
    ],
  ])("does not if %s", async (_, text) => {
    expect(await warnings(text)).toEqual([]);
  });

  test("leaves room for a pool of the repository that has no node now", async () => {
    expect(await warnings(list(tainted), { "pool.yaml": nodePool("general", "") })).toEqual([]);
  });

  test("is not joined with that of another cluster", async () => {
    const found = await warnings(list(tainted), { "prod/nodes.yaml": list(node("b", {})), "prod/app.yaml": worker() });
    expect(found).toEqual([]);
    const apart = { "prod/nodes.yaml": list(node("b", {}, [DEDICATED])), "prod/app.yaml": worker() };
    expect((await warnings(list(node("a", {})), apart)).map(({ at }) => nameOf(at.file))).toEqual(["prod/app.yaml"]);
  });
});

describe("the state of a node", () => {
  test.each([
    ["a cordon", node("a", {}, [], { unschedulable: true })],
    ["pressure", node("a", {}, [taint("node.kubernetes.io/disk-pressure")])],
  ])("such as %s blocks, but strands nothing", async (_, state) => {
    expect(await verdicts({ "nodes.yaml": list(state), "app.yaml": worker() })).toEqual({
      "Deployment worker": "blocked",
    });
    expect(await warnings(list(state))).toEqual([]);
  });

  test("is left out of the advice about another taint", async () => {
    const [finding] = await warnings(list(node("a", {}, [DEDICATED], { unschedulable: true })));
    expect(finding?.fixes.map(({ title }) => title)).toEqual(["Tolerate dedicated:NoSchedule"]);
    expect(finding?.message).not.toContain("unschedulable");
  });

  test("a startup taint that is still there blocks, and is not to be tolerated", async () => {
    const [finding] = await warnings(list(node("a", {}, [taint("node.cilium.io/agent-not-ready")])));
    expect(finding?.message).toContain("An agent should have taken");
    expect(finding?.fixes).toEqual([]);
  });
});

describe("like nodes", () => {
  const web = [node("w1", { [GROUP]: "web", [ZONE]: "a" }), node("w2", { [GROUP]: "web", [ZONE]: "b" })];
  const batch = ["b1", "b2"].map((name) => node(name, { [GROUP]: "batch", [ZONE]: "c" }, [DEDICATED]));

  test("are one pool, unless a taint or a label of their own differs", async () => {
    const odd = [
      node("w3", { [GROUP]: "web" }, [], { unschedulable: true }),
      node("w4", { [GROUP]: "web", disk: "ssd" }),
    ];
    expect(await pools(...web, ...batch, ...odd)).toEqual(["web 2", "batch 2", "w3 1", "w4 1"]);
  });

  test("are not told apart by a label that is different on each of many", async () => {
    const many = Array.from({ length: 30 }, (_, n) => node(`n${n}`, { [GROUP]: "web", serial: `s${n}` }));
    expect(await pools(...many)).toEqual(["web 30"]);
  });

  test("are named for their role or label where no platform names them", async () => {
    const twice = (labels: object, name: string) =>
      [1, 2].map((n) => node(name + n, { team: "x", id: name + n, ...labels }));
    const nodes = [
      twice({ "node-role.kubernetes.io/control-plane": "" }, "c"),
      twice({ tier: "db" }, "d"),
      twice({}, "n"),
    ];
    expect(await pools(...nodes.flat())).toEqual(["control-plane 2", "tier=db 2", "like n1 2"]);
  });

  test.each([
    ["fits not-selected", "nodeSelector: { kubernetes.io/hostname: w2 }"],
    ["not-selected blocked", `nodeSelector: { ${ZONE}: c }`],
    ["not-selected not-selected", `nodeSelector: { kubernetes.io/hostname: w1, ${ZONE}: b }`],
    ["not-selected not-selected", "nodeSelector: { node.kubernetes.io/instance-type: large }"],
    ["not-selected fits", "nodeName: b2"],
    ["not-selected not-selected", "nodeName: w1", `nodeSelector: { ${ZONE}: b }`],
    ["fits blocked", ...requiring("{ key: kubernetes.io/hostname, operator: NotIn, values: [w1] }")],
    ["not-selected blocked", ...requiring("{ key: kubernetes.io/hostname, operator: NotIn, values: [w1, w2] }")],
    [
      "fits not-selected",
      ...requiring("{ key: metadata.name, operator: In, values: [w2] }").map((line) =>
        line.replace("Expressions", "Fields"),
      ),
    ],
  ])("are still selected one by one: %s for %s", async (expected, ...spec) => {
    const files = { "nodes.yaml": list(...web, ...batch), "app.yaml": worker(...spec) };
    expect(await verdicts(files)).toEqual({ "Deployment worker": expected });
  });

  test("are one pool in a message", async () => {
    const [finding] = await warnings(list(...batch));
    expect(finding?.message).toContain('"dedicated:NoSchedule" on the node pool "batch", so');
  });
});
