import { expect, test } from "vitest";
import { Folder } from "../support/folder";
import { workload } from "../support/grid-fixtures";
import { kubectlList } from "../support/kubectl-lists";
import { dump, node, pod, taint } from "../why/fixtures";

const NAME = "web-6d4cf56db6-x7k2p";
const LIVE = dump(node("one", {}, { taints: [taint("batch", "yes")] }), pod(NAME, "ReplicaSet/web-6d4cf56db6"));
const FILES = { "apps/web.yaml": workload("web") };

test("a piped pod is led to its workload in the repository", () => {
  const { status, stdout, stderr } = new Folder(FILES).run(["why", NAME, ".", "-"], { input: LIVE });
  expect([status, stderr]).toEqual([0, ""]);
  expect(stdout).toMatch(
    /^Pod shop\/web-6d4cf56db6-x7k2p.* <stdin>:\d+:3\n {2}Declared as the Deployment web\. {2}apps\/web.yaml:2:1\n/,
  );
  expect(stdout).toMatch(/\n {4}at apps\/web.yaml:7:\d+\n {4}tolerations:\n {6}- key: batch\n/);
});

test("either may be given with --with, or lie elsewhere, and git may ignore the output of kubectl", () => {
  const repository = new Folder({ ...FILES, ".git/HEAD": "", ".gitignore": "live.yaml\n", "live.yaml": LIVE });
  const elsewhere = new Folder({ "live.yaml": LIVE });
  const editedFile = (folder: Folder, ...args: string[]) => {
    const [answer, ...others] = JSON.parse(folder.run(["why", "--format=json", ...args]).stdout).answers;
    expect([answer.pods.length, answer.outcome, others]).toEqual([1, "no-fit", []]);
    return answer.advice[0].edits[0].file.replace(/.*(?=apps\/)/, "");
  };
  expect([
    editedFile(repository, "web", "--with", "live.yaml"),
    editedFile(repository, NAME, ".", elsewhere.path("live.yaml")),
    editedFile(elsewhere, NAME, "--with", repository.root),
  ]).toEqual(Array(3).fill("apps/web.yaml"));
});

test("a pod is found in a List that is read in parts, and a name that is not there gets the nearest", () => {
  const folder = new Folder({ "live.json": [...kubectlList(2, 130, "json")].join("") });
  const { answers } = JSON.parse(folder.run(["why", "app-129", "live.json", "--format=json"]).stdout);
  expect(answers).toMatchObject([{ outcome: "bound", pods: [{ name: "app-129", node: "node-1" }] }]);
  const { status, stdout, stderr } = folder.run(["why", "apq", "live.json", "--format=json"]);
  expect([status, JSON.parse(stdout)]).toEqual([2, { answers: [], nearestNames: ["shop/deployment/app"] }]);
  expect(stderr).toBe('taintlint: no workload or pod is named "apq". The nearest: shop/deployment/app.\n');
});

test("a named file that cannot be read, and a name with too many parts, exit with 2", () => {
  const folder = new Folder({ ...FILES, "cut.yaml": `${LIVE.slice(0, -30)}: [\n` });
  const cut = folder.run(["why", "web", ".", "cut.yaml"]);
  expect([cut.status, cut.stderr]).toEqual([2, expect.stringMatching(/^taintlint: cut.yaml:.*not read/)]);
  expect(folder.run(["why", "a/b/c/d"])).toMatchObject({ status: 2, stderr: expect.stringContaining("is not a name") });
});
