// The public modules, as their variables and resources have it in each version.
import { describe, expect, test } from "vitest";
import { POOL_MODULES } from "../../../server/src/catalog/terraform/pool-modules";
import { check, checkFix } from "../../support/check";
import { poolsOf } from "../../support/pools";
import { block, dynamic } from "../project";
import { AKS, call, EKS, entry, GKE, GROUP, groups, object, PLAIN_POOL, resource, tf } from "./text";

const name = "main.tf";
const SUBMODULE = "modules/eks-managed-node-group";
const [SOUND, MISSPELT] = [entry(), entry('«"NoSchedule"»')];
const NO_VALUE = '{ key = "team", effect = "NO_SCHEDULE" }';
const listed = (...entries: string[]) => `[${entries.join(", ")}]`;
const named = (...entries: string[]) => `{ ${entries.map((each, index) => `t${index} = ${each}`).join(", ")} }`;

type Write = (...entries: string[]) => string;
const inGroup: Write = (...entries) => groups(`taints = ${listed(...entries)}`);
const inPool: Write = (...entries) =>
  `node_pools = [{ name = "web" }]\nnode_pools_taints = { web = ${listed(...entries)} }`;
const inConfig: Write = (...entries) => `node_config = { taint = ${listed(...entries)} }`;
const CLUSTERS = ["private", "beta-public", "beta-private", "safer"].flatMap((kind) => [
  `modules/${kind}-cluster`,
  `modules/${kind}-cluster-update-variant`,
]);

/** The module, its folder and version, how it is given entries, and whether an entry needs a value. */
const ROWS: readonly (readonly [string, string, string, Write, boolean])[] = [
  [EKS, "", "17.24.0", (...entries) => object("node_groups", object("web", `taints = ${listed(...entries)}`)), true],
  [EKS, "", "18.31.2", inGroup, true],
  [EKS, "", "19.21.0", inGroup, false],
  [EKS, "", "20.37.2", (...entries) => groups(`taints = ${named(...entries)}`), false],
  [EKS, "", "21.19.0", (...entries) => groups(`taints = ${named(...entries)}`), false],
  [EKS, SUBMODULE, "18.31.2", (...entries) => `taints = ${named(...entries)}`, true],
  [EKS, SUBMODULE, "20.37.2", (...entries) => `taints = ${listed(...entries)}`, false],
  [EKS, SUBMODULE, "21.19.0", (...entries) => `taints = ${named(...entries)}`, false],
  ...["", ...CLUSTERS].map((folder) => [GKE, folder, "44.2.0", inPool, true] as const),
  [GKE, "modules/gke-node-pool", "44.2.0", inConfig, true],
  [GKE, "modules/gke-standard-cluster", "44.2.0", inConfig, true],
  [GKE, "modules/gke-standard-cluster", "44.2.0", (...entries) => `node_pool = [{ ${inConfig(...entries)} }]`, true],
];

test("every row of the catalog that takes taints is tried here", () => {
  const tried = [...ROWS, [AKS, "", "11.0.0"], [AKS, "v4", "10.0.0"]] as const;
  const untried = POOL_MODULES.filter(({ pools }) => pools.some(({ lists, byName }) => lists ?? byName)).flatMap(
    ({ source, folders, majors: [first, last] = [0, Infinity] }) =>
      folders.filter(
        (folder) =>
          !tried.some(
            ([one, at, version]) =>
              one === source && at === folder && parseInt(version) >= first && parseInt(version) <= last,
          ),
      ),
  );
  expect(untried).toEqual([]);
});

test.each(ROWS)("%s//%s %s", async (source, folder, version, write, needsValue) => {
  const given = (...entries: string[]) =>
    call(folder ? `${source}//${folder}` : source, version, write(...entries)) + PLAIN_POOL;
  await check(tf(given(entry(undefined, "true"), entry('"NO_EXECUTE"'))));
  await checkFix(given(MISSPELT), "invalid-taint", given(SOUND), { name, safe: true });
  await check(tf(given(SOUND, `«${entry(undefined, '"data"')}»`)), "duplicate-taint");
  await check(tf(given(SOUND.replace("value", "«values»"))), "unknown-field");
  await (needsValue ? check(tf(given(`«${NO_VALUE}»`)), "invalid-taint") : check(tf(given(NO_VALUE))));
  await (source === EKS ? check(tf(given(SOUND, SOUND))) : check(tf(given(SOUND, `«${SOUND}»`)), "duplicate-taint"));
});

describe("the EKS module", () => {
  const REPOSITORY = "github.com/terraform-aws-modules/terraform-aws-eks";
  const refused = groups(`«taints» = [${SOUND}]`);

  test.each([
    [EKS, "~> 21.0"],
    [EKS, ">= 21"],
    [EKS, "> 21.1, < 21.5"],
    [`registry.terraform.io/${EKS}`, "21.3.1"],
    [`${REPOSITORY}?ref=v21.3.1`, undefined],
    [`git::https://${REPOSITORY}.git?depth=1&ref=v21.3.1`, undefined],
    ["git@github.com:terraform-aws-modules/terraform-aws-eks.git?ref=v21.3.1", undefined],
  ])("refuses a list at %s %s", (source, version) =>
    checkFix(
      call(source, version, refused),
      "taint-type",
      call(source, version, groups(`taints = { team = ${SOUND} }`)),
      { name },
    ),
  );

  test.each([
    [EKS, undefined],
    [EKS, ">= 18"],
    [EKS, "< 21"],
    [`${REPOSITORY}?ref=master`, undefined],
    [`${REPOSITORY}?ref=2112345`, undefined],
  ])("raises only what is wrong in every version that %s %s allows", async (source, version) => {
    await check(tf(call(source, version, inGroup(NO_VALUE)), PLAIN_POOL));
    await check(tf(call(source, version, inGroup(MISSPELT)), PLAIN_POOL), "invalid-taint");
  });

  test("another module with such arguments is not judged", () =>
    check(tf(call("acme/eks/aws", "21.0.0", inGroup(entry('"x"'))))));

  test("lets a group's taints replace the defaults", async () => {
    const defaults = (taint: string) => `eks_managed_node_group_defaults = { taints = [${taint}] }`;
    await check(tf(call(EKS, "~> 20.0", defaults(MISSPELT), groups()), PLAIN_POOL), "invalid-taint");
    await check(tf(call(EKS, "~> 20.0", defaults(SOUND), inGroup(entry(undefined, '"data"'))), PLAIN_POOL));
  });

  test("18 takes null for a value", () =>
    check(tf(call(EKS, "~> 18.0", inGroup(entry(undefined, "null"))), PLAIN_POOL)));

  test.each([
    ["~> 20.0", `«taints» = ${SOUND}`, "taint-type", `taints = [${SOUND}]`],
    ["~> 20.0", `«taint» = ${SOUND}`, "unknown-field", `taints = [\n  ${SOUND},\n]`],
    ["~> 20.0", `«node_taints» = [${SOUND}]`, "unknown-field", `taints = [${SOUND}]`],
    ["~> 21.0", `«taint» = ${SOUND}`, "unknown-field", `taints = { team = ${SOUND} }`],
    ["~> 21.0", '«taints» = ["team=web:NoSchedule"]', "taint-type", `taints = { team = ${SOUND} }`],
  ])("%s %s", (version, faulty, rule, repaired) =>
    checkFix(call(EKS, version, groups(faulty)) + PLAIN_POOL, rule, call(EKS, version, groups(repaired)) + PLAIN_POOL, {
      name,
    }),
  );

  test("may be given entries that have fields for another reader, or unset ones", async () => {
    const taints = block("locals", `taints = [${SOUND.replace("{", '{ operator = "Equal", note = null,')}]`);
    const group = call(EKS, "~> 20.0", groups("taints = local.taints")) + PLAIN_POOL;
    await check(tf(taints, group, block('output "taints"', "value = local.taints")));
    await check(tf(taints.replace("operator", "«operator»"), group), "unknown-field");
  });

  test("has one finding, on the user's text, once it is downloaded, and takes the version from there", async () => {
    const folder = ".terraform/modules/a";
    const content = ["key", "value", "effect"].map((field) => `${field} = taint.value.${field}`);
    const download = (Version: string) => ({
      ".terraform/modules/modules.json": JSON.stringify({
        Modules: [{ Key: "a", Source: `registry.terraform.io/${EKS}`, Version, Dir: folder }],
      }),
      [`${folder}/main.tf`]:
        block('variable "eks_managed_node_groups"') +
        resource(GROUP, "for_each = var.eks_managed_node_groups", dynamic("taint", "each.value.taints", ...content)),
    });
    await check({ ...tf(call(EKS, ">= 20", inGroup(MISSPELT)), PLAIN_POOL), ...download("20.37.2") }, "invalid-taint");
    await check({ ...tf(call(EKS, ">= 20", refused)), ...download("21.19.0") }, "taint-type");
    expect(await poolsOf({ ...tf(call(EKS, ">= 20", inGroup(SOUND))), ...download("20.37.2") })).toHaveLength(1);
  });

  test("is followed through a module of the user's, to the variable file", async () => {
    const files = {
      "main.tf": block('variable "taints"') + call("./cluster", undefined, "taints = var.taints"),
      "cluster/main.tf": block('variable "taints"') + call(EKS, "~> 20.0", groups("taints = var.taints")) + PLAIN_POOL,
      "terraform.tfvars": `taints = [${MISSPELT}]\n`,
    };
    await check(files, "invalid-taint");
  });
});

describe("the GKE module", () => {
  const pools = 'node_pools = [{ name = "web" }, { name = "data" }]';
  const given = (...members: string[]) =>
    tf(call(GKE, "~> 44.0", pools, object("node_pools_taints", ...members)), PLAIN_POOL);

  test("gives each pool the taints of all before its own", async () => {
    await check(given(`web = [«${SOUND}»]`, `all = [${SOUND}]`), "duplicate-taint");
    await check(given("all = []", `web = [${SOUND}]`, `data = [${SOUND}]`));
  });

  test("wants a map of lists", async () => {
    await check(given(`«web» = ${SOUND}`), "taint-type");
    await check(tf(call(GKE, "~> 44.0", `«node_pools_taints» = [${SOUND}]`)), "taint-type");
  });
});

test.each([AKS, `${AKS}//v4`])("%s takes strings", async (source) => {
  const given = (taints: string) => call(source, undefined, `node_pools = { web = { node_taints = [${taints}] } }`);
  await check(tf(given('"a=b:NoSchedule", "a:NoExecute"')));
  await checkFix(given('"a=b:«NO_SCHEDULE»"'), "invalid-taint", given('"a=b:NoSchedule"'), { name });
  await checkFix(given(`«${SOUND}»`), "taint-type", given('"team=web:NoSchedule"'), { name });
  await check(tf(given('"a=b:NoSchedule", «"a=c:NoSchedule"»')), "duplicate-taint");
});
