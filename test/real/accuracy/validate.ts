// `terraform validate` on the blocks at an injection, in a resource of the same provider that needs nothing else.
import { existsSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pluginFolders } from "../support/providers";
import { terraform } from "../support/terraform";
import type { Injection } from "./injections";

const STAND_INS: Readonly<Record<string, (blocks: string) => string>> = {
  kubernetes: (blocks) => `resource "kubernetes_pod_v1" "a" {\nmetadata {}\nspec {\n${blocks}\n}\n}\n`,
  google: (blocks) => `resource "google_container_node_pool" "a" {\ncluster = "a"\nnode_config {\n${blocks}\n}\n}\n`,
};

const folders = new Map<string, string>();

/** How many errors there are. Undefined where the list is no plain block, or its provider is not installed. */
export async function blockRefusals(text: string, { original, start, end }: Injection) {
  const provider = [...original.slice(0, start).matchAll(/^resource "([a-z]+)_/gm)].at(-1)?.[1] ?? "";
  const head = [...text.matchAll(/^( *)(toleration|taint) (= )?[[{]/gm)].findLast(({ index }) => index <= start);
  if (!head || /^ *\}/m.test(original.slice(head.index, start).trimEnd().replace(/\}$/, ""))) return undefined;
  const slipEnd = Math.max(head.index, text.length - (original.length - end) - 1);
  const blocks = text.slice(head.index, text.indexOf("}", slipEnd) + 1);
  const plugins = pluginFolders().findLast((each) =>
    existsSync(join(each, "registry.terraform.io/hashicorp", provider)),
  );
  const standIn = STAND_INS[provider];
  if (!standIn || !plugins) return undefined;

  const folder = folders.get(provider) ?? mkdtempSync(join(tmpdir(), "validate-"));
  writeFileSync(join(folder, "main.tf"), standIn(blocks));
  if (!folders.has(provider)) {
    const { status, output } = await terraform(folder, ["init", `-plugin-dir=${plugins}`]);
    if (status !== 0) throw new Error(output);
    folders.set(provider, folder);
  }
  return JSON.parse((await terraform(folder, ["validate", "-json"])).stdout).error_count as number;
}
