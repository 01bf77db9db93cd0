import { describe, expect, test } from "vitest";
import { check, checkFix } from "../support/check";
import { lines, node, tainted } from "../support/manifests";
import { Project } from "../support/project";

const GPU = "{key: gpu, effect: NoSchedule}";

test("Karpenter refuses an empty value, which a Node takes", async () => {
  const pool = (taint: string) =>
    lines("apiVersion: karpenter.sh/v1", "kind: NodePool", `spec: {template: {spec: {taints: [${taint}]}}}`);
  await checkFix(pool('{key: gpu, value: «""», effect: NoSchedule}'), "invalid-taint", pool(GPU), { safe: true });
  await check({ "a.yaml": tainted('- {key: gpu, value: "", effect: NoSchedule}') });
});

describe("duplicate-taint", () => {
  test("an exact repeat is removed safely", () =>
    checkFix(tainted(`- ${GPU}`, `- «${GPU}»`), "duplicate-taint", tainted(`- ${GPU}`), { safe: true }));

  test("so it is in a flow list", () =>
    checkFix(node(`taints: [${GPU}, «${GPU}»]`), "duplicate-taint", node(`taints: [${GPU}]`)));

  test("a comment that would be lost makes the fix wait", () =>
    checkFix(tainted(`- ${GPU}`, `- «${GPU}» # for the A100s`), "duplicate-taint", tainted(`- ${GPU}`), {
      safe: false,
    }));

  test("with two values, either may go", async () => {
    const [web, data] = ["{key: a, value: web, effect: NoExecute}", "{key: a, value: data, effect: NoExecute}"];
    const faulty = tainted(`- ${web}`, `- «${data}»`);
    await checkFix(faulty, "duplicate-taint", tainted(`- ${web}`), { safe: false });
    await checkFix(faulty, "duplicate-taint", tainted(`- ${data}`), { title: "Remove the earlier taint" });
  });

  test("an anchor that an alias needs is never removed", async () => {
    const [finding] = await check(
      { "a.yaml": `${tainted(`- ${GPU}`, `- &kept «${GPU}»`)}other: *kept\n` },
      "duplicate-taint",
    );
    expect(finding?.fixes).toEqual([]);
  });

  test.each([
    "${KEY}",
    "$(KEY)",
    "{{ key }}",
    "'{{ key }}'",
    "<key>",
    "!vault key",
    '"#{Key}#"',
    "'@key@'",
    "#@ data.values.key",
  ])("two keys written %s may differ", (key) =>
    check({ "a.yaml": tainted(`- key: ${key}`, "  effect: NoSchedule", `- key: ${key}`, "  effect: NoSchedule") }),
  );
});

describe("taint-type", () => {
  test("the kubelet flag's form becomes entries", () =>
    checkFix(
      node("«taints»: a=b:NoSchedule,c:NoExecute # two"),
      "taint-type",
      node(
        "taints: # two",
        "  - key: a",
        "    value: b",
        "    effect: NoSchedule",
        "  - key: c",
        "    effect: NoExecute",
      ),
    ));

  test("kubeadm's {} may have meant the default taint, so [] is a guess", () => {
    const init = (taints: string) =>
      lines("apiVersion: kubeadm.k8s.io/v1beta4", "kind: InitConfiguration", "nodeRegistration:", taints);
    return checkFix(init("  «taints»: {}"), "taint-type", init("  taints: []"), { safe: false });
  });

  test("a DeviceTaintRule has one taint, not a list", () => {
    const rule = (...spec: string[]) =>
      lines("apiVersion: resource.k8s.io/v1alpha3", "kind: DeviceTaintRule", "spec:", ...spec);
    return checkFix(
      rule("  «taint»:", "  - key: a", "    effect: NoSchedule"),
      "taint-type",
      rule("  taint:", "    key: a", "    effect: NoSchedule"),
    );
  });
});

describe("invalid-taint", () => {
  test("a missing effect offers each", async () => {
    const [finding] = await check({ "a.yaml": tainted("- «key: gpu»") }, "invalid-taint");
    expect(finding?.fixes.map(({ safe }) => safe)).toEqual([false, false, false]);
  });

  test("a whole taint in the key is one fault", () =>
    checkFix(
      tainted("- key: «a=b:NoExecute»"),
      "invalid-taint",
      tainted("- key: a", "  value: b", "  effect: NoExecute"),
    ));

  test("a dash on every line is one fault", () =>
    checkFix(
      tainted("- «key: a»", "- value: b", "- effect: NoExecute"),
      "invalid-taint",
      tainted("- key: a", "  value: b", "  effect: NoExecute"),
    ));

  test.each(["Example.com/a", "a/b/c", "/a", "a-", "é", '"a b"', `${"a".repeat(254)}/b`])(
    "the key %s is refused",
    (key) => check({ "a.yaml": tainted(`- {key: «${key}», effect: NoSchedule}`) }, "invalid-taint"),
  );

  test("timeAdded needs a time of day", async () => {
    await check({ "a.yaml": tainted("- {key: a, effect: NoExecute, timeAdded: «2025-01-31»}") }, "invalid-taint");
    await check({ "a.yaml": tainted("- {key: a, effect: NoExecute, timeAdded: 2025-01-31T09:00:00Z}") });
  });
});

test("a key that spells out a whole taint is not taken for a part of the next", async () => {
  const project = await Project.open({
    "a.yaml": tainted("- key: spot=true:NoSchedule", "- {value: x, effect: NoSchedule}"),
  });
  expect(project.findings().map(({ message }) => message)).toEqual([
    expect.stringContaining('the key "spot=true:NoSchedule"'),
    expect.stringContaining("key"),
  ]);
});
