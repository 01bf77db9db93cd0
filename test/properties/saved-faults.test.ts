// The smallest input for each fault that saved.test.ts has found.
import { expect, test } from "vitest";
import { check } from "../support/check";
import { fixed } from "../support/project";

test("a fix indents with tabs in HCL that is indented so", async () => {
  const pod = (member: string) => `resource "kubernetes_pod_v1" "a" {\n\tspec {\n\t\t${member}\n\t}\n}\n`;
  const files = { "main.tf": pod('«tolerations» = [{ key = "a" }]') };
  const [finding] = await check(files, "unknown-field");
  expect(fixed(files, finding)["main.tf"]).toBe(pod('toleration {\n\t\t\tkey = "a"\n\t\t}'));
});
