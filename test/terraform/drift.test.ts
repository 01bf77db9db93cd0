import { describe, expect, test } from "vitest";
import { block, check, dynamic, extend, fixed, pod, Project, templated } from "./project";

const NOT_READY = '"node.kubernetes.io/not-ready"';
const DRIFT = "toleration-drift";

const tolerate = (key: string): string =>
  block("toleration", `key      = ${key}`, 'operator = "Exists"', 'effect   = "NoSchedule"');
const deployment = (key: string): string => templated("kubernetes_deployment", tolerate(key));
const requires = (version: string): string =>
  block(
    "terraform",
    block("required_providers", `kubernetes = { source = "hashicorp/kubernetes", version = "${version}" }`),
  );
const locks = (version: string): string =>
  block('provider "registry.terraform.io/hashicorp/kubernetes"', `version = "${version}"`);

describe("what each version hides", () => {
  test.each([
    ["2.0.3", '«"node.kubernetes.io/role"»'],
    ["2.2.0", '"node.kubernetes.io/role"'],
    ["2.37.1", `«${NOT_READY}»`],
    ["2.37.1", '"node-role.kubernetes.io/control-plane"'],
    ["2.38.0", NOT_READY],
    ["4.0.0", NOT_READY],
  ])("%s, in a template: %s", async (version, key) => {
    await check(
      { "main.tf": deployment(key), "versions.tf": requires(version) },
      ...(key.includes("«") ? [DRIFT] : []),
    );
  });

  test("the newest still hides a built-in key in a Pod", async () => {
    const [finding] = await check({ "main.tf": pod(tolerate(`«${NOT_READY}»`)) }, DRIFT);
    expect(finding?.message).toMatch(/the newest, as no version is set.*destroys and recreates the Pod/);
  });

  test("seconds come back in their plain spelling", async () => {
    const seconds = (text: string): string =>
      pod(
        block(
          "toleration",
          'operator           = "Exists"',
          'effect             = "NoExecute"',
          `toleration_seconds = ${text}`,
        ),
      );
    const files = { "main.tf": seconds('«"+0300"»') };
    expect(fixed(files, (await check(files, DRIFT))[0])).toEqual({ "main.tf": seconds('"300"') });
    await check({ "main.tf": seconds("0300") });
  });
});

describe("the version in force", () => {
  const main = deployment(`«${NOT_READY}»`);

  test.each([
    [{ "versions.tf": requires("~> 2.24.0") }, "2.24.0 (the newest that the constraints allow)"],
    [{ "versions.tf": block('provider "kubernetes"', 'version = "< 2.26"') }, "2.25.2 (the newest"],
    [{ "versions.tf": requires(">= 2.0"), ".terraform.lock.hcl": locks("2.25.0") }, "2.25.0 (from the lock file)"],
    [
      { ".terraform.lock.hcl": locks("3.1.0"), ".taintlint.yaml": "providerVersions: { kubernetes: 2.30.0 }\n" },
      "2.30.0 (from the providerVersions",
    ],
  ])("%j", async (files, words) => {
    const [finding] = await check({ "main.tf": main, ...files }, DRIFT);
    expect(finding).toMatchObject({ severity: "warning", message: expect.stringContaining(words) });
  });

  test("an older version that is merely allowed is an info, until a lock file rules it out", async () => {
    const files = { "main.tf": main, "versions.tf": requires("~> 2.24") };
    const [finding] = await check(files, DRIFT);
    expect(finding?.severity).toBe("info");
    expect(fixed(files, finding)["versions.tf"]).toBe(requires("~> 2.38"));
    await check({ ...files, "main.tf": deployment(NOT_READY), ".terraform.lock.hcl": locks("2.38.0") });
  });

  test("versions that lack the resource's name do not count", async () => {
    await check({ "main.tf": templated("kubernetes_deployment_v1", tolerate('"node.kubernetes.io/role"')) });
  });

  test("a module's constraint binds the root, and the fix raises it", async () => {
    const files = {
      "main.tf": block('module "dns"', 'source = "./dns"') + main + requires(">= 2.0"),
      "dns/versions.tf": requires("< 2.38"),
    };
    expect(fixed(files, (await check(files, DRIFT))[0])["dns/versions.tf"]).toBe(requires("~> 2.38"));
  });

  test("another provider of the same name is not judged", async () => {
    await check({ "main.tf": pod(tolerate(NOT_READY)), "versions.tf": requires("1.0.0").replace("hashicorp", "acme") });
  });

  test("an edit of the lock file reaches a module below it", async () => {
    const project = await Project.open({
      "main.tf": block('module "web"', 'source = "./web"'),
      ".terraform.lock.hcl": locks("2.37.1"),
      "web/main.tf": main,
    });
    expect(project.findings("web/main.tf")).toMatchObject([{ rule: DRIFT }]);
    project.edit(".terraform.lock.hcl", locks("2.38.0"));
    expect(project.findings("web/main.tf")).toEqual([]);
  });
});

describe("repairs", () => {
  const [RAISE, REMOVE] = ["Require Kubernetes provider 2.38.0", "Remove this toleration"];

  test.each([
    [pod(tolerate(`«${NOT_READY}»`)), ["Add spec[0].toleration to ignore_changes", REMOVE]],
    [deployment(`«${NOT_READY}»`), [RAISE, REMOVE]],
    [
      templated("kubernetes_job", tolerate(`«${NOT_READY}»`)),
      [RAISE, "Add spec[0].template[0].spec[0].toleration to ignore_changes", REMOVE],
    ],
  ])("only those that work are offered: %#", async (main, titles) => {
    const [finding] = await check({ "main.tf": main, "versions.tf": requires("2.37.1") }, DRIFT);
    expect(finding?.fixes).toMatchObject(titles.map((title) => ({ title, safe: false })));
  });

  const ignoring = (key: string, ...lines: string[]): string =>
    extend(pod(tolerate(key)), block("lifecycle", ...lines));

  test.each(["all", "[spec]", "[metadata, spec[0]]", "[spec.0.toleration]", '["spec[0].toleration"]'])(
    "ignore_changes = %s works",
    async (ignored) => void (await check({ "main.tf": ignoring(NOT_READY, `ignore_changes = ${ignored}`) })),
  );

  test.each([
    [["ignore_changes = [spec[0].toleration[0]]"], ["ignore_changes = [spec[0].toleration[0], spec[0].toleration]"]],
    [["ignore_changes = [spec[0].container]"], ["ignore_changes = [spec[0].container, spec[0].toleration]"]],
    [["prevent_destroy = true"], ["prevent_destroy = true", "ignore_changes  = [spec[0].toleration]"]],
  ])("%j does not, and is extended", async (before, after) => {
    const files = { "main.tf": ignoring(`«${NOT_READY}»`, ...before) };
    expect(fixed(files, (await check(files, DRIFT))[0])).toEqual({ "main.tf": ignoring(NOT_READY, ...after) });
  });

  test("removing a generated toleration removes what it was made from", async () => {
    const main = (names: string, key: string): string =>
      pod(
        dynamic("toleration", `[for name in ${names} : ${key}]`, "key      = toleration.value", 'operator = "Exists"'),
      );
    const key = '"node.kubernetes.io/${name}"';
    const files = { "main.tf": main('["instance-type", "not-ready"]', `«${key}»`), "versions.tf": requires("3.1.0") };
    expect(fixed(files, (await check(files, DRIFT))[0], REMOVE)["main.tf"]).toBe(main('["instance-type"]', key));
  });
});
