import { describe, expect, test } from "vitest";
import type { Finding } from "../../server/src/lint/finding";
import { CASES } from "../support/cases";
import { check, checkFix, verifyFixes } from "../support/check";
import { fixed, Project } from "../support/project";
import { asJson } from "./as-json";

const name = "main.tf.json";
const resource = (type: string, body: string): string => `"resource": {"${type}": {"web": {${body}}}}`;
const pod = (spec: string, rest = ""): string => resource("kubernetes_pod_v1", `"spec": {${spec}}${rest}`);
const file = (...members: string[]): string => `{\n  ${members.join(",\n  ")}\n}\n`;
const effect = (value: string): string => pod(`"toleration": {"key": "a", "effect": ${value}}`);
const loop = (type: string, collection: string): string =>
  `"dynamic": {"${type}": {"for_each": ${collection}, "content": {"key": "\${${type.replace(/[«»]/g, "")}.value.key}"}}}`;
const INVALID = "invalid-toleration";

/** JSON cannot tell these from what is right. */
const ONLY_IN_HCL = ["terraform/singular-attribute", "node-pools/gke-attribute-syntax-on-provider-7"];
/** These have a file that is no HCL, and so has no JSON. */
const UNREADABLE = ["harm/silent-terraform-locals-file", "harm/unrelated-encrypted-tfvars"];

describe("a case written as JSON gives the same rules and fixes", () => {
  const cases = CASES.filter(
    ({ name, files }) => "main.tf" in files && ![...ONLY_IN_HCL, ...UNREADABLE].includes(name),
  );
  test.each(cases)("$name", async ({ files, allowed }) => {
    const verdicts = async (some: typeof files) => (await Project.open(some)).findings();
    const outline = (all: Finding[], isLeftOut?: (title: string) => boolean) =>
      all
        .map(({ rule, fixes }) => [rule, ...fixes.map(({ title }) => title).filter((title) => !isLeftOut?.(title))])
        .sort();
    const needsHcl = (title: string) =>
      title.startsWith("Merge into one resource") ||
      (title.startsWith("Tolerate") && (files["main.tf"] ?? "").includes('dynamic "toleration"')) ||
      (title.startsWith("Declare") && /"kubernetes_pod/.test(files["main.tf"] ?? ""));
    const json = asJson(files);
    const findings = await verdicts(json);
    expect(outline(findings)).toEqual(outline(await verdicts(files), needsHcl));
    await verifyFixes(json, findings, allowed);
  });
});

describe("strings", () => {
  test("are templates, and a finding sits on its text behind any escapes", async () => {
    const written = (value: string): string =>
      file(effect(String.raw`"${"$"}{\"\u00e9\ud83d\ude00\/\" == \"\" ? null :\n ${value}}"`));
    await checkFix(written(String.raw`«\"noschedule\"»`), INVALID, written(String.raw`\"NoSchedule\"`), { name });
  });

  test("are plain in a default and in a variable file", async () => {
    const declared = (body: string): string => file(`"variable": {"x": {${body}}}`, effect('"${var.x}"'));
    await check({ [name]: declared('"description": "${", "default": «"${a}"»') }, INVALID);
    await check({ [name]: declared(""), "terraform.tfvars.json": file('"//": "x"', '"x": «"${a}"»') }, INVALID);
  });

  test("an escaped tag is text", async () => {
    const [finding] = await check({ [name]: file(effect('«"$${a}"»')) }, INVALID);
    expect(finding?.message).toContain('"${a}"');
  });

  test("a type is an expression", async () => {
    const type = String.raw`list(object({ key = optional(string, «\"a b\"») }))`;
    const variable = `"variable": {"x": {"type": "${type}", "default": [{}]}}`;
    await check({ [name]: file(variable, pod(loop("toleration", '"${var.x}"'))) }, INVALID);
  });

  test.each([
    ['"«map(string)»", "default": {}', '"list(object({ key = optional(string) }))", "default": []'],
    [
      String.raw`"«object({ key = optional(string, \"a\") })»", "default": {"key": "b"}`,
      String.raw`"list(object({ key = optional(string, \"a\") }))", "default": [{"key": "b"}]`,
    ],
  ])("the type %s is corrected inside its string", async (faulty, repaired) => {
    const declared = (type: string): string =>
      file(`"variable": {"x": {"type": ${type}}}`, pod(loop("toleration", '"${var.x}"')));
    await checkFix(declared(faulty), "toleration-type", declared(repaired), { name });
  });

  test("a fallback loses its JSON escapes on the way into an HCL type", async () => {
    const content = String.raw`{"key": "${"$"}{lookup(t.value, \"key\", \"a\")}"}`;
    const files = {
      [name]: file(pod(`"dynamic": {"toleration": {"for_each": "\${var.x}", "iterator": "t", "content": ${content}}}`)),
      "variables.tf": 'variable "x" {\n  type = «map(string)»\n}\n',
    };
    const [finding] = await check(files, "toleration-type");
    expect(fixed(files, finding)["variables.tf"]).toContain('key = optional(string, "a")');
  });
});

describe("a document in a string", () => {
  const body = (entry: string): string => {
    const yaml = `apiVersion: v1\nkind: Pod\nmetadata:\n  name: "é"\nspec:\n  tolerations:\n    - key: "a"\n      ${entry}\n`;
    return file('"locals": {"on": "true"}', resource("kubectl_manifest", `"yaml_body": ${JSON.stringify(yaml)}`));
  };

  test.each([
    ['"effect": «"noschedule"»', INVALID, '"effect": "NoSchedule"'],
    ["value: «true»", "toleration-type", 'value: "true"'],
    ["value: «${local.on}»", "toleration-type", 'value: "${local.on}"'],
    ["«key»: b", "duplicate-key", undefined],
  ])("%s", async (entry, rule, repaired) => {
    if (repaired) await checkFix(body(entry), rule, body(repaired), { name });
    else await check({ [name]: body(entry) }, rule);
  });
});

describe("blocks", () => {
  const bad = '{"key": "a", "effect": «"noschedule"»}';

  test.each([
    [
      "an array at every level",
      `[{"resource": [{"kubernetes_pod_v1": [{"web": [{"spec": [{"toleration": [${bad}]}]}]}]}]}]`,
    ],
    ["a key that repeats", file(pod(`"toleration": ${bad}, "toleration": {"key": "b"}`))],
    ["a body in parts", file(pod('"toleration": [[{"key": "a"}, {"effect": «"noschedule"»}]]'))],
    ["comments", file('"//": {"a": "${"}', pod(`"//": "taint", "toleration": {"//": "\${", ${bad.slice(1)}`))],
    ["tabs", `{\n\t${pod(`\n\t\t"toleration"\n\t\t:\t${bad}\n`)}\n}`],
  ])("%s", async (_, text) => void (await check({ [name]: text }, INVALID)));

  test.each([
    '"toleration": []',
    '"toleration": null',
    '"node_selector": {"taint": "a"}, "container": {"resources": {"limits": {"toleration": "1"}}}',
  ])("%s is sound", async (spec) => void (await check({ [name]: file(pod(spec)) })));

  test("an expression cannot stand for blocks", async () => {
    const [finding] = await check({ [name]: file(pod('"«toleration»": "${var.x}"')) }, "toleration-type");
    expect(finding?.fixes).toEqual([]);
  });

  test("override and .tofu files apply across the two syntaxes", async () => {
    const locals = (value: string): string => file(`"locals": {"x": ${value}}`);
    const main = { "main.tf": 'locals {\n  x = "bad"\n}\n', "pod.tf.json": file(effect('"${local.x}"')) };
    await check({ ...main, "override.tf.json": locals('"worse"'), "override.tofu.json": locals('«"worst"»') }, INVALID);
  });

  test("the layout that CDKTF writes", async () => {
    const spec = {
      container: [{ args: [], image: "${data.a.b.image}", name: "web" }],
      toleration: [{ effect: "NoSchedule", key: '«"a b"»' }],
    };
    const web = { "//": { metadata: { path: "stack/web", uniqueId: "web" } }, metadata: { name: "web" }, spec };
    const stack = {
      "//": { metadata: { backend: "local", stackName: "stack" }, outputs: {} },
      provider: { kubernetes: [{}, { alias: "other" }] },
      resource: { kubernetes_pod_v1: { web: { ...web, depends_on: ["data.a.b"], provider: "kubernetes.other" } } },
      terraform: { backend: { local: { path: "a" } }, required_providers: { kubernetes: { source: "kubernetes" } } },
    };
    const text = JSON.stringify(stack, undefined, 2).replace(/"«\\"(.*)\\"»"/, '«"$1"»');
    await check({ "cdk.tf.json": text }, INVALID);
  });
});

describe("fixes", () => {
  const DRIFT = '"toleration": {"key": «"node.kubernetes.io/not-ready"», "effect": "NoSchedule"}';
  const plain = DRIFT.replace(/[«»]/g, "");

  test.each([
    ["", ', "lifecycle": {"ignore_changes": ["spec[0].toleration"]}'],
    [', "lifecycle": [{}]', ', "lifecycle": [{"ignore_changes": ["spec[0].toleration"]}]'],
    [
      ', "lifecycle": {"ignore_changes": ["metadata"]}',
      ', "lifecycle": {"ignore_changes": ["metadata", "spec[0].toleration"]}',
    ],
  ])("ignore_changes beside %j", async (before, after) => {
    await checkFix(file(pod(DRIFT, before)), "toleration-drift", file(pod(plain, after)), { name });
  });

  test("the provider is raised", async () => {
    const job = (version: string, spec: string): string =>
      file(
        `"terraform": {"required_providers": {"kubernetes": {"version": "${version}"}}}`,
        resource("kubernetes_job_v1", `"spec": {"template": {"spec": {${spec}}}}`),
      );
    await checkFix(job("2.37.1", DRIFT), "toleration-drift", job("2.38.0", plain), { name });
  });

  test.each([
    ['"«tolerations»": [{"key": "a"}, {"key": "b"}]', "unknown-field", '"toleration": [{"key": "a"}, {"key": "b"}]'],
    [loop("«tolerations»", '[{"key": "a"}]'), "unknown-field", loop("toleration", '[{"key": "a"}]')],
    [
      '"container": {"name": "a", "«toleration»": {"key": "a"}}',
      "misplaced-field",
      '"container": {"name": "a"}, "toleration": {"key": "a"}',
    ],
    [
      `"container": {"name": "a", ${loop("«toleration»", '[{"key": "a"}]')}}`,
      "misplaced-field",
      `"container": {"name": "a"}, ${loop("toleration", '[{"key": "a"}]')}`,
    ],
    [
      '"«tolerations»": [{"key": "a"}], "toleration": [{"key": "b"}]',
      "unknown-field",
      '"toleration": [{"key": "b"}, {"key": "a"}]',
    ],
  ])("%s", (faulty, rule, repaired) => checkFix(file(pod(faulty)), rule, file(pod(repaired)), { name }));

  test("one block becomes an array when it gains a second", async () => {
    const entry = (role: string): string => `{"key": "node-role.kubernetes.io/${role}", "operator": "Exists"}`;
    const project = await Project.open({ [name]: file(pod(`"toleration": ${entry("master")}`)) });
    expect(project.settled("all")[name]).toBe(
      file(pod(`"toleration": [${entry("master")}, ${entry("control-plane")}]`)),
    );
  });
});

test.each([
  ["a trailing comma", pod('"toleration": {"key": "a b",}'), "}"],
  ["a comment", pod('"toleration": {"key": "a b"} # why\n'), "#"],
  ["a bare word", pod('"toleration": {"key": oops}'), "oops"],
  ["an argument given twice", pod('"toleration": {"key": "a b", "key": "c"}'), '"key": "c"'],
  ["an open interpolation", pod('"toleration": {"key": "a b", "value": "${var."}'), ""],
  ["a label that is no object", '"resource": {"kubernetes_node_taint": "a"}', '"a"'],
])("%s is not checked", async (_, member, place) => {
  const text = file(member);
  const [finding, ...others] = (await Project.open({ [name]: text })).findings();
  expect([finding?.rule, others]).toEqual(["not-checked", []]);
  expect(text.slice(finding?.at.start).slice(0, place.length)).toBe(place);
});

test("no slip of one character makes it fail, or gives a fix that breaks the JSON", async () => {
  const sample = CASES.find((each) => each.name === "terraform/dynamic-keys-built-by-template");
  const text = JSON.stringify(JSON.parse(asJson(sample?.files ?? {})[name] ?? ""));
  for (let at = 0; at < text.length; at++) {
    const files = { [name]: text.slice(0, at) + text.slice(at + 1) };
    for (const finding of (await Project.open(files)).findings()) {
      expect(finding.at.end).toBeLessThan(text.length);
      for (const { title } of finding.fixes)
        expect(() => JSON.parse(fixed(files, finding, title)[name] ?? "")).not.toThrow();
    }
  }
});
