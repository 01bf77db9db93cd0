import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DIST, Folder } from "../support/folder";

test("a runtime with little stack refuses a long chain of references, and does not fail on it", () => {
  const chain = Array.from({ length: 1000 }, (_, index) => `  v${index + 1} = local.v${index}\n`).join("");
  const pod =
    'resource "kubernetes_pod_v1" "a" {\n  spec {\n    toleration {\n      key = local.v1000\n    }\n  }\n}\n';
  const { root } = new Folder({ "main.tf": `locals {\n  v0 = "a"\n${chain}}\n${pod}` });
  const args = ["--stack-size=300", join(DIST, "cli.js"), "check"];
  const { stdout, stderr } = spawnSync(process.execPath, args, { cwd: root, encoding: "utf8" });
  expect([stdout, stderr]).toEqual([expect.stringContaining("its references nest too deep"), ""]);
});
