import { existsSync, readdirSync } from "node:fs";
import { delimiter, join } from "node:path";

const REQUIRED = ["kubernetes 2.37.1", "kubernetes 2.38.0", "kubernetes 3.1.0", "helm 3.1.2"];

/** Throws if one of the required providers is missing. With further versions, more cases can run. */
export function pluginFolders(): string[] {
  const folders = (process.env.TAINTLINT_PROVIDERS ?? "").split(delimiter).filter(Boolean);
  const installed = folders.flatMap((folder) => providersIn(join(folder, "registry.terraform.io/hashicorp")));
  const missing = REQUIRED.filter((provider) => !installed.includes(provider));
  if (missing.length === 0) return folders;
  throw new Error(
    `TAINTLINT_PROVIDERS names no plugin folder with these Terraform providers: ${missing.join(", ")}. ` +
      "Install each from conda-forge (terraform-provider-NAME=VERSION) and list its PREFIX/plugins, as .ci/run does.",
  );
}

function providersIn(folder: string): string[] {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.flatMap((name) => readdirSync(join(folder, name)).map((version) => `${name} ${version}`));
}
