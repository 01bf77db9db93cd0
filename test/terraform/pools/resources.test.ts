// Each resource that takes taints, as its provider's schema has it.
import { describe, expect, test } from "vitest";
import { listsOf } from "../../../server/src/catalog/terraform/pool-row";
import { POOL_RESOURCES } from "../../../server/src/catalog/terraform/pool-resources";
import { check, checkFix, checkMarks, verifyFixes } from "../../support/check";
import { fixed, Project, unmarked, type Files } from "../../support/project";
import { asJson } from "../as-json";
import { block, dynamic } from "../project";
import {
  AKS_CLUSTER,
  AKS_POOL,
  entry,
  fields,
  GKE_CLUSTER,
  GKE_POOL,
  GROUP,
  nested,
  PLAIN_POOL,
  required,
  resource,
  tf,
} from "./text";

const name = "main.tf";
const [KUBERNETES, CLOUD] = [
  { right: '"NoExecute"', wrong: '"NO_EXECUTE"' },
  { right: '"NO_EXECUTE"', wrong: '"NoExecute"' },
];
const CONTROL_PLANE = "control_plane.control_plane_node_pool_config.node_pool_config.taints";
const balancer = (kind: string) =>
  `load_balancer.${kind}_lb_config.load_balancer_node_pool_config.node_pool_config.taints`;

/** The type, the path of its blocks, its spelling, what holds the blocks, and the fields that may be left out. */
const BLOCKS = [
  [GROUP, "taint", CLOUD, "set", "value"],
  [GKE_POOL, "node_config.taint", CLOUD, "list", ""],
  [GKE_CLUSTER, "node_config.taint", CLOUD, "list", ""],
  [GKE_CLUSTER, "node_pool.node_config.taint", CLOUD, "list", ""],
  ["google_container_aws_node_pool", "config.taints", CLOUD, "list", ""],
  ["google_gkeonprem_vmware_node_pool", "config.taints", CLOUD, "list", "effect"],
  ["google_gkeonprem_bare_metal_node_pool", "node_pool_config.taints", CLOUD, "list", "value effect"],
  ["google_gkeonprem_bare_metal_cluster", CONTROL_PLANE, CLOUD, "list", "value effect"],
  ["google_gkeonprem_bare_metal_cluster", balancer("bgp"), CLOUD, "list", "value effect"],
  ["google_gkeonprem_bare_metal_cluster", balancer("metal"), CLOUD, "list", "value effect"],
  ["google_gkeonprem_bare_metal_admin_cluster", CONTROL_PLANE, CLOUD, "list", "value effect"],
  ["digitalocean_kubernetes_node_pool", "taint", KUBERNETES, "set", ""],
  ["digitalocean_kubernetes_cluster", "node_pool.taint", KUBERNETES, "set", ""],
  ["linode_lke_node_pool", "taint", KUBERNETES, "set", ""],
  ["linode_lke_cluster", "pool.taint", KUBERNETES, "set", ""],
  ["scaleway_k8s_pool", "taints", KUBERNETES, "set", ""],
  ["scaleway_k8s_pool", "startup_taints", KUBERNETES, "set", ""],
  ["rancher2_cluster_v2", "rke_config.machine_pools.taints", KUBERNETES, "list", "effect"],
  ["rancher2_node_pool", "node_taints", KUBERNETES, "list", "effect"],
  ["oci_containerengine_virtual_node_pool", "taints", undefined, "list", "key value effect"],
] as const;

const ARGUMENTS = [
  `${AKS_POOL} node_taints`,
  "ovh_cloud_project_kube_nodepool template.spec.taints",
  "scaleway_k8s_pool tags",
];

test("every list of the catalog is tried here", () => {
  const listed = POOL_RESOURCES.flatMap((row) =>
    listsOf(row).map(({ path }) => `${row.type} ${path.filter((step) => step !== "[]").join(".")}`),
  );
  expect(new Set(listed), "Each list needs a row in BLOCKS or ARGUMENTS").toEqual(
    new Set([...BLOCKS.map(([type, path]) => `${type} ${path}`), ...ARGUMENTS]),
  );
});

/** Also in the JSON syntax. */
async function checkBoth(files: Files, ...rules: string[]) {
  await check(files, ...rules);
  const json = asJson(unmarked(files));
  const findings = (await Project.open(json)).findings();
  expect(findings.map(({ rule }) => rule)).toEqual(rules);
  await verifyFixes(json, findings);
}

const marked = (text: string) => `«${text.trimEnd()}»`;

describe.each(BLOCKS)("%s %s", (type, path, spelling, holder, optional) => {
  const [list = "", ...outer] = path.split(".").reverse();
  const pool = (...members: string[]) =>
    resource(type, ...nested(outer.toReversed().join("."), ...members)) + PLAIN_POOL;
  const { right, wrong } = spelling ?? { right: '"NoExecute"', wrong: '"NoExecutee"' };
  const taint = (value?: string) => block(list, ...fields(right, value));

  test("takes its own spelling, and any scalar as a value", () => checkBoth(tf(pool(taint("true")))));

  test("refuses another", async () => {
    const faulty = pool(block(list, ...fields(`«${wrong}»`)));
    await checkBoth(tf(faulty), "invalid-taint");
    if (spelling) await checkFix(faulty, "invalid-taint", pool(taint()), { name, safe: true });
  });

  test(`holds a ${holder}`, async () => {
    await checkBoth(tf(pool(taint(), marked(taint('"data"')))), "duplicate-taint");
    if (holder === "set") await check(tf(pool(taint(), taint(), taint("var.unknown"))));
    else await checkFix(pool(taint(), marked(taint())), "duplicate-taint", pool(taint()), { name });
  });

  test("needs the fields that its schema does", async () => {
    for (const field of ["key", "value", "effect"]) {
      const without = block(list, ...fields(right).filter((line) => !line.startsWith(field)));
      await (optional.includes(field) ? check(tf(pool(without))) : check(tf(pool(marked(without))), "invalid-taint"));
    }
  });

  test("wants blocks of that name", async () => {
    await check(tf(pool(`«${list}» = [${entry(right)}]`)), "taint-type");
    const other = list.endsWith("s") ? list.slice(0, -1) : `${list}s`;
    await checkFix(pool(block(`«${other}»`, ...fields(right))), "unknown-field", pool(taint()), { name });
  });
});

describe("an EKS node group", () => {
  const keyed = (key: string) => block("taint", `key    = ${key}`, 'effect = "NO_SCHEDULE"');

  test("counts a key's prefix, and takes 50 taints", async () => {
    await check(tf(resource(GROUP, keyed(`"example.com/${"a".repeat(51)}"`))));
    await check(tf(resource(GROUP, keyed(`«"example.com/${"a".repeat(52)}"»`))), "invalid-taint");
    const many = (count: number) =>
      tf(resource(GROUP, dynamic("taint", `range(${count})`, 'key = "k${taint.value}"', 'effect = "NO_SCHEDULE"')));
    await check(many(50));
    expect((await Project.open(many(51))).findings().map(({ message }) => message)).toEqual([
      expect.stringContaining("50"),
    ]);
  });

  test("that is switched off has its names and effects checked, as by terraform validate", async () => {
    await check(tf(resource(GROUP, "count = 0", block("taint", ...fields('«"NoSchedule"»')))), "invalid-taint");
    await check(tf(resource(GROUP, "count = 0", block("«taints»", ...fields('"NO_SCHEDULE"')))), "unknown-field");
  });
});

describe("GKE's taint as an argument", () => {
  const pool = (value: string, ...members: string[]) => resource(GKE_POOL, ...members, ...nested("node_config", value));
  const [sound, refused] = [`taint = [${entry()}]`, `«taint» = [${entry()}]`];

  test.each(["~> 3.0", "~> 4.84", ">= 3.50, < 4.60", "< 5"])("is taken by %s", async (version) => {
    await checkBoth(tf(required("google", version), pool(sound)));
    await check(tf(required("google", version), pool("taint = []")));
  });

  test.each([">= 4.0", "~> 5.0", "7.33.0"])("is refused by the newest that %s allows", async (version) => {
    await check(tf(required("google", version), pool(refused)), "taint-type");
  });

  test("has its entries judged where it is taken", async () => {
    const old = required("google", "~> 4.0");
    await check(tf(old, pool(`taint = [${entry('«"NoSchedule"»')}]`)), "invalid-taint");
    await check(tf(old, pool('taint = [«{ key = "a", effect = "NO_SCHEDULE" }»]')), "invalid-taint");
    await check(tf(old, pool(`taint = [${entry()}, «${entry()}»]`)), "duplicate-taint");
    await check(tf(old, pool(`«taint» = ${entry()}`)), "taint-type");
  });

  test("follows the provider that the resource names, and the lock file", async () => {
    const beta = required("google-beta", "~> 4.0");
    await check(tf(beta, pool(sound, "provider = google-beta")));
    await check(tf(beta, pool(refused)), "taint-type");
    const lock = block('provider "registry.terraform.io/hashicorp/google"', 'version = "4.70.0"');
    await check({ ...tf(pool(sound)), ".terraform.lock.hcl": lock });
  });

  test("is let be where a module that is not on disk may hold the provider back", async () => {
    const unseen = block('module "net"', 'source = "a/network/google"');
    await check(tf(required("google", ">= 4.0"), unseen, pool(sound)));
    await check(tf(required("google", ">= 5.0"), unseen, pool(refused)), "taint-type");
  });
});

test("a GKE taint moves into the node_config of its own pool", async () => {
  const taint = (type: string) => block(type, ...fields('"NO_SCHEDULE"'));
  const cluster = (...members: string[]) =>
    resource(GKE_CLUSTER, block("node_config"), block("node_pool", ...members)) + PLAIN_POOL;
  const config = (...members: string[]) => block("node_config", "spot = true", ...members);
  await checkFix(cluster(config(), taint("«taint»")), "misplaced-field", cluster(config(taint("taint"))), { name });
});

test("a label may be called taint", () =>
  checkBoth(tf(resource(AKS_POOL, 'node_labels = { taint = "a" }'), resource(GROUP, 'labels = { taints = "a" }'))));

describe("an AKS pool", () => {
  const pool = (taints: string) => resource(AKS_POOL, `node_taints = [${taints}]`);

  test("takes strings", () =>
    checkBoth(tf(pool('"a=b:NoSchedule", "a:NoExecute", "b=:NoSchedule", "${var.x}:NoSchedule"'))));

  test.each([
    ['"a=b:«NO_SCHEDULE»"', "invalid-taint", '"a=b:NoSchedule"'],
    ['«"a:b:NoSchedule"»', "invalid-taint", '"a=b:NoSchedule"'],
    ['"a=b:NoSchedule", «"a=b:NoSchedule"»', "duplicate-taint", '"a=b:NoSchedule"'],
    [`«${entry('"NoSchedule"')}»`, "taint-type", '"team=web:NoSchedule"'],
  ])("%s", async (faulty, rule, repaired) => {
    await checkFix(pool(faulty), rule, pool(repaired), { name });
    await checkBoth(tf(pool(faulty)), rule);
  });

  test.each([
    ["«node_taints»", "taint-type"],
    ["«taint»", "unknown-field"],
  ])("has no %s blocks", (type, rule) =>
    checkFix(resource(AKS_POOL, block(type, ...fields('"NO_SCHEDULE"'))), rule, pool('"team=web:NoSchedule"'), {
      name,
    }),
  );

  test("is given its strings by a typed variable", async () => {
    const given = (taint: string) =>
      block('variable "a"', "type = list(string)", `default = [${taint}]`) + resource(AKS_POOL, "node_taints = var.a");
    await checkFix(given('"a=b:«NO_SCHEDULE»"'), "invalid-taint", given('"a=b:NoSchedule"'), { name });
    await check(tf(given('"a:NoSchedule", «"a=b:NoSchedule"»')), "duplicate-taint");
  });

  test("an entry is not rewritten unasked if that would replace a reference", async () => {
    const [finding] = await check(
      tf(block("locals", 'team = "web"'), pool(`«${entry('"NoSchedule"', "local.team")}»`)),
      "taint-type",
    );
    expect(finding?.fixes.map(({ safe }) => safe)).toEqual([false]);
  });
});

describe("the default pool of an AKS cluster", () => {
  const cluster = (version: string, line: string) =>
    required("azurerm", version) + resource(AKS_CLUSTER, block("default_node_pool", line));

  test.each(["[]", "null", "var.unknown"])("takes node_taints = %s only before azurerm 4", async (value) => {
    await check(tf(cluster("~> 3.0", `node_taints = ${value}`)));
    await check(tf(cluster("~> 4.0", `«node_taints» = ${value}`)), "misplaced-field");
  });

  test.each(["~> 3.0", "~> 4.0"])("has a switch for its one taint in %s", (version) =>
    checkFix(
      cluster(version, '«node_taints» = ["CriticalAddonsOnly=true:NoSchedule"]'),
      "misplaced-field",
      cluster(version, "only_critical_addons_enabled = true"),
      { name, safe: false },
    ),
  );

  const [SOFT, SWITCH] = ['["CriticalAddonsOnly=true:PreferNoSchedule"]', "only_critical_addons_enabled"];

  test("takes an ordinary list before azurerm 2.35", async () => {
    await check(tf(cluster("2.34.0", `node_taints = ${SOFT}`)));
    await check(tf(cluster("~> 2.20.0", 'node_taints = ["a=b:«NO_SCHEDULE»"]')), "invalid-taint");
    await check(tf(cluster("~> 2.20", `«node_taints» = ${SOFT}`)), "misplaced-field");
  });

  test("gets the switch for any effect, with a provider that has it", async () => {
    const faulty = cluster("2.40.0", `«node_taints» = ${SOFT}`);
    await checkFix(faulty, "misplaced-field", cluster("2.47.0", `${SWITCH} = true`), { name, safe: false });
  });

  test.each(["true", "false"])("keeps one switch where that is already %s", (value) =>
    checkFix(
      cluster("~> 4.0", `${SWITCH} = ${value}\n«node_taints» = ${SOFT}`),
      "misplaced-field",
      cluster("~> 4.0", `${SWITCH} = true`),
      { name },
    ),
  );

  test.each(['["a=b:NoSchedule"]', '["CriticalAddonsOnly=true:NoSchedule", "a=b:NoSchedule"]', "var.unknown"])(
    "is told of the switch, and no fix drops %s",
    async (value) => {
      const [finding] = await check(tf(cluster("~> 4.0", `«node_taints» = ${value}`)), "misplaced-field");
      expect(finding?.message).toContain(`Set ${SWITCH} = true`);
      expect(finding?.fixes).toEqual([]);
    },
  );
});

describe("an OVHcloud pool", () => {
  const pool = (line: string) => resource("ovh_cloud_project_kube_nodepool", ...nested("template.spec", line));
  const sound = entry('"NoSchedule"');

  test("takes a list of maps", async () => {
    await checkBoth(tf(pool(`taints = [${sound}, { key = "b", effect = "NoExecute" }]`)));
    await checkBoth(tf(pool(`taints = [${entry('«"NO_SCHEDULE"»')}]`)), "invalid-taint");
    await checkBoth(tf(pool(`taints = [${sound}, «${sound}»]`)), "duplicate-taint");
    const blocks = pool(block("«taints»", ...fields('"NoSchedule"')));
    await checkFix(blocks, "taint-type", pool(`taints = [\n  ${sound},\n]`), { name });
  });
});

describe("a Scaleway pool", () => {
  const tagged = (tags: string) => resource("scaleway_k8s_pool", `tags = [${tags}]`);

  test("has taints among its tags", async () => {
    await checkBoth(tf(tagged('"web", "taint", "a=b:c", "taint=a=b:NoSchedule", "taint=noprefix=a=c:NoSchedule"')));
    await checkFix(tagged('"taint=a=b:«NO_SCHEDULE»"'), "invalid-taint", tagged('"taint=a=b:NoSchedule"'), { name });
    await checkBoth(tf(tagged('"taint=a=b:NoSchedule", «"taint=a=c:NoSchedule"»')), "duplicate-taint");
  });

  test("may have one taint in both lists, but not with two values", async () => {
    const taint = (type: string, value: string) => block(type, ...fields('"NoSchedule"', value));
    await check(tf(resource("scaleway_k8s_pool", taint("taints", "1"), taint("startup_taints", "1"))));
    const both = resource("scaleway_k8s_pool", taint("taints", "1"), marked(taint("startup_taints", "2")));
    await check(tf(both), "duplicate-taint");
  });
});

test("Rancher takes a missing effect for NoSchedule", async () => {
  const [plain, whole] = [fields("").slice(0, 2), fields('"NoSchedule"')].map((lines) =>
    block("node_taints", ...lines),
  );
  await check(tf(resource("rancher2_node_pool", plain ?? "", marked(whole ?? ""))), "duplicate-taint");
});

describe("one effect for a pool and a toleration", () => {
  const toleration = (effect: string) =>
    resource("kubernetes_pod_v1", ...nested("spec.toleration", 'key    = "team"', `effect = ${effect}`));
  const group = (effect: string) => resource(GROUP, block("taint", ...fields(effect)));
  const shared = (effect: string) => block("locals", `effect = ${effect}`);

  test("is reported where it is wrong, with no fix", async () => {
    const findings = [
      ...(await check(
        tf(shared('"NoSchedule"'), group("«local.effect»"), toleration("local.effect")),
        "invalid-taint",
      )),
      ...(await check(
        tf(shared('"NO_SCHEDULE"'), group("local.effect"), toleration("«local.effect»")),
        "invalid-toleration",
      )),
    ];
    expect(findings.flatMap(({ fixes }) => fixes)).toEqual([]);
  });

  test("is reported where it is written if all its readers want the other spelling", async () => {
    const other = resource(GKE_POOL, ...nested("node_config.taint", ...fields("local.effect")));
    const files = tf(shared('«"NoSchedule"»'), group("local.effect"), other);
    const [finding] = await checkMarks(files, "invalid-taint");
    await check(fixed(files, finding));
  });
});
