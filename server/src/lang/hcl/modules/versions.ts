// Which provider a resource uses, and which of its versions a module and its lock file allow.
import compare from "semver/functions/compare";
import type { Block, Expression, HclFile } from "../syntax/ast";
import { attributeOf, blocksOf, labelOf, stepsOf, stringLiteralOf } from "../syntax/walk";
import type { Module } from "./module";

/** The public registries hold the same providers, so an address there is `namespace/name`. */
export const PUBLIC_REGISTRY = /^registry\.(terraform\.io|opentofu\.org)\//;

interface Requirement {
  readonly address: string;
  readonly version: Expression | undefined;
}

export function providerOf(resource: Block, module: Module): string {
  const named = attributeOf(resource, "provider")?.value;
  const [name = ""] = named
    ? (stepsOf(named) ?? stringLiteralOf(named)?.split(".") ?? [])
    : labelOf(resource).split("_");
  return addressIn(requirementsOf(module), name);
}

/** Every constraint that a module puts on a provider. */
export function constraintsOn(address: string, module: Module): Expression[] {
  const requirements = requirementsOf(module);
  const required = [...requirements.values()].filter((requirement) => requirement.address === address);
  const configured = module.blocks("provider").filter((block) => addressIn(requirements, labelOf(block)) === address);
  return [
    ...required.flatMap(({ version }) => version ?? []),
    ...configured.flatMap((block) => attributeOf(block, "version")?.value ?? []),
  ];
}

export function lockedVersionOf(address: string, lock: HclFile): Expression | undefined {
  const entry = blocksOf(lock, "provider").find((block) => normalise(labelOf(block)) === address);
  return attributeOf(entry, "version")?.value;
}

function requirementsOf(module: Module): Map<string, Requirement> {
  const requirements = new Map<string, Requirement>();
  const blocks = module.settings.flatMap((block) => blocksOf(block, "required_providers"));
  for (const item of blocks.flatMap(({ items }) => items)) {
    if (item.kind !== "attribute") continue;
    const { name, value } = item;
    const property = (wanted: string): Expression | undefined =>
      value.kind === "object" ? value.properties.find(({ key }) => stringLiteralOf(key) === wanted)?.value : undefined;
    const version = value.kind === "object" ? property("version") : value;
    requirements.set(name, { address: normalise(stringLiteralOf(property("source")) ?? name), version });
  }
  return requirements;
}

function addressIn(requirements: ReadonlyMap<string, Requirement>, name: string): string {
  return requirements.get(name)?.address ?? normalise(name);
}

function normalise(source: string): string {
  const address = source.toLowerCase().replace(PUBLIC_REGISTRY, "");
  return address.includes("/") ? address.replace(/^opentofu\//, "hashicorp/") : `hashicorp/${address}`;
}

/** One part of a version constraint. Terraform's are not npm's: `~> 2.24` allows 2.38. */
export interface Clause {
  readonly operator: string;
  /** With all three parts. */
  readonly version: string;
  /** How many parts are written. */
  readonly parts: number;
}

/** Undefined if Terraform refuses it, or it names a pre-release. */
export function parseConstraint(text: string): Clause[] | undefined {
  const clauses = text.split(",").map((clause) => {
    const [, operator = "=", digits] = /^\s*(~>|[<>!]=|[<>=])?\s*v?(\d{1,9}(?:\.\d{1,9}){0,2})\s*$/.exec(clause) ?? [];
    const parts = digits?.split(".").map(Number);
    return parts && { operator, version: [...parts, 0, 0].slice(0, 3).join("."), parts: parts.length };
  });
  return clauses.every((clause) => clause !== undefined) ? clauses : undefined;
}

export function allows(clauses: readonly Clause[], candidate: string): boolean {
  return clauses.every(({ operator, version, parts }) => {
    const order = compare(candidate, version);
    if (operator === "~>") return order >= 0 && prefix(candidate, parts - 1) === prefix(version, parts - 1);
    if (operator === "!=") return order !== 0;
    return operator.includes(order === 0 ? "=" : order < 0 ? "<" : ">");
  });
}

/** Stands for the last minor version or patch that there is. */
const LAST = 999;
const MAJORS = Array.from({ length: 100 }, (_, major) => `${major}.${LAST}.${LAST}`);

/** For each major version that a constraint allows, the newest, which is the one that `terraform init` would take. */
export function newestAllowed(clauses: readonly Clause[]): string[] {
  const atBounds = clauses.flatMap(({ version }) => {
    const [major = 0, minor = 0, patch = 0] = version.split(".").map(Number);
    const below = patch > 0 ? [`${major}.${minor}.${patch - 1}`] : minor > 0 ? [`${major}.${minor - 1}.${LAST}`] : [];
    return [version, `${major}.${minor}.${LAST}`, ...below];
  });
  const allowed = [...MAJORS, ...atBounds].filter((version) => allows(clauses, version)).sort(compare);
  return [...new Map(allowed.map((version) => [prefix(version, 1), version])).values()];
}

/** The constraint, in its own style, with `floor` as the oldest version that it allows. */
export function raiseConstraint(clauses: readonly Clause[], floor: string): string {
  const pessimistic = clauses.find(({ operator }) => operator === "~>");
  if (clauses.some(({ operator }) => operator === "=")) return floor;
  if (pessimistic) return `~> ${pessimistic.parts === 3 || !floor.endsWith(".0") ? floor : prefix(floor, 2)}`;
  const caps = clauses.filter(({ operator }) => operator.startsWith("<"));
  // An upper bound that has to go still says that a new major version is not wanted.
  if (!allows(caps, floor)) return `~> ${prefix(floor, 2)}`;
  const kept = caps.map(({ operator, version, parts }) => `${operator} ${prefix(version, parts)}`);
  return [`>= ${floor}`, ...kept].join(", ");
}

function prefix(version: string, parts: number): string {
  return version.split(".").slice(0, Math.max(1, parts)).join(".");
}
