// etcd and kube-apiserver on loopback, with no kubelets: enough to learn what a cluster accepts, and where it puts a pod.
import { spawn, type ChildProcess } from "node:child_process";
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { once } from "node:events";
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { request, type Cluster } from "./cluster";
import { requireTools } from "./tools";

const LOOPBACK = "127.0.0.1";
const START_SECONDS = 90;
const CONTROLLERS = ["kube-scheduler", "kube-controller-manager"] as const;

/** Its log tells when it will evict each pod. */
const EVICTING = { controllers: "daemonset,replicaset,taint-eviction-controller", v: "4" };

/**
 * One that `schedules` also has the scheduler and these `controllers`, and takes a new Node for ready. If it `evicts`
 * too, it has the controllers of ReplicaSets and of NoExecute taints.
 */
export async function startControlPlane({ schedules = false, evicts = false, controllers = "daemonset" } = {}) {
  requireTools("etcd", "kube-apiserver", ...(schedules ? CONTROLLERS : []));
  const [etcdPort, peerPort, apiPort] = await freePorts(3);
  const daemons = new Daemons();
  try {
    const cluster = writeAccess(daemons.folder, `https://${LOOPBACK}:${apiPort}`);
    const [etcd, peer] = [`http://${LOOPBACK}:${etcdPort}`, `http://${LOOPBACK}:${peerPort}`];
    await daemons.start("etcd", {
      "data-dir": "etcd",
      "listen-client-urls": etcd,
      "advertise-client-urls": etcd,
      "listen-peer-urls": peer,
      "initial-advertise-peer-urls": peer,
      "initial-cluster": `default=${peer}`,
    });
    await daemons.start("kube-apiserver", {
      "etcd-servers": etcd,
      "bind-address": LOOPBACK,
      "secure-port": String(apiPort),
      "advertise-address": LOOPBACK,
      // The reconciler refuses to advertise a loopback address.
      "endpoint-reconciler-type": "none",
      "cert-dir": ".",
      "token-auth-file": "tokens.csv",
      "authorization-mode": "RBAC",
      "service-account-issuer": cluster.url,
      "service-account-key-file": "accounts.pem",
      "service-account-signing-key-file": "accounts.pem",
      // No controller is there to make the account that this plugin wants for each pod.
      "disable-admission-plugins": schedules ? "ServiceAccount,TaintNodesByCondition" : "ServiceAccount",
      ...(schedules && { "enable-admission-plugins": "ExtendedResourceToleration" }),
    });
    await untilReady(cluster, daemons);
    for (const command of schedules ? CONTROLLERS : []) {
      await daemons.start(command, {
        kubeconfig: cluster.kubeconfig,
        "secure-port": "0",
        "leader-elect": "false",
        "kube-api-qps": "1000",
        "kube-api-burst": "1000",
        ...(command === "kube-controller-manager" && (evicts ? EVICTING : { controllers })),
      });
    }
    return { cluster, stop: daemons.stop };
  } catch (error) {
    await daemons.stop();
    throw error;
  }
}

/** Processes that work in one temporary folder, and end with this one at the latest. */
class Daemons {
  readonly folder = mkdtempSync(join(tmpdir(), "taintlint-cluster-"));
  private readonly children: ChildProcess[] = [];

  constructor() {
    process.once("exit", this.discard);
  }

  async start(command: string, flags: Readonly<Record<string, string>>) {
    const log = openSync(join(this.folder, `${command}.log`), "w");
    const args = Object.entries(flags).map(([name, value]) => `--${name}=${value}`);
    const child = spawn(command, args, { cwd: this.folder, stdio: ["ignore", log, log] });
    closeSync(log);
    await once(child, "spawn");
    this.children.push(child);
  }

  get haveFailed() {
    return !this.children.every(isRunning);
  }

  get lastWords() {
    const logOf = (command: string) => readFileSync(join(this.folder, `${command}.log`), "utf8");
    return this.children.map(({ spawnfile }) => `${spawnfile}:\n${logOf(spawnfile).slice(-2000)}`).join("\n");
  }

  readonly stop = async () => {
    const ends = this.children.filter(isRunning).map((child) => once(child, "exit"));
    process.off("exit", this.discard);
    this.discard();
    await Promise.all(ends);
  };

  private readonly discard = () => {
    for (const child of this.children) child.kill("SIGKILL");
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  };
}

const isRunning = ({ exitCode, signalCode }: ChildProcess) => exitCode === null && signalCode === null;

/** All are held open until each is known, so that none comes twice. */
async function freePorts(count: number) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, LOOPBACK));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

function writeAccess(folder: string, url: string): Cluster {
  const token = randomUUID();
  const [kubeconfig, certificate] = [join(folder, "kubeconfig"), join(folder, "apiserver.crt")];
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  writeFileSync(join(folder, "accounts.pem"), privateKey.export({ type: "sec1", format: "pem" }));
  writeFileSync(join(folder, "tokens.csv"), `${token},tester,tester,system:masters\n`);
  const name = "test";
  const config = {
    apiVersion: "v1",
    kind: "Config",
    clusters: [{ name, cluster: { server: url, "certificate-authority": certificate } }],
    users: [{ name, user: { token } }],
    contexts: [{ name, context: { cluster: name, user: name } }],
    "current-context": name,
  };
  writeFileSync(kubeconfig, JSON.stringify(config), { mode: 0o600 });
  return { url, token, certificate, kubeconfig, folder };
}

async function untilReady(cluster: Cluster, daemons: Daemons) {
  const answers = (path: string) =>
    request(cluster, path).then(
      ({ status }) => status === 200,
      () => false,
    );
  for (const deadline = Date.now() + START_SECONDS * 1000; Date.now() < deadline; await setTimeout(200)) {
    if (daemons.haveFailed) throw new Error(`The control plane ended as it started.\n${daemons.lastWords}`);
    if ((await answers("/readyz")) && (await answers("/api/v1/namespaces/default"))) return;
  }
  throw new Error(`The control plane is not ready after ${START_SECONDS} s.\n${daemons.lastWords}`);
}
