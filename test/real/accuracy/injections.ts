// Every slip that can be made in a repository, and a seeded choice among them. None of the code under test is used.
import { createHash } from "node:crypto";
import { lstatSync, readFileSync } from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import { parse } from "yaml";
import { filesBelow } from "../support/charts";
import { bracketedSlips } from "./bracketed";
import { indentedSlips } from "./indented";
import { lineAt, type Slip } from "./slip";

export const LANGUAGES = ["manifest", "kustomize patch", "chart values", "chart template", "Terraform"] as const;
export type Language = (typeof LANGUAGES)[number];

export interface Injection extends Slip {
  readonly root: string;
  readonly file: string;
  /** The text of the file as it is. */
  readonly original: string;
  readonly language: Language;
  /** The chart that the file lies in, or the kustomization that has it as a patch. */
  readonly owner?: string;
  readonly name: string;
}

const HCL = /\.(tf|tfvars)$/;
const READ = /\.(ya?ml|json|tpl|tftpl|tf|tfvars)$/;
const KUSTOMIZATION = /^kustomization\.ya?ml$/;
const INSTALLS = /^ *kind: *(HelmRelease|Application|ApplicationSet)\b/m;

export function injectionsIn(root: string): Injection[] {
  const files = filesBelow(root).filter((file) => READ.test(file) && lstatSync(file).isFile());
  const read = (file: string) => readFileSync(file, "utf8");
  const named = (name: RegExp) => files.filter((file) => name.test(basename(file)));
  const charts = named(/^Chart\.yaml$/).map(dirname);
  const patches = new Map(
    named(KUSTOMIZATION).flatMap((file) => patchesOf(file).map((patch) => [patch, dirname(file)])),
  );
  const hcl = named(HCL).map((file) => ({ folder: dirname(file) + sep, text: read(file) }));

  const kindOf = (file: string, text: string): Pick<Injection, "language" | "owner"> => {
    const chart = charts.findLast((folder) => file.startsWith(folder + sep));
    if (chart && relative(chart, file).startsWith(`templates${sep}`))
      return { language: "chart template", owner: chart };
    const isRead = hcl.some(({ folder, text }) => file.startsWith(folder) && text.includes(`/${basename(file)}"`));
    if (HCL.test(file) || file.endsWith(".tftpl") || (isRead && (!chart || file.endsWith(".tpl"))))
      return { language: "Terraform" };
    if (patches.has(file)) return { language: "kustomize patch", owner: patches.get(file) };
    const isManifest = /^\s*"?apiVersion"?:/m.test(text) && /^ {0,4}"?kind"?:/m.test(text) && !INSTALLS.test(text);
    return isManifest && !/^values/.test(basename(file))
      ? { language: "manifest" }
      : { language: "chart values", owner: chart };
  };

  return files.flatMap((file) => {
    const original = read(file);
    if (!/toleration|taint/i.test(original)) return [];
    const isJson = file.endsWith(".json");
    // Other JSON is a schema, or the recorded answer of some API.
    if (isJson && !original.includes('"apiVersion"')) return [];
    const slips = [
      ...(isJson ? [] : indentedSlips(original)),
      ...(isJson || HCL.test(file) ? bracketedSlips(original, isJson) : []),
    ];
    const kind = slips.length > 0 ? kindOf(file, original) : undefined;
    return slips.flatMap((slip) => {
      const place = `${relative(dirname(root), file)}:${lineAt(original, slip.start) + slip.blamed[0] + 1}`;
      return kind ? { ...slip, ...kind, root, file, original, name: `${place} ${slip.fault} (${slip.how})` } : [];
    });
  });
}

/** The kustomization itself, which may hold some, and the files that it names. */
function patchesOf(kustomization: string): string[] {
  const data = parse(readFileSync(kustomization, "utf8"), { logLevel: "silent", uniqueKeys: false });
  const entries = ["patches", "patchesStrategicMerge", "patchesJson6902"].flatMap((name) => data?.[name] ?? []);
  const paths = entries.map((entry) => entry?.path ?? entry).filter((path) => typeof path === "string");
  return [kustomization, ...paths.map((path) => join(dirname(kustomization), path))];
}

/**
 * As many of each language. Within one, the repositories take turns, and so do the faults of each, so that neither a
 * large repository nor a fault with many variants fills the sample.
 */
export function sampleOf(all: readonly Injection[], count: number, seed: string): Injection[] {
  const hashOf = (text: string) => createHash("sha256").update(`${seed} ${text}`).digest("hex");
  const shuffled = all
    .map((injection) => ({ injection, hash: hashOf(injection.name) }))
    .sort((a, b) => (a.hash < b.hash ? -1 : 1))
    .map(({ injection }) => injection);
  const inTurns = (items: Injection[], [key, ...others]: readonly (keyof Injection)[]): Injection[] => {
    if (!key) return items;
    const groups = [...new Set(items.map((item) => item[key]))].map((value) =>
      inTurns(
        items.filter((item) => item[key] === value),
        others,
      ),
    );
    return groups
      .flatMap((group) => [...group.entries()])
      .sort(([a], [b]) => a - b)
      .map(([, item]) => item);
  };
  return inTurns(shuffled, ["language", "root", "fault"]).slice(0, count);
}
