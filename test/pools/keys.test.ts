// A taint's key can be set, whatever text it is a part of.
import { expect, test } from "vitest";
import { fileSource } from "../../server/src/base/source";
import { applyChanges } from "../../server/src/base/span";
import { write } from "../../server/src/base/value";
import { readDocument } from "../../server/src/lang/yaml/reader";
import { sitesOfObject } from "../../server/src/model/objects/lists";
import { isListSite } from "../../server/src/model/site";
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
  const sites = sitesOfObject(readDocument(fileSource("/pool.yaml", text)), {
    providerVersions: {},
    resources: [],
  }).filter(isListSite);
  const changes = sites
    .flatMap(({ entries }) => entries)
    .flatMap(({ key }) => write(key.field?.value, { op: "set", to: "example.com/owner" })?.changes ?? []);
  expect(applyChanges(text, changes)).toBe(text.replaceAll("team", "example.com/owner"));
});
