import { test } from "vitest";
import { check, checkFix } from "../support/check";
import { deployment, indented, lines } from "../support/manifests";

const NAME = { name: "kustomization.yaml" };
const inline = (kind: string, ...patch: string[]) =>
  lines("patches:", `  - target: {kind: ${kind}}`, "    patch: |-", ...indented(6, patch));
const add = (path: string, ...value: string[]) => ["- op: add", `  path: ${path}`, ...indented(2, value)];

test("a wrong path is rewritten for the target's kind", () =>
  checkFix(
    inline("CronJob", ...add("«/spec/template/spec/tolerations/-»", "value: {key: a}")),
    "misplaced-field",
    inline("CronJob", ...add("/spec/jobTemplate/spec/template/spec/tolerations/-", "value: {key: a}")),
    NAME,
  ));

test("a misspelt field in a path is renamed there", () =>
  checkFix(
    inline("Pod", ...add("«/spec/tolerations/0/efect»", "value: NoSchedule")),
    "unknown-field",
    inline("Pod", ...add("/spec/tolerations/0/effect", "value: NoSchedule")),
    NAME,
  ));

test("new lines inside an inline patch are indented with it", () =>
  checkFix(
    inline("Node", ...add("/spec/taints/-", "value: «a=b:NoSchedule»")),
    "taint-type",
    inline("Node", ...add("/spec/taints/-", "value:", "  key: a", "  value: b", "  effect: NoSchedule")),
    NAME,
  ));

test("a patch in quotes is edited in their escaping", () => {
  const quoted = (value: string) =>
    `patches: [{patch: '[{op: add, path: /spec/tolerations/0/value, value: ${value}}]'}]\n`;
  return checkFix(quoted("«1»"), "toleration-type", quoted('"1"'), NAME);
});

test("one field says nothing of the others", () =>
  check({ "kustomization.yaml": inline("Pod", ...add("/spec/tolerations/0/tolerationSeconds", "value: 5")) }));

test("a target that is a pattern may be any kind", () =>
  check({ "kustomization.yaml": inline("Pod|Job", ...add("/spec/tolerations", "value: []")) }));

test("a merge patch is of its target's kind, whatever it calls itself", () =>
  check({
    "kustomization.yaml": "patches: [{path: patch.yaml, target: {kind: Deployment}}]\n",
    "patch.yaml": deployment("tolerations: [{key: a}]").replace("apps/v1", "v1").replace("Deployment", "Pod"),
  }));

test("Flux hands its patches to kustomize", () =>
  check(
    {
      "sync.yaml": lines(
        "apiVersion: kustomize.toolkit.fluxcd.io/v1",
        "kind: Kustomization",
        "spec:",
        ...indented(2, [inline("Pod", ...add("/spec/tolerations/-", "value: {key: ${KEY}, effect: «Never»}"))]),
      ),
    },
    "invalid-toleration",
  ));

test("a kustomization in another folder decides how a resource is read", async () => {
  const resource = (value: string) => ({ "base/app.yaml": deployment(`tolerations: [{key: a, value: ${value}}]`) });
  await check(resource("«yes»"), "toleration-type");
  await check({ ...resource("yes"), "prod/kustomization.yml": "resources: [../base/app.yaml]\n" });
});

test.each(["{name: web}", "{labelSelector: a=b}", "{kind: Deployment|Job}"])(
  "a merge patch for %s may be for any kind",
  (target) =>
    check({
      "kustomization.yaml": `patches: [{path: patch.yaml, target: ${target}}]\n`,
      "patch.yaml": deployment("tolerations: [{key: a}]")
        .replace("apps/v1", "batch/v1")
        .replace("Deployment", "CronJob"),
    }),
);

test("a merge patch of a made-up kind is judged as its target", () =>
  check({ "kustomization.yaml": inline("Pod", "kind: any", "spec:", "  «tolerations»: {}") }, "toleration-type"));

test("a later operation may complete an entry", () =>
  check({
    "kustomization.yaml": inline(
      "Pod",
      ...add("/spec/tolerations/-", "value: {}"),
      ...add("/spec/tolerations/0/operator", "value: Exists"),
    ),
  }));

test("$patch in an entry is passed on, and refused", () =>
  check(
    { "kustomization.yaml": inline("Pod", "kind: Pod", "spec:", "  tolerations: [{key: a, «$patch»: delete}]") },
    "unknown-field",
  ));
