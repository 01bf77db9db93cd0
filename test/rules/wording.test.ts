// What messages and fix titles say, where other words would be misread.
import { describe, expect, test } from "vitest";
import { allOf, anyWay, opening } from "../../server/src/rules/shared/wording";
import { lines, node, pod, tainted, tolerating } from "../support/manifests";
import { Project, type Files } from "../support/project";

/** The message of the only finding, and the titles of its fixes. */
async function said(files: Files) {
  const findings = (await Project.open(files)).findings();
  expect(findings).toHaveLength(1);
  return findings.flatMap(({ message, fixes }) => [message, ...fixes.map(({ title }) => title)]);
}

const POOL = lines(
  "apiVersion: v1",
  "kind: Node",
  "metadata: { name: a, labels: { pool: batch } }",
  "spec: { taints: [{ key: team, value: web, effect: NoSchedule }] }",
);

test.each([
  [
    "a missing effect does not read as a taint that does nothing",
    tainted("- key: team"),
    'The taint "team" is missing its effect, so the API server refuses it. Give it NoSchedule, PreferNoSchedule or NoExecute.',
    "Set the effect to NoSchedule",
  ],
  [
    "nor do seconds without one",
    tolerating("- { key: team, tolerationSeconds: 5 }"),
    "The API server refuses tolerationSeconds without an effect. Remove it, or set the effect to NoExecute.",
    "Set the effect to NoExecute",
  ],
  [
    "a forgotten dash",
    tolerating("key: team"),
    '"tolerations" is a map, which the API server refuses. It must be a list, even for one toleration.',
    "Turn the map into a list of one toleration",
  ],
  [
    "too many dashes",
    tainted("- key: team", "- effect: NoSchedule"),
    "This taint is incomplete, so the API server refuses it. One taint seems to be split over 2 entries here. Join them.",
    "Join the 2 entries into one taint",
  ],
  [
    "a boolean",
    tolerating("- { key: spot, value: yes }"),
    '"value" is the boolean yes, and the API server refuses anything but a string. Put it in quotes.',
    "Put yes in quotes",
  ],
  [
    "seconds in a string",
    tolerating("- { key: a, effect: NoExecute, tolerationSeconds: 5m }"),
    '"tolerationSeconds" is the string "5m", which the API server refuses. Write the number 300.',
    "Change tolerationSeconds to the number 300",
  ],
  [
    "a whole number that is too large",
    tolerating("- { key: a, effect: NoExecute, tolerationSeconds: 9223372036854775808 }"),
    '"tolerationSeconds" is the number 9223372036854775808, which the API server refuses. It must be a whole number of seconds that fits in 64 bits.',
    undefined,
  ],
  [
    "a misspelt operator",
    tolerating("- { key: a, operator: Equals }"),
    'The API server refuses the operator "Equals". Write Equal.',
    "Change the operator to Equal",
  ],
  [
    "a misspelt field",
    tolerating("- { key: a, efect: NoSchedule }"),
    'A toleration has no field "efect", so the API server refuses it. Write "effect".',
    'Rename "efect" to "effect"',
  ],
  [
    "a field that has left its entry",
    node("taints:", "- key: team", "effect: NoSchedule"),
    '"effect" is indented too little, so it is not part of the last taint. Line it up with that entry\'s other fields.',
    'Move "effect" into the last taint',
  ],
  [
    "a toleration with no value",
    `${POOL}---\n${pod("containers: [{ image: a }]", "nodeSelector: { pool: batch }", "tolerations: [{ key: team }]")}`,
    'This toleration does not match the taint "team=web:NoSchedule": it has neither a value nor the operator Exists. So the Pod is kept off the Node "a". Set the operator to Exists.',
    "Set the operator to Exists",
  ],
])("%s", async (_, text, message, title) => {
  const [written, first] = await said({ "app.yaml": text });
  expect([written, first]).toEqual([message, title]);
});

test("values for an unknown chart are not named as a workload", async () => {
  const values = lines("tolerations:", "  - { key: team, value: Web }");
  const [message] = await said({ "node.yaml": POOL, "values.yaml": values });
  expect(message).toContain('So a pod that gets it is kept off the Node "a".');
});

test("a tool's name keeps its spelling at the start of a message", async () => {
  const cluster = lines(
    "apiVersion: eksctl.io/v1alpha5",
    "kind: ClusterConfig",
    "managedNodeGroups: [{ name: a, taints: [{ key: a, effect: NO_SCHEDULE }] }]",
  );
  const [message] = await said({ "cluster.yaml": cluster });
  expect(message).toMatch(/^eksctl refuses the effect/);
  expect(["kOps", "the kubelet", "a node"].map(opening)).toEqual(["kOps", "The kubelet", "A node"]);
});

describe("several things in one sentence", () => {
  test.each([
    [["a"], "a", "A."],
    [["a", "b"], "a and b", "A, or b."],
    [["a", "b", "c"], "a, b and c", "A, b, or c."],
  ])("%j", (words, all, any) => {
    expect([allOf(words), anyWay(words)]).toEqual([all, any]);
  });
});
