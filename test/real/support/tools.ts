import { spawn } from "node:child_process";
import { once } from "node:events";
import { availableParallelism, devNull } from "node:os";
import { text } from "node:stream/consumers";
import which from "which";

/** The conda-forge package of each. */
const PACKAGES = {
  helm: "kubernetes-helm",
  kubectl: "kubernetes-client",
  "kube-apiserver": "kubernetes-server",
  "kube-scheduler": "kubernetes-server",
  "kube-controller-manager": "kubernetes-server",
  etcd: "etcd",
  terraform: "terraform",
};

export function requireTools(...tools: readonly (keyof typeof PACKAGES)[]) {
  const missing = tools.filter((tool) => !which.sync(tool, { nothrow: true }));
  if (missing.length === 0) return;
  const packages = missing.map((tool) => PACKAGES[tool]).join(" ");
  throw new Error(`Not on PATH: ${missing.join(", ")}. Install from conda-forge, as .ci/run does: ${packages}`);
}

/** The tools are Go programs that end within a second or so, and would spend a quarter of it collecting garbage. */
const SHORT_LIVED = { GOGC: "off", GOMEMLIMIT: "1GiB" };

/** Throws if the command cannot start or is killed, so that a crash is never taken for a verdict. */
export async function run(command: string, args: readonly string[], input = "", cwd?: string, env = process.env) {
  // No tool may find the user's own cluster.
  const child = spawn(command, args, { cwd, env: { ...env, ...SHORT_LIVED, KUBECONFIG: devNull } });
  // A tool may give its verdict without reading all of its input.
  child.stdin.on("error", () => {}).end(input);
  const [stdout, stderr, [status, signal]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  if (signal) throw new Error(`${command} ended with ${signal}: ${stderr}`);
  return { status: status as number, stdout, stderr };
}

/** Like `Promise.all` over `map`, with as many at a time as there are cores. */
export async function mapInParallel<T, R>(items: readonly T[], work: (item: T) => Promise<R>) {
  const results: R[] = [];
  const queue = items.entries();
  const drain = async () => {
    for (const [index, item] of queue) results[index] = await work(item);
  };
  await Promise.all(Array.from({ length: availableParallelism() }, drain));
  return results;
}
