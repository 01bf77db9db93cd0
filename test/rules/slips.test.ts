// Lines that have slid sideways and left valid YAML.
import { describe, expect, test } from "vitest";
import { check, checkFix } from "../support/check";
import { indented, lines, node, pod } from "../support/manifests";

const RULE = "misplaced-field";

describe("a field that has left its entry", () => {
  test.each(["effect: NoSchedule", "operator: Exists", "value: batch"])("%s is moved back", (field) =>
    checkFix(
      pod("tolerations:", "- key: team", field.replace(/\w+/, "«$&»"), "hostNetwork: true"),
      RULE,
      pod("tolerations:", "- key: team", `  ${field}`, "hostNetwork: true"),
      { safe: false },
    ),
  );

  test("the taint that it leaves without an effect is not a second finding", () =>
    check({ "node.yaml": node("taints:", "- key: team", "«effect»: NoSchedule") }, RULE));

  test("it is found in values for an unknown chart", () =>
    check({ "values.yaml": lines("tolerations:", "  - key: team", "«effect»: NoExecute") }, RULE));

  test.each([
    ["a setting of that name", ["tolerations:", "- key: team", "operator: postgres"]],
    ["a group of settings", ["tolerations:", "- key: team", "operator:", "  replicas: 1"]],
    ["a field that the entry has", ["tolerations:", "- key: team", "key: secret"]],
    ["a key after an entry that wants none", ["tolerations:", "- operator: Exists", "key: secret"]],
    ["a value after an entry that takes none", ["tolerations:", "- operator: Exists", "value: 5"]],
    ["a field further down", ["tolerations:", "- key: team", "name: a", "effect: NoSchedule"]],
    ["a field after brackets", ["tolerations: [{key: team}]", "effect: NoSchedule"]],
  ])("%s is left alone", (_, text) => check({ "values.yaml": lines(...text) }));
});

test("a list that has slid to the left is not moved back with the fields that it swallowed", async () => {
  const text = pod("hostPID: true") + lines("«tolerations»:", "- key: team", "  restartPolicy: Never");
  const [finding] = await check({ "pod.yaml": text }, RULE);
  expect(finding?.fixes).toEqual([]);
});

describe("a list that has slid into a node selector", () => {
  const slid = (label: string, key = "«tolerations»") => [
    "nodeSelector:",
    `  ${label}`,
    `  ${key}:`,
    "    - key: team",
  ];

  test("it is moved out in a pod", () =>
    checkFix(pod(...slid("disk: fast")), RULE, pod("nodeSelector:", "  disk: fast", "tolerations:", "  - key: team")));

  test("for an unknown receiver, a label beside it has to show that it is a selector", async () => {
    const [finding] = await check({ "values.yaml": lines(...slid("example.com/disk: fast")) }, RULE);
    expect(finding?.message).toContain("nodeSelector");
    await check({ "values.yaml": lines(...slid("enabled: true", "tolerations")) });
  });

  test("the same goes for other maps of Kubernetes' own", async () => {
    const inside = (field: string, key: string) => ({
      "values.yaml": lines("strategy:", `  ${field}`, `  ${key}:`, "    - key: team"),
    });
    await check(inside("rollingUpdate: {maxSurge: 1}", "«tolerations»"), RULE);
    await check(inside("name: spread", "tolerations"));
  });

  test("and for annotations", () =>
    check(
      { "values.yaml": lines("annotations:", "  example.com/team: web", "  «tolerations»:", "    - key: team") },
      RULE,
    ));

  test("a label of that name is a label", () => check({ "pod.yaml": pod("nodeSelector:", "  tolerations: none") }));
});

describe("a list beside the values of an install", () => {
  const list = ["«tolerations»:", "  - key: team"];

  test("is found in a HelmRelease", () => {
    const head = ["apiVersion: helm.toolkit.fluxcd.io/v2", "kind: HelmRelease", "spec:", "  values: {size: 1}"];
    return check({ "app.yaml": lines(...head, ...indented(2, list)) }, RULE);
  });

  test("is found in an Application", () => {
    const head = ["apiVersion: argoproj.io/v1alpha1", "kind: Application", "spec:", "  source:", "    helm:"];
    return check({ "app.yaml": lines(...head, ...indented(6, list)) }, RULE);
  });

  test("is a list like any other in a kind of the same name", () =>
    check({
      "app.yaml": lines("apiVersion: example.com/v1", "kind: HelmRelease", "spec:", "  tolerations: [{key: a}]"),
    }));
});
