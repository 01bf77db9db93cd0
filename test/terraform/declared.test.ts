import { describe, expect, test } from "vitest";
import { check } from "../support/check";
import { chart, checkEdit, release, remoteRelease } from "./documents";
import { block } from "./project";

const variable = (type: string, value: string) => block('variable "v"', `type    = ${type}`, `default = ${value}`);

describe.each([
  ["a local chart", release, chart()],
  ["a remote chart", remoteRelease, {}],
])("on the way to %s", (_, resource, others) => {
  const files = (list: string, declaration = "") => ({
    ...others,
    "main.tf": resource(`values = [yamlencode({ tolerations = ${list} })]`),
    "variables.tf": declaration,
  });
  const timed = (seconds: string) => `[{ key = "a", effect = "NoExecute", tolerationSeconds = ${seconds} }]`;

  test("a wrong type is repaired where it is declared", async () => {
    const flag = files('[{ key = "a", value = var.v }]', variable("bool", "«true»"));
    await checkEdit(flag, "toleration-type", "variables.tf", "bool", "string", false);
    const seconds = files(timed("var.v.s"), variable("object({ s = string })", "{ s = «30» }"));
    await checkEdit(seconds, "toleration-type", "variables.tf", "string", "number", false);
  });

  test("no fix is offered that a conversion would undo", async () => {
    for (const given of [
      files("var.v", variable("list(map(string))", timed("«30»"))),
      files(`true ? ${timed("«30»").replace("]", ', { key = "b" }]')} : []`),
    ]) {
      const [finding] = await check(given, "toleration-type");
      expect(finding?.message).toContain("tonumber");
      expect(finding?.fixes).toEqual([]);
    }
  });

  test("a boolean beside strings becomes one", () =>
    check(files("[for k, v in var.v : { key = k, value = v }]", variable("map(any)", '{ a = true, b = "c" }'))));

  test("a field that a type declares is not renamed in the value alone", async () => {
    const type = "list(object({ key = string, effect = string, toleration_seconds = optional(number) }))";
    const given = (name: string) =>
      files("var.v", variable(type, `[{ key = "a", effect = "NoExecute", «${name}» = 5 }]`));
    expect((await check(given("toleration_seconds"), "unknown-field"))[0]?.fixes).toEqual([]);
    expect((await check(given("tolerationSeconds"), "unknown-field"))[0]?.message).toContain(
      "Terraform silently drops it",
    );
  });

  test("a misspelt field that a type discards is renamed, and one that it leaves out is no fault", async () => {
    const type = "list(object({ key = string, effect = optional(string) }))";
    const given = (field: string) => files("var.v", variable(type, `[{ key = "a", ${field} }]`));
    await checkEdit(given('«efect» = "NoExecute"'), "unknown-field", "variables.tf", "efect", "effect");
    await check(given('value = "b"'));
  });

  test("a key twice in one object starts another entry", () =>
    checkEdit(files('[{ key = "a", «key» = "b" }]'), "duplicate-key", "main.tf", '"a", key', '"a" }, { key'));
});

test("set gains no type that its variable would discard", async () => {
  const entries = variable(
    "list(object({ name = string, value = string }))",
    '[{ name = "tolerations[0].key", value = «"1"» }]',
  );
  const [finding] = await check(
    { "main.tf": remoteRelease("set = var.v"), "variables.tf": entries },
    "toleration-type",
  );
  expect(finding?.fixes).toEqual([]);
});
