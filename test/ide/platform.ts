// A small repository with one key in all three languages. In a file, ‸ marks the cursor.
import { join } from "node:path";
import type { Span } from "../../server/src/base/span";
import type { Line, Prose } from "../../server/src/ide/prose";
import { chart } from "../helm/chart";
import { below } from "../support/archive";
import { indented, lines } from "../support/manifests";
import { mapTexts, nameOf, Project, ROOT, type Files } from "../support/project";

export const CURSOR = "‸";

/** A Pod with no image would be taken for a patch. */
export const named = (name: string, manifest: string) =>
  `${manifest.replace("spec:", `metadata: {name: ${name}}\nspec:`)}  containers: [{image: app}]\n`;

export const pool = (name: string, ...taints: readonly string[]) =>
  lines(
    "apiVersion: karpenter.sh/v1",
    "kind: NodePool",
    `metadata: {name: ${name}}`,
    "spec:",
    "  template:",
    "    spec:",
    ...(taints.length > 0 ? indented(6, ["taints:", ...indented(2, taints)]) : ["      requirements: []"]),
  );

export const terraformPod = (...spec: readonly string[]) =>
  lines(
    'resource "kubernetes_pod_v1" "job" {',
    "  metadata {",
    '    name = "job"',
    "  }",
    "  spec {",
    ...indented(4, spec),
    "  }",
    "}",
  );

export const terraformNode = (taints: string, labels = "{}") =>
  lines(
    'resource "kubernetes_manifest" "node" {',
    "  manifest = {",
    '    apiVersion = "v1"',
    '    kind       = "Node"',
    `    metadata   = { name = "metal", labels = ${labels} }`,
    `    spec       = { taints = ${taints} }`,
    "  }",
    "}",
  );

export const eksModule = (taints: string) =>
  lines(
    'module "eks" {',
    '  source  = "terraform-aws-modules/eks/aws"',
    '  version = "21.0.0"',
    "  eks_managed_node_groups = {",
    `    gpu = { taints = ${taints} }`,
    "  }",
    "}",
  );

export const eksGroup = (...taint: readonly string[]) =>
  lines('resource "aws_eks_node_group" "a" {', "  taint {", ...indented(4, taint), "  }", "}");

export const aksPool = (taints: string) =>
  lines('resource "azurerm_kubernetes_cluster_node_pool" "a" {', `  node_taints = ${taints}`, "}");

export const charted = (...args: Parameters<typeof chart>) => below("chart", chart(...args));

export const POOLS = {
  "pools.yaml": [
    pool("gpu", "- {key: gpu, value: a100, effect: NoSchedule}"),
    pool("spot", "- {key: spot, effect: NoExecute}"),
    pool("plain"),
  ].join("---\n"),
};

export const withCrlf = (files: Files) => mapTexts(files, (text) => text.replaceAll("\n", "\r\n"));

export const withoutCursor = (files: Files) => mapTexts(files, (text) => text.replace(CURSOR, ""));

export async function openAt(files: Files) {
  const [name, text] = Object.entries(files).find(([, each]) => each.includes(CURSOR)) ?? [];
  if (name === undefined || text === undefined) throw new Error("No file has the cursor.");
  const project = await Project.open(withoutCursor(files));
  const offset = text.indexOf(CURSOR);
  const point = { file: join(ROOT, name), start: offset, end: offset };
  const lineOf = (at: Span) => `${nameOf(at.file)}:${project.workspace.rangeOf(at).start.line + 1}`;
  const print = (line: Line) =>
    line.map((part) => (typeof part === "string" ? part : "code" in part ? part.code : lineOf(part.place))).join("");
  const linesOf = (prose: Prose) => prose.flatMap(({ line, items = [] }) => [line, ...items].map(print));
  return { project, workspace: project.workspace, name, point, lineOf, linesOf };
}
