// A root module on the disk, applied to a cluster that has no kubelet.
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { Folder } from "../../support/folder";
import type { Files } from "../../support/project";
import { kubectl, type Cluster } from "./cluster";
import { pluginFolders } from "./providers";
import { terraform } from "./terraform";
import { resourcesIn } from "./terraform-cases";

/** Nothing ever becomes ready, so no resource may wait for that. */
const NO_WAITING: readonly (readonly [RegExp, string])[] = [
  [/^kubernetes_pod(_v1)?$/, 'target_state = ["Pending"]'],
  [/^kubernetes_(deployment|daemon_?set|stateful_set)(_v1)?$/, "wait_for_rollout = false"],
  [/^kubernetes_job(_v1)?$/, "wait_for_completion = false"],
  [/^helm_release$/, "wait = false"],
];

const NODES = ["worker-1", "worker-2"];

/** Helm keeps its releases in secrets. */
const KINDS_MADE =
  "pods,deployments,daemonsets,statefulsets,replicasets,jobs,cronjobs,secrets,configmaps,runtimeclasses,nodes";

export interface Outcome {
  readonly end: "failed apply" | "endless plan" | "empty plan";
  readonly output: string;
}

export class RootModule {
  private readonly folder = new Folder();
  private files: Files = {};

  constructor(private readonly cluster: Cluster) {}

  /** Only what differs is written, so the lock file stays as `init` left it. */
  write(files: Files): void {
    for (const [name, text] of Object.entries(files)) if (text !== this.files[name]) this.folder.write(name, text);
    for (const [name, text] of Object.entries(overridesFor(files))) this.folder.write(name, text);
    this.files = files;
  }

  /** Gives the version constraint that no installed provider meets, if there is one. */
  async init(...flags: readonly string[]): Promise<string | undefined> {
    const { status, output } = await this.run("init", ...flags, ...pluginFolders().map((at) => `-plugin-dir=${at}`));
    if (status === 0) return undefined;
    const said = output.replace(/\s+/g, " ");
    const unmet =
      /provider (\S+): no available releases match the given constraints (.*?\d)(?= [A-Z]|\s*$)/.exec(said) ??
      /provider (\S+): the previously-selected version (\S+) is no longer/.exec(said);
    if (!unmet) throw new Error(`terraform init failed:\n${output}`);
    return `${unmet[1]} ${unmet[2]}`;
  }

  async applyAndPlan(): Promise<Outcome> {
    const apply = await this.run("apply", "-auto-approve");
    if (apply.status !== 0) return { end: "failed apply", output: apply.output };
    const plan = await this.run("plan", "-detailed-exitcode");
    if (plan.status === 1) throw new Error(`terraform plan failed after a good apply:\n${plan.output}`);
    return { end: plan.status === 0 ? "empty plan" : "endless plan", output: plan.output };
  }

  private run(...args: readonly string[]) {
    return terraform(this.folder.root, args, { cluster: this.cluster });
  }
}

function overridesFor(files: Files): Files {
  const overrides: Record<string, string> = {};
  for (const { file, type, name } of resourcesIn(files)) {
    const path = join(dirname(file), "no_kubelet_override.tf");
    const setting = NO_WAITING.find(([types]) => types.test(type))?.[1];
    overrides[path] = (overrides[path] ?? "") + (setting ? `resource "${type}" "${name}" { ${setting} }\n` : "");
  }
  return overrides;
}

/** Leaves only the untainted nodes that the cases speak of. */
export async function resetCluster(cluster: Cluster): Promise<void> {
  const nodes = NODES.map((name) => JSON.stringify({ apiVersion: "v1", kind: "Node", metadata: { name } }));
  const steps = [
    ["delete", KINDS_MADE, "--all", "--force", "--wait=false"],
    ["create", "--validate=false", "--filename=-"],
    // Admission has given each new node this taint.
    ["taint", "nodes", "--all", "node.kubernetes.io/not-ready-"],
  ];
  for (const step of steps) {
    const { status, stderr } = await kubectl(cluster, step, nodes.join("\n"));
    expect(status, stderr).toBe(0);
  }
}
