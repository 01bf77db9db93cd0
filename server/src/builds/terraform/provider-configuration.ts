// Which configuration of its provider a resource uses. Another one may mean another cluster.
import type { ModuleInstance } from "../../lang/hcl/modules/instance";
import type { Block, Expression } from "../../lang/hcl/syntax/ast";
import { attributeOf, labelOf, stepsOf, stringLiteralOf } from "../../lang/hcl/syntax/walk";
import type { PlannedInstance } from "./plan";

export interface ProviderConfiguration {
  /** The module that holds it. */
  readonly module: ModuleInstance;
  readonly name: string;
  /** Empty for the default configuration. */
  readonly alias: string;
}

/** Undefined if a call does not pass it on in a way that we can follow. */
export function configurationOf({ block, module: own, calls }: PlannedInstance): ProviderConfiguration | undefined {
  const named = attributeOf(block, "provider")?.value;
  let [module, reference] = [own, named ? referenceIn(named) : labelOf(block).split("_")[0]];
  for (const call of calls.toReversed()) {
    if (reference === undefined || isConfiguredIn(module, reference)) break;
    [module, reference] = [call.caller, passedAs(reference, call.block)];
  }
  const [name, ...alias] = reference?.split(".") ?? [];
  return name === undefined ? undefined : { module, name, alias: alias.join(".") };
}

/** Two providers, such as `kubernetes` and `kubectl`, are taken to reach one cluster under one alias. */
export function isSameCluster(one?: ProviderConfiguration, other?: ProviderConfiguration): boolean {
  if (!one || !other || one.module !== other.module || one.alias !== other.alias) return false;
  return one.name === other.name || [one.name, other.name].includes("kubectl");
}

/** A block with no settings only stands for what the caller passes. */
function isConfiguredIn({ module }: ModuleInstance, reference: string): boolean {
  const items = module.block("provider", ...reference.split("."))?.items ?? [];
  return items.some((item) => item.kind === "block" || !["alias", "version"].includes(item.name));
}

function passedAs(reference: string, call: Block): string | undefined {
  const passed = attributeOf(call, "providers")?.value;
  if (!passed) return reference.includes(".") ? undefined : reference;
  const entry =
    passed.kind === "object" ? passed.properties.find(({ key }) => referenceIn(key) === reference) : undefined;
  return entry && referenceIn(entry.value);
}

function referenceIn(expression: Expression): string | undefined {
  return stringLiteralOf(expression) ?? stepsOf(expression)?.join(".");
}
