import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { request } from "../real/support/cluster";
import { startControlPlane } from "../real/support/control-plane";
import { CLI } from "./server";

const PACKAGE = "yaml-language-server@2.0.0";
const FOLDER = join(CLI, "../../node_modules/.cache", PACKAGE);

/** yaml-language-server with a Deployment's schema from a real API server. The first run installs it. */
export async function preparePeer() {
  const schema = join(FOLDER, "schema.json");
  if (!existsSync(schema)) {
    mkdirSync(FOLDER, { recursive: true });
    execFileSync("npm", ["install", "--silent", "--ignore-scripts", "--prefix", FOLDER, PACKAGE], { stdio: "inherit" });
    const { cluster, stop } = await startControlPlane();
    const { body } = await request(cluster, "/openapi/v2").finally(stop);
    const { definitions } = JSON.parse(body);
    writeFileSync(schema, JSON.stringify({ $ref: "#/definitions/io.k8s.api.apps.v1.Deployment", definitions }));
  }
  const yaml = {
    validate: true,
    schemas: { [pathToFileURL(schema).href]: ["*.yaml"] },
    schemaStore: { enable: false },
    kubernetesCRDStore: { enable: false },
  };
  return { script: join(FOLDER, "node_modules/yaml-language-server/bin/yaml-language-server"), settings: { yaml } };
}
