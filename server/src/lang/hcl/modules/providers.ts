// Which provider a resource uses, and what a module and its lock file say about that provider's version.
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
  for (const item of module.settings
    .flatMap((block) => blocksOf(block, "required_providers"))
    .flatMap(({ items }) => items)) {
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
