import { describe, expect, test } from "vitest";
import { check } from "../support/check";
import { chart, checkEdit, heredoc, lines, release, remoteRelease } from "./documents";
import { block, dynamic, Project } from "./project";

const local = (...members: readonly string[]) => ({ ...chart(), "main.tf": release(...members) });
const remote = (...members: readonly string[]) => ({ "main.tf": remoteRelease(...members) });
const encoded = (...each: readonly string[]) =>
  `values = [${each.map((object) => `yamlencode(${object})`).join(", ")}]`;
const setList = (...entries: readonly string[]) => ["set = [", ...entries.map((each) => `  ${each},`), "]"].join("\n");
const KEY = '{ name = "tolerations[0].key", value = "a" }';

describe.each([
  ["a local chart", local],
  ["a remote chart", remote],
])("for %s", (_, files) => {
  test("a later string replaces the list, even a malformed one", async () => {
    await check(files(encoded('{ tolerations = { key = "a" } }', '{ tolerations = [{ key = "a" }] }')));
    await check(
      files(encoded('{ tolerations = [{ key = "a" }] }', '{ «tolerations» = { key = "a" } }')),
      "toleration-type",
    );
  });

  test("only the first document of a string counts", () =>
    check(files(`values = [${heredoc("a: b", "---", "tolerations: [{key: a, value: 1}]")}\n]`)));

  test("set is merged into the entry that values give", async () => {
    const given = encoded('{ tolerations = [{ operator = "Equal", value = "b" }] }');
    await check(files(given, setList(KEY)));
    await check(files("values = var.unknown", setList('{ name = "tolerations[1].value", value = "b" }')));
  });

  test("set turns a value into a boolean, in either syntax", async () => {
    const listed = files(setList(KEY, '{ name = "tolerations[0].value", value = «true» }'));
    await checkEdit(listed, "toleration-type", "main.tf", "value = true", 'value = true, type = "string"', true);
    const set = (name: string, value: string) =>
      block("set_sensitive", `name  = "tolerations[0].${name}"`, `value = ${value}`);
    const blocks = files(set("key", '"a"'), set("value", '«"2"»'));
    await checkEdit(blocks, "toleration-type", "main.tf", '"2"\n', '"2"\n    type  = "string"\n', true);
  });

  test.each(['"1.5"', '"007"', '"yes"', "null", "var.unknown"])("set leaves %s a string", (value) =>
    check(files(setList(KEY, `{ name = "tolerations[0].value", value = ${value} }`))),
  );

  test("the type is not changed for every setting of a loop", async () => {
    const settings = 'settings = { "tolerations[0].key" = "a", "tolerations[0].value" = «"true"», "enabled" = "true" }';
    for (const loop of [
      dynamic("set", "local.settings", "name  = set.key", "value = set.value"),
      "set = [for name, value in local.settings : { name = name, value = value }]",
    ]) {
      const given = files(loop);
      const [finding] = await check(
        { ...given, "main.tf": given["main.tf"] + block("locals", settings) },
        "toleration-type",
      );
      expect(finding?.fixes).toEqual([]);
    }
  });

  test("the type is changed for a loop that sets one field", () =>
    checkEdit(
      files(
        dynamic("set", '["a"]', 'name  = "tolerations[${set.key}].key"', "value = set.value"),
        dynamic("set", '[«"1"»]', 'name  = "tolerations[${set.key}].value"', "value = set.value"),
      ),
      "toleration-type",
      "main.tf",
      '.value"\n      value = set.value\n',
      '.value"\n      value = set.value\n      type  = "string"\n',
    ));

  test("set cannot parse a whole list, unless it is a literal", async () => {
    const list = (effect: string) => `value = jsonencode([{ key = "a", effect = ${effect} }])`;
    const [finding] = await check(
      files(setList(`{ name = «"tolerations"», ${list('"NoSchedule"')} }`)),
      "toleration-type",
    );
    expect(finding?.message).toContain("--set parser refuses");
    await check(files(setList(`{ name = "tolerations", type = "literal", ${list('"NoSchedule"')} }`)));
    await check(
      files(setList(`{ name = "tolerations", type = "literal", ${list('«"Never"»')} }`)),
      "invalid-toleration",
    );
  });

  test("set with no index makes a map", () =>
    checkEdit(
      files(setList('{ name = «"tolerations.key"», value = "a" }')),
      "toleration-type",
      "main.tf",
      "tolerations.key",
      "tolerations[0].key",
    ));

  test("an optional attribute in Terraform's spelling is a fault only once it is set", async () => {
    const type = "type    = list(object({ key = string, effect = string, toleration_seconds = optional(number) }))";
    const withDefault = (rest: string) => ({
      ...files(encoded("{ tolerations = var.t }")),
      "variables.tf": block('variable "t"', type, `default = [{ key = "a", effect = "NoExecute"${rest} }]`),
    });
    await check(withDefault(""));
    const [finding] = await check(withDefault(", «toleration_seconds» = 5"), "unknown-field");
    expect(finding?.message).toContain("Helm silently drops it");
  });

  test("an effect that a node group reads too is reported at its use, with no fix", async () => {
    const shared =
      block("locals", 'effect = "NO_SCHEDULE"') +
      block('resource "aws_eks_node_group" "a"', block("taint", 'key    = "a"', "effect = local.effect"));
    const given = files(encoded('{ tolerations = [{ key = "a", effect = «local.effect» }] }'));
    const [finding] = await check({ ...given, "nodes.tf": shared }, "invalid-toleration");
    expect(finding?.fixes).toEqual([]);
  });

  test("a release that is switched off is silent", () =>
    check(files("count  = 0", encoded('{ tolerations = { key = "a" } }'))));
});

describe("a local chart", () => {
  const TEXT = ["tolerations:", "  {{- .Values.tolerations | nindent 4 }}"];

  test("decides which form is right", async () => {
    const main = (value: string) => release(encoded(`{ ${value} }`));
    const files = { ...chart(...TEXT), "chart/values.yaml": lines('tolerations: ""') };
    await check({ ...files, "main.tf": main('tolerations = "- key: a"') });
    await check({ ...chart(), "main.tf": main('«tolerations» = "- key: a"') }, "toleration-type");
  });

  test("is found from the root, through a module", () =>
    check(
      {
        ...chart(),
        "live/main.tf": block(
          'module "web"',
          'source = "../modules/web"',
          'values = { a = { «tolerations» = [{ key = "a" }] } }',
        ),
        "modules/web/main.tf":
          block('variable "values"') +
          block('resource "helm_release" "web"', 'chart  = "${path.module}/../../chart"', encoded("var.values")),
      },
      "unused-value",
    ));

  test("is not the folder of that name when a repository is given", () =>
    check({
      ...chart(),
      "main.tf": block(
        'resource "helm_release" "web"',
        'chart      = "chart"',
        'repository = "https://charts.example"',
        encoded('{ a = { tolerations = [{ key = "a" }] } }'),
      ),
    }));

  test("need not read what other charts are given too, or what an alias stands for", async () => {
    const each = block(
      'resource "helm_release" "web"',
      'for_each = toset(["./chart", "other"])',
      "chart    = each.key",
      encoded('{ a = { tolerations = [{ key = "a" }] } }'),
    );
    await check({ ...chart(), "main.tf": each });
    const aliased = lines("x:", "  tolerations: &t [{key: a}]", "tolerations: *t");
    await check({ ...local("values = [local.v]"), "v.tf": block("locals", 'v = file("v.yaml")'), "v.yaml": aliased });
  });

  test("values that a release names are its own, however little of them it reads", () =>
    check(local(encoded('{ a = 1, b = 2, c = { «tolerations» = [{ key = "a" }] } }')), "unused-value"));

  test("gives its template the findings that only a release brings out", async () => {
    const project = await Project.open({
      ...chart("tolerations:", "  - key: a", "    value: {{ .Values.tolerationValue }}"),
      "main.tf": release(encoded('{ tolerationValue = "true" }')),
    });
    expect(project.summary("chart/templates/pod.yaml")).toEqual(["chart/templates/pod.yaml:8 toleration-type"]);
  });
});
