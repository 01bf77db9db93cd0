import { expect, test } from "vitest";
import { checkMarks } from "../support/check";
import { chart, lines, release as localRelease, remoteRelease } from "./documents";
import { block, dynamic } from "./project";

const ENTRY = '{ key = "a", operator = "Exists" }';
const INPUTS =
  block('variable "on"', "default = true") +
  block('variable "key"', 'default = "a"') +
  block('variable "more"', `default = [${ENTRY}]`);

async function isSafe(main: string, rule: string, others = {}) {
  const [finding] = await checkMarks({ "main.tf": main, "variables.tf": INPUTS, ...others }, rule);
  return finding?.fixes[0]?.safe;
}

const local = (list: string) => localRelease(`values = [yamlencode({ tolerations = ${list} })]`);
const release = (list: string) => remoteRelease(`values = [yamlencode({ tolerations = ${list} })]`);

test.each([
  [`[${ENTRY}, «${ENTRY}»]`, true],
  ["[{ key = var.key }, «{ key = var.key }»]", true],
  [`concat(var.more, [«${ENTRY}»])`, false],
  [`concat(var.on ? [${ENTRY}] : [], [«${ENTRY}»])`, false],
  [`[{ key = var.key, operator = "Exists" }, «${ENTRY}»]`, false],
  [`[${ENTRY}, «{ key = var.key, operator = "Exists" }»]`, false],
])("a repeat in %s goes safely only if it is one under any inputs", async (list, safe) => {
  expect(await isSafe(release(list), "redundant-toleration")).toBe(safe);
});

test("so it is with an entry of a file, and with a taint block", async () => {
  const file = { "more.yaml": lines(`- «{key: a, operator: Exists}»`, "- key: b") };
  expect(await isSafe(release('concat(var.more, yamldecode(file("more.yaml")))'), "redundant-toleration", file)).toBe(
    false,
  );

  const fields = ['key    = "a"', 'value  = ""', 'effect = "NoSchedule"'];
  const repeat = block("«taint", ...fields).replace(/\n$/, "»\n");
  const node = (first: string) => block('resource "kubernetes_node_taint" "a"', first, repeat);
  expect(await isSafe(node(block("taint", ...fields)), "duplicate-taint")).toBe(true);
  expect(await isSafe(node(dynamic("taint", "var.on ? [1] : []", ...fields)), "duplicate-taint")).toBe(false);
});

test.each([
  [`[{ key = "b" }, var.on ? «null» : ${ENTRY}]`, "invalid-toleration"],
  ['[{ key = "a", effect = "NoExecute", tolerationSeconds = var.on ? «""» : 30 }]', "toleration-type"],
])("a condition in %s is not deleted for the branch of today", async (list, rule) => {
  expect(await isSafe(local(list), rule, chart())).toBe(false);
});
