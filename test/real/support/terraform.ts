import { devNull } from "node:os";
import type { Cluster } from "./cluster";
import { run } from "./tools";

/** Terraform inherits only PATH, so that it finds no variables, plugins or cluster of the user's. */
export async function terraform(
  folder: string,
  [command = "", ...args]: readonly string[],
  { input = "", cluster }: { input?: string; cluster?: Cluster } = {},
) {
  const env = {
    PATH: process.env.PATH,
    HOME: folder,
    CHECKPOINT_DISABLE: "1",
    TF_CLI_CONFIG_FILE: devNull,
    TF_DISABLE_PLUGIN_TLS: "1",
    TF_INPUT: "0",
    KUBE_CONFIG_PATH: cluster?.kubeconfig,
  };
  const { status, stdout, stderr } = await run("terraform", [command, "-no-color", ...args], input, folder, env);
  return { status, stdout, stderr, output: stdout + stderr };
}
