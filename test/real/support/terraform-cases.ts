// The cases that hold Terraform, and what our fixes make of them.
import { CASES } from "../../support/cases";
import { fixed, Project, type Files } from "../../support/project";

export type Case = (typeof CASES)[number];

export interface Repair {
  /** Of the fix that was taken first. */
  readonly title: string;
  /** After that fix alone. */
  readonly once: Files;
  /** After `--unsafe-fixes` has gone on from there. */
  readonly settled: Files;
  /** Whether no error or warning is left by then. */
  readonly isComplete: boolean;
}

export const TERRAFORM_CASES = CASES.filter(({ files }) => Object.keys(files).some(isConfiguration));

function isConfiguration(name: string): boolean {
  return /\.tf(\.json)?$/.test(name);
}

/** One for each fix of each finding. The first is what `--unsafe-fixes` does. */
export async function repairsOf(files: Files): Promise<Repair[]> {
  const repairs: Repair[] = [];
  for (const finding of (await Project.open(files)).findings()) {
    for (const { title } of finding.fixes) {
      const once = fixed(files, finding, title);
      const settled = (await Project.open(once)).settled("all");
      const isComplete = (await Project.open(settled)).findings().every(({ severity }) => severity === "info");
      repairs.push({ title, once, settled, isComplete });
    }
  }
  return repairs;
}

export function resourcesIn(files: Files): { file: string; type: string; name: string }[] {
  return Object.entries(files)
    .filter(([file]) => isConfiguration(file))
    .flatMap(([file, text]) => {
      const declared: [string, object][] = file.endsWith(".json")
        ? Object.entries(JSON.parse(text).resource ?? {})
        : [...text.matchAll(/^resource "(\w+)" "([\w-]+)"/gm)].map(([, type = "", name = ""]) => [
            type,
            { [name]: {} },
          ]);
      return declared.flatMap(([type, named]) => Object.keys(named).map((name) => ({ file, type, name })));
    });
}

/** Why the case needs more than the Kubernetes and Helm providers and a cluster on loopback, if it does. */
export function obstacleIn(files: Files): string | undefined {
  const text = Object.entries(files)
    .flatMap(([name, content]) => (isConfiguration(name) ? content : []))
    .join("\n");
  const providers = resourcesIn(files).map(({ type }) => type.replace(/_.*/, ""));
  const foreign = providers.find((provider) => !["kubernetes", "helm", "terraform"].includes(provider));
  if (foreign) return `it needs the provider ${foreign}`;
  if (/^module [^]*?^\s*source\s*=\s*"[^.]/m.test(text.replace(/^terraform \{[^]*?^\}/gm, "")))
    return "it calls a remote module";
  if (/^\s*repository\s*=|^\s*chart\s*=\s*"(?!\$\{path\.|\.)/m.test(text)) return "it installs a remote chart";
  if (/\b(host|config_paths?|config_context)\s*=/.test(text)) return "it names a cluster of its own";
  return providers.length === 0 ? "it has no resource" : undefined;
}
