// What the rows of pool resources and of pool modules are built from.
import type { Dialect } from "../dialects";
import { autoModePools } from "../pools/platforms";
import { pathOf, place, TRUE, where, type Condition, type Platform } from "../resource";
import type { PoolList, TerraformPool } from "./pool";

export function inTerraform(dialect: Dialect, validator = dialect.validator): Dialect {
  return { ...dialect, convertsScalars: true, decoder: "Terraform", validator };
}

export function blocks(path: string, dialect: Dialect): PoolList {
  return { ...place(path, dialect), isBlocks: true };
}

export function blockSet(path: string, dialect: Dialect): PoolList {
  return { ...blocks(path, dialect), isSet: true };
}

export function platform(name: string, ...nameLabels: readonly string[]): Platform {
  return { name, nameLabels };
}

/** Nodes that a platform makes as pods need them, with any labels. */
export function onDemand(defaultName: string, on: Platform, ...when: readonly Condition[]): TerraformPool {
  return { when, defaultName, labels: [], open: true, platform: { ...on, nameLabels: [] } };
}

export function autoMode(each: string): TerraformPool[] {
  return autoModePools(pathOf(each), (listed) => [where("enabled", TRUE), where("node_pools", listed)]);
}
