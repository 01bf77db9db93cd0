import { describe, expect, test } from "vitest";
import { block, check, dynamic, extend, fixed, pod, templated } from "./project";

const DRIFT = "toleration-drift";
const IGNORE = "Add spec[0].toleration to ignore_changes";
const SANDBOX = '{ key = "s", operator = "Exists", effect = "NoSchedule" }';
const DEFAULTS = ["not-ready", "unreachable"].map((key) => `{ key = "node.kubernetes.io/${key}", value = "x" }`);

const manifest = (name: string, object: string, ...more: string[]): string =>
  block(`resource "kubernetes_manifest" "${name}"`, `manifest = { ${object} }`, ...more.flatMap((one) => ["", one]));
const manifestPod = (spec: string, ...more: string[]): string =>
  manifest("web", `apiVersion = "v1", kind = "Pod", spec = { ${spec} }`, ...more);
const runtimeClass = (entry = SANDBOX, ...more: string[]): string =>
  manifest(
    "class",
    `apiVersion = "node.k8s.io/v1", kind = "RuntimeClass", metadata = { name = "sandbox" }, scheduling = { tolerations = [${entry}] }`,
    ...more,
  );
const exists = (key: string, ...more: string[]): string =>
  block("toleration", `key      = "${key}"`, 'operator = "Exists"', ...more);

describe("the defaults of a Pod in a manifest", () => {
  test.each([
    "containers = []",
    'nodeName = "a", tolerations = [{ operator = "Exists" }]',
    `tolerations = [${DEFAULTS.join(", ")}]`,
    'tolerations = [{ key = data.x.y.z, operator = "Exists" }]',
    `tolerations = concat([${SANDBOX}], data.x.y.z)`,
  ])("%s is stable, or may be", async (spec) => void (await check({ "main.tf": manifestPod(spec) })));

  test("only the one that is missing is declared", async () => {
    const files = { "main.tf": manifestPod(`«tolerations» = [${DEFAULTS[0]}]`) };
    expect(fixed(files, (await check(files, DRIFT))[0])["main.tf"]).toContain(
      '"x" }, { key = "node.kubernetes.io/unreachable", operator = "Exists", effect = "NoExecute", tolerationSeconds = 300 }]',
    );
  });

  test("computed_fields has to name the whole list", async () => {
    await check({ "main.tf": manifestPod(`tolerations = [${SANDBOX}]`, 'computed_fields = ["spec.tolerations"]') });
    const main = manifestPod(`«tolerations» = [${SANDBOX}]`, 'computed_fields = ["spec.tolerations[1]"]');
    await check({ "main.tf": main }, DRIFT);
  });
});

describe("a RuntimeClass", () => {
  const named = (name: string, ...more: string[]): string => pod(`runtime_class_name = ${name}`, ...more);

  test.each(['"sandbox"', "kubernetes_manifest.class.manifest.metadata.name"])("named as %s", async (name) => {
    const files = { "class.tf": runtimeClass(), "main.tf": named(`«${name}»`) };
    const [finding] = await check(files, DRIFT);
    expect(finding?.message).toMatch(/"sandbox" adds a toleration of "s".*destroys and recreates the Pod/);
    expect(fixed(files, finding)["main.tf"]).toBe(named(name, exists("s", 'effect   = "NoSchedule"')));
    expect(finding?.fixes[1]?.title).toBe(IGNORE);
  });

  test("of kubectl_manifest, through the argument of a module", async () => {
    const body = `apiVersion: node.k8s.io/v1\nkind: RuntimeClass\nmetadata: { name: s }\nscheduling:\n  tolerations: [{ key: s, operator: Exists }]\n`;
    const main =
      block('resource "kubectl_manifest" "class"', 'yaml_body = file("class.yaml")') +
      block('module "web"', 'source = "./web"', "class  = «kubectl_manifest.class.name»");
    await check(
      { "class.yaml": body, "main.tf": main, "web/main.tf": 'variable "class" {}\n' + named("var.class") },
      DRIFT,
    );
  });

  test("in a manifest, only beside a list", async () => {
    await check({ "main.tf": runtimeClass() + manifestPod('runtimeClassName = "sandbox"') });
    const spec = `runtimeClassName = «"sandbox"», tolerations = [${DEFAULTS.join(", ")}]`;
    await check({ "main.tf": runtimeClass() + manifestPod(spec) }, DRIFT);
  });

  test.each([
    ["a wider entry", runtimeClass(), named('"sandbox"', exists("s"))],
    ["a key that is not read back", runtimeClass(DEFAULTS[0]), named('"sandbox"')],
    ["another class", runtimeClass(), named('"other"')],
    ["a class that may not exist", runtimeClass(SANDBOX, "count = data.x.y.z"), named('"sandbox"')],
    ["another cluster", runtimeClass(SANDBOX, "provider = kubernetes.west"), named('"sandbox"')],
    ["unknown entries", runtimeClass(), named('"sandbox"', dynamic("toleration", "data.x.y.z", 'key = "a"'))],
    ["a template", runtimeClass(), templated("kubernetes_deployment", 'runtime_class_name = "sandbox"')],
    ["ignore_changes", runtimeClass(), extend(named('"sandbox"'), block("lifecycle", "ignore_changes = [spec]"))],
  ])("is silent with %s", async (_, definition, main) => void (await check({ "main.tf": definition + main })));

  test("no block equals an entry that has no operator", async () => {
    const main = named('«"sandbox"»', block("toleration", 'key   = "s"', 'value = "v"'));
    const [finding] = await check({ "main.tf": runtimeClass('{ key = "s", value = "v" }') + main }, DRIFT);
    expect(finding?.fixes.map(({ title }) => title)).toEqual([IGNORE]);
  });

  test("the merge drops what is redundant", async () => {
    const narrow = block("toleration", 'key   = "s"', 'value = "v"').replace(/^(.*\})\n$/s, "«$1»\n");
    const files = { "main.tf": runtimeClass() + named('«"sandbox"»', exists("s"), narrow) };
    const [finding] = await check(files, DRIFT, "redundant-toleration");
    expect(finding?.message).toContain("drops the redundant tolerations");
  });
});

describe("an extended resource", () => {
  const asking = (name: string, ...more: string[]): string =>
    pod(block("container", block("resources", `limits = { cpu = 1, ${name} = 1 }`)), ...more);
  const [GPU, MARKED] = ['"nvidia.com/gpu"', '«"nvidia.com/gpu"»'];

  test.each([
    ["", "info"],
    [block('module "access"', 'source = "terraform-aws-modules/eks-pod-identity/aws"'), "info"],
    [block('module "cluster"', 'source = "terraform-aws-modules/eks/aws"'), "warning"],
    [block('data "google_container_cluster" "main"', 'name = "main"'), "warning"],
    [block('module "cluster"', 'source = "./cluster"'), "warning"],
  ])("beside %j is of severity %s", async (cluster, severity) => {
    const files = {
      "main.tf": cluster + asking(MARKED),
      "cluster/main.tf": 'resource "azurerm_kubernetes_cluster" "main" {}\n',
    };
    expect(await check(files, DRIFT)).toMatchObject([{ severity, fixes: [{ safe: false }, { title: IGNORE }] }]);
  });

  test("only the very toleration holds it off, unless a class may merge the two", async () => {
    await check({ "main.tf": asking(GPU, exists("nvidia.com/gpu", 'effect   = "NoSchedule"')) });
    const files = { "main.tf": asking(MARKED, exists("nvidia.com/gpu")) };
    expect(fixed(files, (await check(files, DRIFT))[0])["main.tf"]).toBe(
      asking(GPU, exists("nvidia.com/gpu", 'effect   = "NoSchedule"')),
    );
    const wildcard = asking(MARKED, block("toleration", 'operator = "Exists"'), 'node_name = "a"');
    expect(await check({ "main.tf": wildcard }, DRIFT)).toMatchObject([{ fixes: [{ title: IGNORE }] }]);
    await check({ "main.tf": asking(GPU, exists("nvidia.com/gpu"), 'runtime_class_name = "nvidia"') });
  });

  test("other resources, and tolerations yet to be supplied, are silent", async () => {
    await check({ "main.tf": asking('"hugepages-2Mi"') });
    const supplied = asking(GPU, dynamic("toleration", "var.keys", "key = toleration.value"));
    await check({ "main.tf": block('variable "keys"', "type = list(string)") + supplied });
  });
});
