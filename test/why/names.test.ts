import { expect, test } from "vitest";
import { documents, nodePool, workload } from "../support/grid-fixtures";
import { lines } from "../support/manifests";
import { asked, dump, node, pod } from "./fixtures";

const LONG = "a-name-that-is-so-long-that-a-part-of-the-hash-is-cut";
const ofKind = (kind: string, name: string, namespace?: string) =>
  workload(name)
    .replace("Deployment", kind)
    .replace("{name", namespace ? `{namespace: ${namespace}, name` : "{name");

const FILES = {
  "pool.yaml": nodePool("general"),
  "apps.yaml": documents([
    ofKind("Deployment", "web", "shop"),
    ofKind("Deployment", "web", "blog"),
    ofKind("Deployment", "web-admin"),
    ofKind("Deployment", LONG),
    ofKind("StatefulSet", "db"),
    ofKind("DaemonSet", "db"),
    ofKind("Job", "migrate").replace("apps/v1", "batch/v1"),
    lines(
      "apiVersion: batch/v1",
      "kind: CronJob",
      "metadata: {name: report}",
      "spec: {jobTemplate: {spec: {template: {spec: {containers: [{name: app}]}}}}}",
    ),
  ]),
  "release.yaml": lines(
    "apiVersion: helm.toolkit.fluxcd.io/v2",
    "kind: HelmRelease",
    "metadata: {name: certs}",
    "spec:",
    "  chart: {spec: {chart: certs, sourceRef: {kind: HelmRepository, name: public}}}",
    "  values:",
    "    webhook: {tolerations: [{key: a, operator: Exists}]}",
    "    controller: {tolerations: [{key: b, operator: Exists}]}",
  ),
};

test.each([
  ["web", ["Deployment shop/web", "Deployment blog/web"]],
  ["shop/web", ["Deployment shop/web"]],
  ["blog/deploy/web", ["Deployment blog/web"]],
  ["other/web-admin", ["Deployment web-admin"]],
  ["db", ["StatefulSet db", "DaemonSet db"]],
  ["sts/db", ["StatefulSet db"]],
  ["daemonsets.apps/db", ["DaemonSet db"]],
  ["CronJob/report", ["CronJob report"]],
  ["shop/web-6d4cf56db6-x7k2p", ["Deployment shop/web"]],
  ["pod/web-admin-6d4cf56db6-x7k2p", ["Deployment web-admin"]],
  ["shop/rs/web-6d4cf56db6", ["Deployment shop/web"]],
  [`${LONG}-6d4cx7k2p`, [`Deployment ${LONG}`]],
  ["db-0", ["StatefulSet db"]],
  ["db-x7k2p", ["DaemonSet db"]],
  ["migrate-3-x7k2p", ["Job migrate"]],
  ["report-29012345-x7k2p", ["CronJob report"]],
  ["job/report-29012345", ["CronJob report"]],
  ["certs-webhook-6d4cf56db6-x7k2p", [expect.stringMatching(/ certs \(webhook\)$/)]],
  ["daemonset/web-admin", []],
  ["deploy/db-0", []],
  ["other/web", []],
  ["db-proxy", []],
  ["report-0", []],
])("%s stands for %j", async (name, expected) => {
  const { who } = await asked(FILES, name);
  expect(who.map((line) => line.replace(/: [\w-]+$/, ""))).toEqual(expected);
});

test("a name that stands for nothing gets the nearest, each of which can be asked", async () => {
  expect((await asked(FILES, "reprot-29012345-x7k2p")).nearest[0]).toBe("cronjob/report");
  const { nearest } = await asked(FILES, "wbe");
  expect(nearest.slice(0, 2)).toEqual(["shop/deployment/web", "blog/deployment/web"]);
  for (const name of nearest) expect((await asked(FILES, name)).answers).toHaveLength(1);
});

const LIVE = dump(
  node("one", {}),
  pod("web-6d4cf56db6-x7k2p", "ReplicaSet/web-6d4cf56db6"),
  pod("web-6d4cf56db6-b9zzq", "ReplicaSet/web-6d4cf56db6"),
  pod("web-6d4cf56db6-mm4tt", "ReplicaSet/web-6d4cf56db6", { nodeName: "one" }),
  pod("web-admin-5f55dc8c9-x7k2p", "ReplicaSet/web-admin-5f55dc8c9"),
  pod("report-29012345-x7k2p", "Job/report-29012345"),
  pod("db-0", "Cluster/db"),
);

test.each([
  ["web", ["web-6d4cf56db6-x7k2p, web-6d4cf56db6-b9zzq: fits", "web-6d4cf56db6-mm4tt: bound"]],
  ["cj/report", ["report-29012345-x7k2p: fits"]],
  ["shop/web-6d4cf56db6-mm4tt", ["web-6d4cf56db6-mm4tt: bound"]],
  ["blog/web", []],
])("among live pods, %s stands for %j", async (name, expected) => {
  expect((await asked({ "live.yaml": LIVE }, name)).who).toEqual(expected);
});

test.each([
  ["web-6d4cf56db6-x7k2p", "web-6d4cf56db6-x7k2p < Deployment shop/web: fits"],
  ["report", "report-29012345-x7k2p < CronJob report: fits"],
  // Its owner is no StatefulSet.
  ["db-0", "db-0: fits"],
])("the live pod of %s is led to its workload by its owner", async (name, expected) => {
  expect((await asked({ ...FILES, "live.yaml": LIVE }, name)).who).toEqual([expected]);
});

test("a release is searched if its own name, its values or its chart has the first word of the name", async () => {
  const application = (name: string, values = "{}") =>
    lines(
      "apiVersion: argoproj.io/v1alpha1",
      "kind: Application",
      `metadata: {name: ${name}}`,
      "spec:",
      `  destination: {server: https://kubernetes.default.svc, namespace: ns${name.length}}`,
      `  source: {repoURL: https://example.com/repo.git, path: chart, helm: {valuesObject: ${values}}}`,
    );
  const files = {
    "chart/Chart.yaml": "apiVersion: v2\nname: generic\nversion: 0.1.0\n",
    "chart/templates/app.yaml": workload("{{ .Values.prefix | default .Release.Name }}-worker"),
    "apps.yaml": documents([application("shop"), application("other", "{prefix: shop}"), application("forums")]),
    // With a match here, nothing is searched a second time.
    "plain.yaml": ofKind("Deployment", "shop-worker", "plain"),
  };
  const { answers } = await asked(files, "shop-worker-6d4cf56db6-x7k2p");
  expect(answers.map(({ workload }) => workload?.namespace).sort()).toEqual(["ns4", "ns5", "plain"]);
});

test.each([
  [
    "HelmRelease",
    "cache.yaml",
    lines(
      "apiVersion: helm.toolkit.fluxcd.io/v2",
      "kind: HelmRelease",
      "metadata: {name: cache}",
      "spec: {chart: {spec: {chart: store, sourceRef: {kind: HelmRepository, name: public}}}}",
    ),
  ],
  [
    "Application",
    "cache.yaml",
    lines(
      "apiVersion: argoproj.io/v1alpha1",
      "kind: Application",
      "metadata: {name: cache}",
      "spec: {source: {repoURL: 'https://charts.example.com', chart: store}}",
    ),
  ],
  [
    "helm_release",
    "main.tf",
    lines('resource "helm_release" "x" {', '  name = "cache"', '  chart = "oci://example.com/store"', "}"),
  ],
])("a pod of a %s with no values is unknown, as its chart is not on disk", async (kind, file, text) => {
  const files = { "pool.yaml": nodePool("general"), [file]: text };
  const { who, answers } = await asked(files, "cache-master-0");
  expect(who).toEqual([`${kind} cache: unknown`]);
  expect(answers[0]?.pools[0]?.gaps).toMatchObject([{ reason: "The chart is not on disk." }]);
  expect((await asked(files, "cached-0")).who).toEqual([]);
});
