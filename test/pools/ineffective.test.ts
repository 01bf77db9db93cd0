import { describe, expect, test } from "vitest";
import { check, checkFix, checkMarks } from "../support/check";
import { poolsOf } from "../support/pools";
import { unmarked } from "../support/project";

const RULE = "ineffective-taint";
const TAG = "k8s.io/cluster-autoscaler/node-template/taint/";

const indented = (lines: readonly string[], by: number) => lines.map((line) => `${" ".repeat(by)}${line}\n`).join("");
const eksctl = (lines: readonly string[], list = "nodeGroups") =>
  `apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\nmetadata: { name: lab }\n${list}:\n  - name: render\n${indented(lines, 4)}`;
const silent = (text: string) => check({ "app.yaml": text.replace(/[«»]/g, "") });

describe("eksctl's overrideBootstrapCommand", () => {
  const HELPER = "source /var/lib/cloud/scripts/eksctl/bootstrap.helper.sh";
  const CALL = "/etc/eks/bootstrap.sh lab";
  const group = (script: readonly string[], ...more: readonly string[]) => [
    "«taints»: [{ key: job, value: render, effect: NoSchedule }]",
    ...more,
    "overrideBootstrapCommand: |",
    ...["#!/bin/bash", ...script].map((line) => `  ${line}`),
  ];

  test.each([
    [
      [HELPER, `${CALL} \\`, '  --kubelet-extra-args "--node-labels=${NODE_LABELS}"'],
      [
        HELPER,
        `${CALL} \\`,
        '  --kubelet-extra-args "--register-with-taints=$NODE_TAINTS --node-labels=${NODE_LABELS}"',
      ],
    ],
    [
      [HELPER, `${CALL} --kubelet-extra-args '--max-pods=20'`],
      [HELPER, `${CALL} --kubelet-extra-args '--register-with-taints=job=render:NoSchedule --max-pods=20'`],
    ],
    [
      ["# The taints are above.", CALL],
      ["# The taints are above.", `${CALL} --kubelet-extra-args --register-with-taints=job=render:NoSchedule`],
    ],
    [
      [`${CALL} --kubelet-extra-args "--register-with-taints=spot:NoExecute"`],
      [`${CALL} --kubelet-extra-args "--register-with-taints=job=render:NoSchedule,spot:NoExecute"`],
    ],
  ])("drops the taints: %j", (faulty, repaired) =>
    checkFix(eksctl(group(faulty)), RULE, eksctl(group(repaired)).replace(/[«»]/g, ""), { safe: false }),
  );

  test("drops them on Windows, unless it passes the arguments on", async () => {
    const windows = (rest: string) =>
      eksctl(
        group(
          [`& $EKSBootstrapScriptFile -EKSClusterName "$EKSClusterName"${rest}`],
          "amiFamily: WindowsServer2022FullContainer",
        ),
      );
    await check({ "app.yaml": windows("") }, RULE);
    await silent(windows(' -KubeletExtraArgs "$KubeletExtraArgs"'));
  });

  test.each([
    [[HELPER, `${CALL} --kubelet-extra-args "--register-with-taints=\${NODE_TAINTS}"`]],
    [[HELPER, "export KUBELET_EXTRA_ARGS", CALL]],
    [[`${CALL} --kubelet-extra-args "--register-with-taints=job=render:NoSchedule"`]],
    [[`${CALL} --kubelet-extra-args "\${MORE}"`]],
    [[`${CALL} --kubelet-extra-args "$(cat /opt/flags)"`]],
    [["/opt/prepare", CALL]],
    [[CALL, "kubectl taint node $HOSTNAME job=render:NoSchedule"]],
    [["/var/lib/cloud/scripts/eksctl/bootstrap.al2.sh"]],
    [["join-cluster"]],
  ])("may keep them: %j", (script) => silent(eksctl(group(script))));

  test("is not judged beside an unknown script, or in a managed group", async () => {
    await silent(eksctl(group([CALL], "preBootstrapCommands: [bash /opt/setup]")));
    await silent(eksctl(group([CALL]), "managedNodeGroups"));
  });

  test("leaves kubeletExtraConfig unapplied", async () => {
    const config = ["kubeletExtraConfig:", "  «registerWithTaints»: [{ key: job, effect: NoSchedule }]"];
    await check({ "app.yaml": eksctl([...config, `overrideBootstrapCommand: ${CALL}`]) }, RULE);
    await silent(eksctl(config));
  });

  test("is not edited where another group shares it", async () => {
    const text = `${eksctl(["«taints»: { job: NoSchedule }", `overrideBootstrapCommand: &join ${CALL}`])}  - { name: web, overrideBootstrapCommand: *join }\n`;
    const [finding] = await check({ "app.yaml": text }, RULE);
    expect(finding?.fixes).toEqual([]);
  });

  test("keeps the taint from the pool, so that it blocks nobody", async () => {
    const pod =
      "apiVersion: v1\nkind: Pod\nmetadata: { name: web }\nspec:\n  nodeSelector: { job: render }\n  containers: [{ name: web, image: web }]\n";
    const files = { "app.yaml": eksctl(group([CALL], "labels: { job: render }")), "pod.yaml": pod };
    await checkMarks(files, RULE);
    expect((await poolsOf(unmarked(files))).join()).not.toContain("NoSchedule");
  });
});

describe("eksctl's tags for the autoscaler", () => {
  const SIZES = ["minSize: 0", "maxSize: 5"];
  const ENABLED = 'k8s.io/cluster-autoscaler/enabled: "true"';
  const TAINT = "{ key: example.com/job, value: render, effect: NoSchedule }";
  const RIGHT = `${TAG}example.com/job: "render:NoSchedule"`;
  const group = (taint: string, tags: readonly string[], sizes = SIZES) =>
    eksctl([...sizes, `taints: [${taint}]`, "tags:", ...tags.map((tag) => `  ${tag}`)]);

  test.each([[SIZES], [["desiredCapacity: 0", "maxSize: 5"]], [["minSize: 0", "desiredCapacity: 2"]]])(
    "one is missing, with %j",
    (sizes) =>
      checkFix(group(`«${TAINT}»`, [ENABLED], sizes), RULE, group(TAINT, [ENABLED, RIGHT], sizes), { safe: false }),
  );

  test("a group with no tags gets them", async () => {
    const lines = [...SIZES, "iam: { withAddonPolicies: { autoScaler: true } }"];
    const repaired = eksctl([...lines, `taints: [${TAINT}]`, "tags:", `  ${RIGHT}`]);
    await checkFix(eksctl([...lines, `taints: [«${TAINT}»]`]), RULE, repaired);
  });

  test.each([
    `${TAG}example.com/job: «encode:NoSchedule»`,
    `${TAG}example.com/job: «render:NoExecute»`,
    `${TAG}example.com/job: «render:PreferNoSchedule»`,
    `«${TAG}job»: "render:NoSchedule"`,
    `«${TAG}dedicated»: "render:NoSchedule"`,
    '«k8s.io/cluster-autoscaler/node-template/taints/example.com/job»: "render:NoSchedule"',
  ])("one disagrees: %s", (tag) => checkFix(group(TAINT, [ENABLED, tag]), RULE, group(TAINT, [ENABLED, RIGHT])));

  test("one that is wrong twice is put right at once", () =>
    checkFix(group(TAINT, [`«${TAG}job»: encode:NoSchedule`]), RULE, group(TAINT, [RIGHT])));

  test("one stands for a taint that the nodes do not have", async () => {
    const [finding] = await check({ "app.yaml": group("", [`«${TAG}job»: render:NoSchedule`]) }, RULE);
    expect(finding?.message).toContain("never get this taint");
  });

  test.each([
    ["the tag is right", group(TAINT, [RIGHT])],
    ["the cluster has the tag", group(TAINT, [ENABLED]).replace("name: lab", `name: lab, tags: { ${RIGHT} }`)],
    ["a node always runs", group(TAINT, [ENABLED], ["minSize: 1", "maxSize: 5"])],
    ["it cannot grow", group(TAINT, [ENABLED], ["desiredCapacity: 0"])],
    ["nothing shows an autoscaler", group(TAINT, ["team: video"])],
    ["it opts out", group(TAINT, ['k8s.io/cluster-autoscaler/enabled: "false"'])],
    ["the taint is a preference", group("{ key: job, effect: PreferNoSchedule }", [ENABLED])],
    ["an agent takes the taint off", group("{ key: node.cilium.io/agent-not-ready, effect: NoExecute }", [ENABLED])],
    ["the key has two effects", group(`${TAINT}, ${TAINT.replace("NoSchedule", "NoExecute")}`, [RIGHT])],
    ["a tag is still to be filled in", group(TAINT, [`${TAG}\${KEY}: render:NoSchedule`])],
    ["a script may add the taint", group("", [RIGHT], [...SIZES, "preBootstrapCommands: [/opt/setup.sh]"])],
  ])("nothing is said if %s", (_, text) => silent(text));

  test("an invalid tag is one fault", () =>
    check({ "app.yaml": group(TAINT, [`${TAG}example.com/job: render:«NO_SCHEDULE»`]) }, "invalid-taint"));

  test("tags that another group shares are not added to", async () => {
    const text = `${eksctl([...SIZES, `taints: [«${TAINT}»]`, `tags: &tags { ${ENABLED} }`])}  - { name: web, tags: *tags }\n`;
    const [finding] = await check({ "app.yaml": text }, RULE);
    expect(finding?.fixes).toEqual([]);
  });

  test("tags of one group are not corrected where another shares them", async () => {
    const tags = `tags: &tags { ${TAG}job: «"a:NoSchedule"» }`;
    const text = `${eksctl(["minSize: 0", "maxSize: 2", 'taints: { job: "b:NoSchedule" }', tags])}  - { name: web, tags: *tags }\n`;
    const [finding] = await check({ "app.yaml": text }, RULE);
    expect(finding?.fixes).toEqual([]);
  });

  test("the pool keeps a taint that has no tag", async () => {
    expect((await poolsOf({ "app.yaml": group(TAINT, [ENABLED]) })).join()).toContain("job=render:NoSchedule");
  });
});

describe("Talos", () => {
  const machine = (type: string, ...lines: readonly string[]) =>
    `machine:\n${indented([`type: ${type}`, ...lines], 2)}`;
  const TAINTS = ["«nodeTaints»:", "  job: render:NoSchedule"];
  const REGISTERED = [
    "  extraConfig:",
    "    registerWithTaints:",
    "      - key: job",
    "        value: render",
    "        effect: NoSchedule",
  ];

  test("a worker's taints move to the kubelet", async () => {
    await checkFix(machine("worker", ...TAINTS), RULE, machine("worker", "kubelet:", ...REGISTERED));
    const kubelet = ["kubelet:", "  image: kubelet"];
    await checkFix(machine("join", ...kubelet, ...TAINTS), RULE, machine("join", ...kubelet, ...REGISTERED));
  });

  test("nothing is said of the control plane, or of a taint that the worker also registers with", async () => {
    await silent(machine("controlplane", ...TAINTS));
    await silent(machine("worker", ...TAINTS, "kubelet:", ...REGISTERED));
    await silent(
      machine("worker", ...TAINTS, "kubelet:", "  extraArgs: { register-with-taints: job=render:NoSchedule }"),
    );
  });

  test("Cluster API says what kind of machine a patch is for", async () => {
    const template = (type: string, ...patches: readonly string[]) =>
      `apiVersion: bootstrap.cluster.x-k8s.io/v1alpha3\nkind: TalosConfigTemplate\nspec:\n  template:\n    spec:\n${indented([`generateType: ${type}`, ...patches], 6)}`;
    const merged = (...lines: readonly string[]) => ["  - |", "    machine:", ...lines.map((line) => `      ${line}`)];
    const [faulty, registers] = [merged(...TAINTS), merged("kubelet:", ...REGISTERED)];
    const strategic = (type: string, ...patches: readonly string[]) => template(type, "strategicPatches:", ...patches);
    await checkFix(strategic("worker", ...faulty), RULE, strategic("worker", ...registers));
    await silent(strategic("controlplane", ...faulty));
    await silent(strategic("worker", ...faulty, ...registers));
    const operation = "configPatches: [{ op: add, path: «/machine/nodeTaints», value: { job: NoSchedule } }]";
    await check({ "app.yaml": template("join", operation) }, RULE);
  });

  test("a worker has only the taints that it registers with", async () => {
    const text = machine("worker", "nodeTaints: { spot: NoExecute }", "kubelet:", ...REGISTERED);
    expect(await poolsOf({ "worker.yaml": text })).toEqual(["- / ? / job=render:NoSchedule ?"]);
  });
});
