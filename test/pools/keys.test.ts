// A taint's key can be set, whatever text it is a part of.
import { expect, test } from "vitest";
import { sitesOfObject } from "../../server/src/routes/kubernetes/objects";
import { isListSite } from "../../server/src/scheduling/site";
import { fileSource } from "../../server/src/values/source";
import { applyChanges } from "../../server/src/values/span";
import { write } from "../../server/src/values/value";
import { DEFAULT_CONFIG } from "../../server/src/workspace/config";
import { readDocument } from "../../server/src/yaml/reader";
import { kops, talos, userData } from "./documents";

const TAG = "k8s.io/cluster-autoscaler/node-template/taint/";

test.each([
  kops("[team=web:NoSchedule, 'team:NoExecute']"),
  kops('["team=${VALUE}:NoSchedule"]'),
  talos('{team: "web:NoSchedule"}'),
  userData("kubelet --register-with-taints=team:NoSchedule,team=$VALUE:NoExecute"),
  "node-taint: team:NoSchedule,team:NoExecute",
  `tags: {${TAG}team: ":NoSchedule"}`,
  `tags: [{key: ${TAG}team, value: ":NoSchedule"}]`,
])("in %j", (text) => {
  const sites = sitesOfObject(readDocument(fileSource("/pool.yaml", text)), DEFAULT_CONFIG).filter(isListSite);
  const changes = sites
    .flatMap(({ entries }) => entries)
    .flatMap(({ key }) => write(key.field?.value, { op: "set", to: "example.com/owner" })?.changes ?? []);
  expect(applyChanges(text, changes)).toBe(text.replaceAll("team", "example.com/owner"));
});
