// Reads `.terraform/modules/modules.json`, in which `terraform init` lists the modules that it has downloaded.
import { join, resolve } from "node:path";
import valid from "semver/functions/valid";
import { isInside } from "../../../base/paths";
import type { Block } from "../syntax/ast";
import { attributeOf, labelOf, stringLiteralOf } from "../syntax/walk";
import { moduleSourceOf } from "./module";
import { allows, parseConstraint, PUBLIC_REGISTRY } from "./versions";

export interface Download {
  /** The names of the calls that lead to it from the root, joined by dots. */
  readonly key: string;
  readonly source: string;
  readonly version: string | undefined;
  readonly folder: string;
}

export function downloadsFolderOf(root: string): string {
  return join(root, ".terraform", "modules");
}

export function manifestOf(root: string): string {
  return join(downloadsFolderOf(root), "modules.json");
}

export function moduleKeyOf(callerKey: string, call: Block): string {
  return callerKey === "" ? labelOf(call) : `${callerKey}.${labelOf(call)}`;
}

/** A record that is malformed, or that points anywhere but among the root's downloads, is left out. */
export function readManifest(text: string, root: string): Download[] {
  const records = fieldIn(parseOrNothing(text), "Modules");
  return (Array.isArray(records) ? records : []).flatMap((record: unknown) => {
    const [key, source, version, path] = ["Key", "Source", "Version", "Dir"].map((name) => {
      const value = fieldIn(record, name);
      return typeof value === "string" ? value : undefined;
    });
    if (key === undefined || source === undefined || path === undefined || path.includes("\0")) return [];
    const folder = resolve(root, path.replaceAll("\\", "/"));
    return isInside(downloadsFolderOf(root), folder) ? { key, source, version, folder } : [];
  });
}

function parseOrNothing(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function fieldIn(data: unknown, name: string): unknown {
  return typeof data === "object" && data !== null ? Reflect.get(data, name) : undefined;
}

/** False once the call has been edited so that `init` would download something else. */
export function isCurrent({ source, version }: Download, call: Block): boolean {
  const written = moduleSourceOf(call);
  if (written === undefined || plainAddress(written) !== plainAddress(source)) return false;
  const constraint = attributeOf(call, "version");
  if (!constraint) return true;
  const [text = "", installed] = [stringLiteralOf(constraint.value), valid(version)];
  if (installed === null) return false;
  const clauses = parseConstraint(text);
  // A pre-release is only ever chosen by its exact name.
  return clauses ? allows(clauses, installed) : text.replace(/^[\s=v]+/, "").trim() === installed;
}

export interface Address {
  /** As the registry names it, whether it comes from there or from git, and with its folder: `a/b/aws/modules/c`. */
  readonly module: string;
  readonly ref: string | undefined;
}

export function addressOf(call: Block): Address {
  const [path = "", query] = plainAddress(moduleSourceOf(call) ?? "").split("?");
  const module = path
    .toLowerCase()
    .replace(/^[^/]*\.[^/]*\//, "")
    .replace(/^([^/]+)\/terraform-([a-z0-9]+)-([^/]+)/, "$1/$3/$2");
  return { module, ref: new URLSearchParams(query).get("ref") ?? undefined };
}

/** A form to compare sources in: Terraform records `github.com/a/b/c` as `git::https://github.com/a/b.git//c`. */
function plainAddress(source: string): string {
  const [location = "", query = ""] = source.split("?");
  const path = location
    .replace(/^(\w+::)?([\w+]+:\/\/)?([\w.-]+@)?/, "")
    .replace(PUBLIC_REGISTRY, "")
    .replace(/\.git(?=\/|$)/, "")
    .replace(/[:/]+/g, "/")
    .replace(/\/$/, "");
  const parameters = new URLSearchParams(query);
  parameters.sort();
  return `${path}?${parameters.toString()}`;
}
