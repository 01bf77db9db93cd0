import { describe, expect, test } from "vitest";
import { LIMITS } from "../../server/src/base/limits";
import { typeOfPlain } from "../../server/src/lang/yaml/scalars";
import { check } from "../support/check";
import { lines, pod, tolerating } from "../support/manifests";
import { Project } from "../support/project";

const FAULTY = tolerating("- {key: a, effect: «Never»}");

describe("unquoted scalars", () => {
  test.each([
    ["boolean", "true TRUE yes Yes no on Off y N"],
    ["number", "1 1.10 .5 1. 010 08 0o17 0x1F 0X1F 0b11 1_000 1_ 1e3 1E3 12345678901234567890 -1 +5"],
    ["string", "2024-01-15 tRue nULL 1.2.3 5d 1e 0x 123e4567 12:30 e5 . _1"],
    ["null", "~ null Null NULL"],
  ])("kubectl reads these as a %s: %s", (type, texts) => {
    for (const text of texts.split(" ")) expect([text, typeOfPlain(text, () => "kubectl").type]).toEqual([text, type]);
  });

  test("kustomize differs on old booleans and dates", () => {
    const types = ["true", "yes", "y", "010", "2024-01-15"].map((text) => typeOfPlain(text, () => "kustomize").type);
    expect(types).toEqual(["boolean", "string", "string", "number", "timestamp"]);
  });

  test("a leading zero is octal where it can be", () => {
    expect(["010", "09", "0x1F", "3e2"].map((text) => typeOfPlain(text, () => "kubectl").number)).toEqual([
      8, 9, 31, 300,
    ]);
  });
});

describe("files as people write them", () => {
  test.each([
    ["a directive", `%YAML 1.1\n---\n${FAULTY}`],
    ["end markers and empty documents", `---\n...\n--- # two\n\n---\n${FAULTY}...\n`],
    ["emoji and accents above", `# é 😀\n${FAULTY}`],
    ["tabs after colons", FAULTY.replace("kind: ", "kind:\t")],
    ["brackets that go on at the margin", `${FAULTY}  args: [\n"a", # first\n"b"\n]\n`],
    ["a quote that goes on at the margin", `${FAULTY}  note: "one\ntwo"\n`],
    ["a comment that touches a quote", `${FAULTY}  note: "a"# b\n`],
    ["placeholders that are not YAML", `${FAULTY}  image: {{ registry }}/app:{{ tag }}\n  args: [\${A}, b]\n`],
    ["a broken document with no list beside it", `a: [\n---\n${FAULTY}`],
  ])("%s", (_, text) => check({ "a.yml": text }, "invalid-toleration"));

  test("a list inside outdented brackets is still judged", () =>
    check({ "a.yaml": pod("tolerations: [").concat("{key: a, effect: «Never»}\n]\n") }, "invalid-toleration"));

  test("lines that end in CR alone are named as the cause", async () => {
    const project = await Project.open({ "a.yaml": `# pod\n${FAULTY}`.replaceAll("\n", "\r") });
    expect(project.findings()).toMatchObject([{ rule: "not-checked", message: expect.stringContaining("CR alone") }]);
  });

  test("a syntax error costs only its document", async () => {
    const project = await Project.open({ "a.yaml": `${tolerating("- key: a", " effect: b")}---\n${FAULTY}` });
    expect(project.summary()).toEqual(["a.yaml:6 not-checked", "a.yaml:12 invalid-toleration"]);
  });
});

describe("limits", () => {
  const reasonFor = async (text: string) =>
    (await Project.open({ "a.yaml": `tolerations: []\n${text}` })).findings().map(({ message }) => message);

  test("aliases that multiply", async () => {
    const levels = Array.from(
      { length: 12 },
      (_, level) => `l${level + 1}: &l${level + 1} [${`*l${level}, `.repeat(9)}]`,
    );
    expect(await reasonFor(lines("l0: &l0 x", ...levels))).toEqual([expect.stringContaining("1 million nodes")]);
  });

  test.each([LIMITS.nesting + 1, 20_000])("nesting %d deep", async (depth) => {
    expect(await reasonFor(`a: ${"[".repeat(depth)}${"]".repeat(depth)}`)).toEqual([
      expect.stringContaining("nested more than 200"),
    ]);
  });

  test("an alias inside its own anchor", async () => {
    expect(await reasonFor("a: &a [*a]")).toEqual([expect.stringContaining("this alias has no anchor")]);
  });

  test("many honest uses of one anchor are fine", async () => {
    expect(await reasonFor(`a: &a {b: c}\nd: [${"*a, ".repeat(5000)}]`)).toEqual([]);
  });
});
