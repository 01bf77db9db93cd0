import { describe, expect, test } from "vitest";
import { check, checkFix } from "../../support/check";
import { block, dynamic, extend } from "../project";
import {
  AKS,
  AKS_POOL,
  call,
  entry,
  fields,
  GKE,
  GKE_CLUSTER,
  GKE_POOL,
  PLAIN_POOL,
  required,
  resource,
  tf,
} from "./text";

const [name, DRIFT] = ["main.tf", "taint-drift"];
const ignoring = (text: string, path: string) => extend(text, block("lifecycle", `ignore_changes = [${path}]`));
const titles = ([finding]: Awaited<ReturnType<typeof check>>) => finding?.fixes.map(({ title }) => title);

describe("an AKS Spot pool", () => {
  const SPOT = '"kubernetes.azure.com/scalesetpriority=spot:NoSchedule"';
  const pool = (priority: string, taints: string) =>
    resource(AKS_POOL, `priority    = ${priority}`, `node_taints = ${taints}`);

  test.each([
    ['["a=b:NoSchedule"]', `["a=b:NoSchedule", ${SPOT}]`],
    ["[]", `[${SPOT}]`],
    ["null", `[${SPOT}]`],
  ])("with %s drifts until it lists the taint", (before, after) =>
    checkFix(pool('«"Spot"»', before), DRIFT, pool('"Spot"', after), { name }),
  );

  test("with no list gains one, or ignores changes to it", async () => {
    const [faulty, plain] = [resource(AKS_POOL, 'priority = «"Spot"»'), resource(AKS_POOL, 'priority = "Spot"')];
    await checkFix(faulty, DRIFT, pool('"Spot"', `[${SPOT}]`), { name });
    await checkFix(faulty, DRIFT, ignoring(plain, "node_taints"), { name, title: "Add node_taints to ignore_changes" });
  });

  test.each([
    ['"Regular"', "[]"],
    ["var.unknown", "[]"],
    ['"Spot"', "var.unknown"],
    ['"Spot"', "[var.unknown]"],
    ['"Spot"', 'concat(["a:NoSchedule"], var.unknown)'],
    ['"Spot"', `concat([${SPOT}], ["a:NoSchedule"])`],
  ])("%s with %s is silent", (priority, taints) => check(tf(pool(priority, taints))));

  test("does not get the taint in a list that regular pools share", async () => {
    const pools = block("locals", 'pools = { a = «"Spot"», b = "Regular" }');
    const findings = await check(tf(pools, extend(pool("each.value", "[]"), "for_each    = local.pools")), DRIFT);
    expect(titles(findings)).toEqual(["Add node_taints to ignore_changes"]);
  });

  test("of the AKS module can only list it", async () => {
    const findings = await check(
      tf(call(AKS, undefined, 'node_pools = { a = { priority = «"Spot"» }, b = {} }')),
      DRIFT,
    );
    expect(titles(findings)).toEqual(["List the taint that AKS adds"]);
  });
});

describe("a GKE pool", () => {
  const gpus = (count: string) => block("guest_accelerator", `count = ${count}`);
  const taint = (type = "taint") => block(type, ...fields('"NO_SCHEDULE"'));
  const pool = (version: string, ...config: string[]) =>
    required("google", version) + resource(GKE_POOL, block("node_config", ...config));

  test.each(["~> 3.0", "~> 4.0"])("with GPUs and a taint is replaced by provider %s", async (version) => {
    const [faulty, plain] = [pool(version, gpus("1"), taint("«taint»")), pool(version, gpus("1"), taint())];
    await checkFix(faulty, DRIFT, pool("~> 5.0", gpus("1"), taint()), { name });
    const title = "Add node_config[0].taint to ignore_changes";
    await checkFix(faulty, DRIFT, ignoring(plain, "node_config[0].taint"), { name, title });
  });

  test.each([
    ["provider 5", pool("~> 5.0", gpus("1"), taint())],
    ["a constraint that allows 5", pool(">= 4.0", gpus("1"), taint())],
    ["no taint", pool("~> 4.0", gpus("1"))],
    ["no GPUs", pool("~> 4.0", gpus("0"), taint())],
    ["GPUs that are switched off", pool("~> 4.0", dynamic("guest_accelerator", "[]", "count = 1"), taint())],
    ["unknown GPUs", pool("~> 4.0", dynamic("guest_accelerator", "var.unknown", "count = 1"), taint())],
    ["GKE's taint listed", pool("~> 4.0", gpus("1"), taint(), taint().replace("team", "nvidia.com/gpu"))],
    ["node_config ignored", ignoring(pool("~> 4.0", gpus("1"), taint()), "node_config")],
  ])("is stable with %s", (_, text) => check(tf(text)));

  test("written as arguments cannot just raise the provider", async () => {
    const findings = await check(
      tf(pool("~> 4.0", "guest_accelerator = [{ count = 1 }]", `«taint» = [${entry()}]`)),
      DRIFT,
    );
    expect(titles(findings)).toEqual(["Add node_config[0].taint to ignore_changes"]);
  });

  test("in a cluster is named by its place there", async () => {
    const inline = (...config: string[]) => block("node_pool", block("node_config", ...config));
    const cluster = resource(GKE_CLUSTER, inline(taint()), inline(gpus("1"), taint("«taint»")));
    const findings = await check(tf(required("google", "~> 4.0"), cluster, PLAIN_POOL), DRIFT);
    expect(titles(findings)).toContain("Add node_pool[1].node_config[0].taint to ignore_changes");
  });

  test("with a sandbox drifts only until the provider learns to pass over its taint", async () => {
    const sandbox = block("sandbox_config", 'sandbox_type = "gvisor"');
    await check(tf(pool("~> 3.20.0", sandbox, taint("«taint»"))), DRIFT);
    await check(tf(pool("< 3.50", sandbox, taint())));
    await check(tf(pool("~> 4.0", sandbox, taint())));
  });

  test("of the GKE module drifts too", async () => {
    const pools = 'node_pools = [{ name = "gpu", accelerator_count = 1 }, { name = "web" }]';
    const given = (name: string) => call(GKE, "~> 25.0", pools, `node_pools_taints = { ${name} = [${entry()}] }`);
    await check(tf(required("google", "~> 4.0"), given("«gpu»")), DRIFT);
    await check(tf(required("google", "~> 4.0"), given("web"), PLAIN_POOL));
  });
});
