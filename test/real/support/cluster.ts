import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request as httpsRequest } from "node:https";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { run } from "./tools";

/** How to reach a running control plane. It is plain data, so that it can be handed to a test's process. */
export interface Cluster {
  readonly url: string;
  readonly token: string;
  /** Paths, all within `folder`. */
  readonly certificate: string;
  readonly kubeconfig: string;
  readonly folder: string;
}

/** A GET, or a POST of some YAML. */
export async function request({ url, token, certificate }: Cluster, path: string, yaml?: string) {
  const sent = httpsRequest(url + path, {
    method: yaml === undefined ? "GET" : "POST",
    ca: readFileSync(certificate),
    headers: { authorization: `Bearer ${token}`, "content-type": "application/yaml" },
    signal: AbortSignal.timeout(30_000),
  });
  const [response] = await once(sent.end(yaml), "response");
  return { status: response.statusCode as number, body: await text(response) };
}

/** The object as the server would store it, or why it would not. Far cheaper than starting kubectl. */
export async function dryRunCreate(cluster: Cluster, collection: string, yaml: string) {
  const { status, body } = await request(cluster, `${collection}?dryRun=All&fieldValidation=Strict`, yaml);
  if (status === 201) return { object: JSON.parse(body) as unknown };
  if (status === 400 || status === 422) return { refusal: JSON.parse(body).message as string };
  throw new Error(`The API server gave no verdict, but ${status}: ${body}`);
}

export function kubectl({ kubeconfig, folder }: Cluster, args: readonly string[], input?: string) {
  return run("kubectl", [`--kubeconfig=${kubeconfig}`, `--cache-dir=${join(folder, "cache")}`, ...args], input);
}
