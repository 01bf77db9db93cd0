// The formats for GitHub and GitLab.
import { describe, expect, test } from "vitest";
import { FORMATS } from "../../server/src/cli/formats";
import { lines, tainted, tolerating } from "../support/manifests";
import { checkedOutcome } from "../support/outputs";
import { Project, type Files } from "../support/project";

const TAINT = "- {key: a, effect: NoSchedule}";
const DUPLICATE = tainted(TAINT, TAINT);

const print = async (format: keyof typeof FORMATS, files: Files) =>
  FORMATS[format](await checkedOutcome(await Project.open(files)));
const sarif = async (files: Files) => JSON.parse(await print("sarif", files));
const gitlab = async (files: Files) => JSON.parse(await print("gitlab", files));
const lineHash = async (text: string) =>
  (await sarif({ "a.yaml": text })).runs[0].results[0].partialFingerprints.primaryLocationLineHash;

describe("SARIF", () => {
  test("has its schema, and for each rule a description that GitHub takes whole", async () => {
    const { $schema, runs } = await sarif({});
    expect($schema).toMatch(/sarif-2\.1\.0\.json$/);
    for (const { shortDescription, fullDescription } of runs[0].tool.driver.rules) {
      expect(fullDescription.text).toContain(shortDescription.text);
      expect(fullDescription.text.length).toBeLessThanOrEqual(1024);
    }
  });

  // The hashes are those that github/codeql-action gave for these texts.
  test.each([
    [DUPLICATE, "272dc4ae1f46d23:1"],
    [`# More.\n${DUPLICATE}`, "272dc4ae1f46d23:1"],
    [`\uFEFF${DUPLICATE.replaceAll("\n", "\r\n").trimEnd()}`, "7b91c0711632a24d:1"],
  ])("has GitHub's own line hash %#", async (text, hash) => expect(await lineHash(text)).toBe(hash));

  test("hashes no secret that follows the line", async () => {
    expect(await lineHash(DUPLICATE + lines("---", "password: hunter2"))).toBeUndefined();
    expect(await lineHash(DUPLICATE + lines("---", "colour: blue"))).toMatch(/^[\da-f]+:1$/);
  });
});

describe("GitLab's report", () => {
  test("has the fields that GitLab needs, and is an empty list with no findings", async () => {
    expect(await gitlab({ "nodes/a.yaml": DUPLICATE })).toEqual([
      {
        description: expect.stringContaining('"a:NoSchedule"'),
        check_name: "duplicate-taint",
        fingerprint: expect.stringMatching(/^[\da-f]{32}$/),
        severity: "critical",
        location: { path: "nodes/a.yaml", lines: { begin: 6, end: 6 } },
      },
    ]);
    expect(await gitlab({})).toEqual([]);
  });

  test("tells like findings apart, and knows each again after lines have moved", async () => {
    const twice = `${DUPLICATE}---\n${DUPLICATE}`;
    const prints = async (text: string) =>
      (await gitlab({ "a.yaml": text, "b.yaml": text })).map(({ fingerprint }) => fingerprint);
    const before = await prints(twice);
    expect(new Set(before).size).toBe(4);
    const after = await prints(`${tolerating("- {key: b, effect: Never}")}---\n${twice}`);
    expect([after.length, after.filter((each) => before.includes(each))]).toEqual([6, before]);
  });
});

describe("GitHub's annotations", () => {
  const repeated = (count: number) => ({ "a.yaml": Array(count).fill(DUPLICATE).join("---\n") });

  test("are all that is printed while they fit", async () => {
    expect(await print("github", repeated(10))).toMatch(/^(::error file=.*\n){10}$/);
  });

  test("begin with a count of those that get no room, which the log lists with their places", async () => {
    const [count, ...rest] = (await print("github", repeated(11))).trimEnd().split("\n");
    expect(count).toMatch(/^::error title=taintlint::.* 2 more errors\./);
    expect(rest.slice(0, 2).map((line) => line.split(" ", 2).join(" "))).toEqual([
      "a.yaml:69:7: error:",
      "a.yaml:76:7: error:",
    ]);
    expect(rest.slice(2).join("\n")).toMatch(/^(::error file=.*\n?){11}$/);
  });
});
