import { spawnSync } from "node:child_process";
import { closeSync, ftruncateSync, openSync, writeSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { LIMITS } from "../../server/src/base/limits";
import { Spool } from "../../server/src/host/long-text";
import { checkInSlices } from "../../server/src/lint/check";
import { Cluster } from "../../server/src/placement/cluster";
import { Cache } from "../../server/src/project/cache";
import { Retention } from "../../server/src/project/retention";
import { aliases } from "../guards/oversized";
import { DIST, Folder, posixTest } from "../support/folder";
import { kubectlList, type Format } from "../support/kubectl-lists";
import { Project } from "../support/project";

const listOf = (nodes: number, pods: number, format: Format) => [...kubectlList(nodes, pods, format)].join("");
const WAY_OUT = 'Take one namespace at a time, with "kubectl get nodes,pods -n NAME -o yaml"';

describe.each(["yaml", "json"] as const)("a List as %s", (format) => {
  const name = `pods.${format}`;

  test.each([
    ["LF", "\n"],
    ["CRLF", "\r\n"],
  ])("gives the same findings and fixes in parts as whole, with %s", async (_, newline) => {
    const text = listOf(30, 250, format)
      .replace(/(app-(?:0|77|249)\b[^]*?)NoExecute/g, "$1noexecute")
      .replaceAll("\n", newline);
    // With a space before the colon, this is no layout of kubectl's. The offsets stay.
    const unsplit =
      format === "yaml"
        ? text.replace("items:", "items :").replace("apiVersion: v1", "apiVersion: v")
        : text.replace('"items": [', '"items" :[');
    const [inParts, whole] = [await Project.open({ [name]: text }), await Project.open({ [name]: unsplit })];
    const partsOf = ({ workspace, paths: [file = ""] }: Project) => workspace.scopes.of(file).partsOf(file)?.count;
    expect(partsOf(inParts)).toBeGreaterThan(10);
    expect(partsOf(whole)).toBeUndefined();
    expect(inParts.findings()).toEqual(whole.findings());
    expect(inParts.verifiedFindings().filter(({ fixes }) => fixes[0]?.safe)).toHaveLength(3);
  });
});

test.each([
  ["yaml", "-", "<stdin>"],
  ["json", "pods.json", "pods.json"],
] as const)(
  "a List as %s is read from %s past the limit on files, in a heap too small for its tree",
  (format, path, shown) => {
    const text = listOf(40, 4001, format);
    expect(text.length).toBeGreaterThan(LIMITS.fileBytes);
    const [files, input] = path === "-" ? [{}, text] : [{ [path]: text }, ""];
    const lines = text
      .split("\n")
      .flatMap((line, index) => (line.includes("Pool-") ? `:${index + 1}:${line.search(/"?Pool-/) + 1}:` : []));
    const command = ["--max-old-space-size=150", join(DIST, "cli.js"), "check", path];
    const { status, stdout } = spawnSync(process.execPath, command, {
      cwd: new Folder(files).root,
      input,
      encoding: "utf8",
    });
    expect(stdout.match(/^\S+(?= warning: .*\[near-miss-toleration\])/gm)).toEqual(lines.map((place) => shown + place));
    expect(stdout).toMatch(/\d \| +"?value"?: "?Pool-0[^]*Checked 1 file: 5 warnings\.\n$/);
    expect(status).toBe(1);
  },
);

test("four times the pods and nodes take no more trees at a time, and four times the comparisons", async () => {
  const fit = vi.spyOn(Cluster.prototype, "fit");
  onTestFinished(() => fit.mockRestore());
  const cost = async (scale: number) => {
    // Each running pod then has a toleration that nearly matches, and so is compared with its node.
    const text = listOf(20 * scale, 250 * scale, "yaml").replace(
      /(key: dedicated\n +value: )pool(-\d+\n +- effect: NoExecute)/g,
      "$1Pool$2",
    );
    const project = new Project(
      { "pods.yaml": text },
      {},
      new Retention(true, { firstTexts: 0, latestTexts: 1e8, parsedTexts: 0 }),
    );
    const cache = Reflect.get(project.workspace, "cache") as Cache;
    let parts = 0;
    vi.spyOn(project.workspace, "nextStep").mockImplementation(({ id }) => {
      parts = Math.max(
        parts,
        cache.cells().filter(({ key, hasValue }) => hasValue && key.startsWith("list-part:")).length,
      );
      cache.nextStep(id);
    });
    fit.mockClear();
    const report = await checkInSlices(project.workspace, project.paths, new Set(), false, () => undefined);
    expect([...report.files.values()].flatMap(({ findings }) => findings)).not.toHaveLength(0);
    return { parts, fits: fit.mock.calls.length };
  };
  const [few, more] = [await cost(1), await cost(4)];
  expect([few.parts, more.parts]).toEqual([1, 1]);
  expect(more.fits).toBeLessThanOrEqual(4.1 * few.fits);
});

test("a document before a long List is read once", async () => {
  const node =
    "apiVersion: v1\nkind: Node\nmetadata: {name: first}\nspec: {taints: [{key: a, effect: NoSchedule}]}\n---\n";
  const project = await Project.open({ "pods.yaml": node + listOf(1, 250, "yaml") });
  const { pools } = await project.workspace.placements.clusterAround(project.paths[0]!);
  expect(pools.filter(({ name }) => name === "first")).toHaveLength(1);
});

test("a part with a syntax error is not checked, and the others are", async () => {
  const text = listOf(20, 250, "yaml").replace("name: app-200\n", "name: a: b\n");
  const rules = (await Project.open({ "pods.yaml": text })).findings().map(({ rule }) => rule);
  expect(rules).toEqual(["near-miss-toleration", "not-checked"]);
});

test("an alias bomb in a long List is refused, whatever its size", () => {
  const bomb = `- kind: Pod\n${aliases(9, "{tolerations: []}").replace(/^(?=.)/gm, "  ")}kind: List\n`;
  const withBomb = (pods: number) => listOf(1, pods, "yaml").replace("kind: List\n", bomb);
  const { stdout } = new Folder({ "a.yaml": withBomb(250), "b.yaml": withBomb(3500) }).run(["check"]);
  expect(stdout).toMatch(/^a\.yaml.*more than 1 million nodes[^]*^b\.yaml.*more than 1 million nodes/m);
});

posixTest("a List past its limit is refused with the way out", () => {
  const folder = new Folder();
  const [head = "", item = "", tail = ""] = kubectlList(1, 0, "yaml");
  // The hole between takes no room on the disk.
  const descriptor = openSync(folder.path("pods.yaml"), "w");
  writeSync(descriptor, head + item);
  ftruncateSync(descriptor, LIMITS.listBytes);
  writeSync(descriptor, `\n${tail}`, LIMITS.listBytes);
  closeSync(descriptor);
  const { status, stdout } = folder.run(["check", "pods.yaml"]);
  expect([status, stdout]).toEqual([2, expect.stringContaining(`the list is larger than 4 GB. ${WAY_OUT}.`)]);
});

test("the grid takes a shorter List than a check does", () => {
  const { status, stderr } = new Folder().run(["placement", "-"], { input: listOf(1, 7000, "yaml") });
  expect([status, stderr]).toEqual([2, `taintlint: <stdin>: not checked: the list is larger than 24 MB. ${WAY_OUT}\n`]);
});

test("a spool gives back any stretch of what it was given", () => {
  const text = listOf(100, 0, "yaml");
  const spool = new Spool();
  for (let at = 0; at < text.length; at += 70_001) spool.add(Buffer.from(text.slice(at, at + 70_001)));
  for (const start of [0, 2 ** 18 - 1, 2 ** 18, text.length - 5])
    for (const length of [1, 300_000])
      expect(spool.text().text(start, start + length) === text.slice(start, start + length)).toBe(true);
});
