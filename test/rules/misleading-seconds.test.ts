import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { namedNode, nodePool, workload } from "../placement/platform";
import { check, checkFix, checkMarks } from "../support/check";
import { lines } from "../support/manifests";
import { Project } from "../support/project";

const RULE = "misleading-seconds";
const DEAD = "key: node.kubernetes.io/unreachable";
const entry = (...parts: readonly string[]) => `{ ${parts.filter(Boolean).join(", ")} }`;
const exists = (key: string, seconds?: number) =>
  entry(key, "operator: Exists", "effect: NoExecute", seconds === undefined ? "" : `tolerationSeconds: ${seconds}`);
const listing = (...entries: readonly string[]) => ["tolerations:", ...entries.map((each) => `  - ${each}`)];
const app = (kind: string, ...entries: readonly string[]) => ({ "app.yaml": workload(kind, ...listing(...entries)) });
const marked = (text: string) => `«${text}»`;
const rulesOf = async (files: Record<string, string>) => (await Project.open(files)).findings().map(({ rule }) => rule);

describe("an earlier entry", () => {
  test.each([
    [
      exists("", 60),
      exists(DEAD, 3600),
      "does not evict a pod after 3600 seconds: an earlier one matches first, and evicts it after 60 seconds",
    ],
    [exists(""), exists(DEAD, 30), "an earlier one matches first, and has no limit"],
    [
      exists("", -1),
      exists("key: a"),
      "does not keep a pod on its node: an earlier one matches first, and evicts it at once",
    ],
    [entry("key: a", "operator: Exists"), exists("key: a", 5), "Move this one above it."],
    [entry(DEAD), exists(DEAD, 5), "has no limit"],
    [exists("key: a", 5), exists("key: a", 9), "Keep one of the two."],
  ])("%s overrules %s, in one finding", async (first, second, words) => {
    const [finding] = await check(app("Deployment", first, marked(second)), RULE);
    expect(finding?.message).toContain(words);
    expect(finding?.fixes.map(({ safe }) => safe)).toEqual([false]);
  });

  test.each([
    ["is narrower", exists(DEAD, 3600), exists("", 60)],
    ["is for one value", entry("key: a", "value: b", "effect: NoExecute"), exists("key: a", 5)],
    ["is for another effect", entry("key: a", "operator: Exists", "effect: NoSchedule"), exists("key: a", 5)],
    ["has the same limit", exists("", 60), exists(DEAD, 60)],
    ["evicts at once too", exists("", -5), exists(DEAD, 0)],
    ["is endless too", exists("key: a"), exists("key: a", 999_999_999)],
    [
      "has an unknown limit",
      entry("operator: Exists", "effect: NoExecute", 'tolerationSeconds: "${T}"'),
      exists(DEAD, 5),
    ],
    ["is refused", entry("operator: Exists", "tolerationSeconds: 60"), exists(DEAD, 5)],
  ])("is no fault if it %s", async (_, first, second) => {
    expect(await rulesOf(app("Deployment", first, second))).not.toContain(RULE);
  });

  test("is passed along with those between", () => {
    const block = (...fields: readonly string[]) => fields.join("\n    ");
    const wide = block("operator: Exists", "effect: NoExecute", "tolerationSeconds: 60");
    const narrow = block("key: a", "effect: NoExecute", "tolerationSeconds: 5");
    const job = (...entries: readonly string[]) => workload("Job", ...listing(...entries));
    return checkFix(job(wide, "key: b", marked(narrow)), RULE, job(narrow, wide, "key: b"));
  });

  test("may be dropped when a RuntimeClass is merged in, so nothing is sure", async () => {
    const text = workload("Job", "runtimeClassName: kata", ...listing(exists("key: a", 5), exists("key: a", 9)));
    expect(await rulesOf({ "app.yaml": text })).toEqual(["redundant-toleration"]);
  });

  test("that is ignored does not come back as redundant", async () => {
    const ignored = (await Project.open(app("Job", exists("", 60), exists(DEAD, 5)))).ignored();
    expect(ignored["app.yaml"]).toContain(RULE);
    expect(await rulesOf(ignored)).toEqual([]);
  });

  test("of a saved Pod may stand above what its DaemonSet's controller has added", async () => {
    const spec = `spec: { nodeName: a, containers: [{ image: a }], tolerations: [${exists("", 300)}, ${exists(DEAD)}] }`;
    expect(await rulesOf({ "pod.yaml": lines("apiVersion: v1", "kind: Pod", spec) })).not.toContain(RULE);
  });

  test("in Terraform's blocks changes places", async () => {
    const block = (key: string, seconds: number) =>
      `    toleration {\n${key && `      key = "${key}"\n`}      operator = "Exists"\n      effect = "NoExecute"\n      toleration_seconds = ${seconds}\n    }\n`;
    const text = `resource "kubernetes_pod_v1" "a" {\n  spec {\n${block("", 60)}${block("a", 5)}  }\n}\n`;
    const project = await Project.open({ "main.tf": text });
    expect(project.summary()).toEqual([`main.tf:8 ${RULE}`]);
    expect(project.settled("all")["main.tf"]?.match(/= \d+/g)).toEqual(["= 5", "= 60"]);
  });
});

describe("in a chart", () => {
  const chart = (values: string) => ({
    "Chart.yaml": "apiVersion: v2\nname: a\nversion: 1.0.0\n",
    "values.yaml": values,
    "templates/app.yaml": workload(
      "Job",
      "tolerations:",
      "  {{- if .Values.anywhere }}",
      `  - ${exists("", 60)}`,
      "  {{- end }}",
      "  {{- toYaml .Values.tolerations | nindent 8 }}",
    ),
  });

  test("a branch that is switched off overrules nothing", async () => {
    expect(await rulesOf(chart(lines("anywhere: false", ...listing(exists(DEAD, 5)))))).not.toContain(RULE);
  });

  test("an entry of the template is not swapped with one of the values", async () => {
    const [finding] = await check(chart(lines("anywhere: true", ...listing(marked(exists(DEAD, 5))))), RULE);
    expect(finding?.fixes).toEqual([]);
  });
});

describe("the DaemonSet controller", () => {
  test("takes the limit off a failed node's taint", async () => {
    const [finding] = await check(app("DaemonSet", marked(exists(DEAD, 30))), RULE);
    expect(finding?.message).toContain("its controller replaces");
  });

  test("leaves any other entry alone, and that may come first", async () => {
    await check(app("DaemonSet", entry(DEAD, "effect: NoExecute", "tolerationSeconds: 30"), exists("", 30)));
    const [finding] = await check(app("DaemonSet", exists("", 60), marked(exists(DEAD, 30))), RULE);
    expect(finding?.message).toContain("evicts it after 60 seconds. Remove it");
  });

  test("is no reason to change a list that a Deployment has too", () => {
    const template = (kind: string) => workload(kind, "tolerations: {{ toYaml .Values.tolerations | nindent 8 }}");
    return check({
      "Chart.yaml": "apiVersion: v2\nname: a\nversion: 1.0.0\n",
      "values.yaml": lines(...listing(exists(DEAD, 30))),
      "templates/a.yaml": template("DaemonSet"),
      "templates/b.yaml": template("Deployment"),
    });
  });
});

describe("a loop", () => {
  const taint = (key: string) => `{ key: ${key}, effect: NoExecute }`;
  const POOLS = { "a.yaml": nodePool("a", "pool: a", taint("a")), "b.yaml": nodePool("b", "pool: b") };
  const tied = (kind: string, ...entries: readonly string[]) => ({
    "app.yaml": workload(kind, "nodeSelector: { pool: a }", ...listing(...entries)),
  });

  test("has the least of its taints' times, and one fix for them all", async () => {
    const pool = { "a.yaml": nodePool("a", "pool: a", taint("a"), taint("b")) };
    const files = { ...pool, ...tied("StatefulSet", exists("key: a", 90), marked(exists("key: b", 20))) };
    const [finding] = await check(files, RULE);
    expect(finding?.message).toContain('on the NodePool "a" is evicted after 20 seconds');
  });

  test("under an entry with no key gets a narrow one above that", async () => {
    const files = { ...POOLS, ...app("DaemonSet", marked(exists("", 300))) };
    await check(files, RULE);
    expect(parse((await Project.open(files)).settled("all")["app.yaml"] ?? "")).toEqual(
      parse(workload("DaemonSet", ...listing(exists("key: a"), exists("", 300)))),
    );
  });

  test("and the entry that was to prevent it are one fault", () =>
    check({ ...POOLS, ...tied("Deployment", exists("", 300), marked(exists("key: a"))) }, RULE));

  test.each([
    ["a Job may finish in time", tied("Job", exists("key: a", 10))],
    ["a Deployment may go elsewhere", app("Deployment", exists("key: a", 10))],
    ["another pool keeps it", { ...tied("Deployment", exists("key: a", 10)), "c.yaml": nodePool("c", "pool: a") }],
    ["an unknown entry may match first", tied("Deployment", exists('key: "${KEY}"'), exists("key: a", 10))],
    [
      "the taint is a node's passing state",
      {
        "a.yaml": namedNode("a", "pool: a", taint("node.kubernetes.io/unreachable")),
        ...tied("Deployment", exists(DEAD, 10)),
      },
    ],
    [
      "an agent takes the taint off",
      { "a.yaml": nodePool("a", "pool: a", taint("a.io/agent-not-ready")), ...app("DaemonSet", exists("", 10)) },
    ],
  ])("is not reported if %s", (_, files) => checkMarks({ ...POOLS, ...files }));

  test("is not reported in one of several clusters that a DaemonSet may go to", async () => {
    const cluster = (name: string, taints: string) =>
      lines(
        "apiVersion: eksctl.io/v1alpha5",
        "kind: ClusterConfig",
        `metadata: { name: ${name} }`,
        `managedNodeGroups: [{ name: a, taints: [${taints}] }]`,
      );
    const files = { ...app("DaemonSet", exists("", 300)), "one.yaml": cluster("one", taint("a")) };
    expect(await rulesOf({ ...files, "two.yaml": cluster("two", "") })).toEqual([]);
    expect(await rulesOf({ ...files, "two.yaml": cluster("two", taint("b")) })).toEqual([RULE]);
  });

  test("is not sure on AKS, which drops an entry that a later one covers", async () => {
    const pool = `resource "azurerm_kubernetes_cluster_node_pool" "a" {\n  name = "a"\n  node_labels = { pool = "a" }\n  node_taints = ["a=b:NoExecute"]\n}\n`;
    const [timed, wide] = [exists("key: a", 10), entry("key: a", "operator: Exists")];
    expect(await rulesOf({ "main.tf": pool, ...tied("Deployment", timed) })).toEqual([RULE]);
    expect(await rulesOf({ "main.tf": pool, ...tied("Deployment", timed, wide) })).toEqual([]);
  });
});

test("a workload with no selector loops only if the cluster is complete", async () => {
  const files = {
    "pool.yaml": nodePool("db", "", "{ key: a, effect: NoExecute }"),
    ...app("Deployment", exists("key: a", 60)),
  };
  expect(await rulesOf(files)).toEqual([]);
  const settings = "clusters:\n  shop: { paths: [pool.yaml, app.yaml], complete: true }\n";
  expect(await rulesOf({ ...files, ".taintlint.yaml": settings })).toEqual([RULE]);
});

test("values are not told to move an entry above a template's", async () => {
  const project = await Project.open({
    "Chart.yaml": "apiVersion: v2\nname: db\nversion: 1.0.0\n",
    "values.yaml": lines(...listing(exists(DEAD, 30))),
    "templates/app.yaml": workload(
      "Deployment",
      ...listing(exists("", 60), "{{ first .Values.tolerations | toJson }}"),
    ),
  });
  expect(project.findings().map(({ message }) => message)).toEqual([expect.stringContaining("is in another file")]);
});
