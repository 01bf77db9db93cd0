// Which rows of the catalog hold for the call of a public module.
import valid from "semver/functions/valid";
import type { PoolModule } from "../../../catalog/terraform/pool";
import { findPoolModules } from "../../../catalog/terraform/pool-modules";
import { addressOf, isCurrent } from "../../../lang/hcl/modules/downloads";
import { allows, parseConstraint, type Clause } from "../../../lang/hcl/modules/versions";
import type { Block } from "../../../lang/hcl/syntax/ast";
import { attributeOf, stringLiteralOf } from "../../../lang/hcl/syntax/walk";
import { downloadsOf } from "../files/module-files";
import type { Plan, Planned } from "../plan";

/** A commit may be all digits, but has neither the "v" nor a dot. */
const RELEASE_TAG = /^(?:refs\/tags\/)?(?=v|\d+\.)v?(\d+(?:\.\d+){0,2})$/;

export function isKnownModule(call: Block): boolean {
  return findPoolModules(addressOf(call).module).length > 0;
}

/** Whether it is part of such a module, whose arguments say all that its text would. */
export function isInKnownModule({ calls }: Planned): boolean {
  return calls.some(({ block }) => isKnownModule(block));
}

/** One for each version that may be in force. */
export function rowsOf(call: Planned, plan: Plan): PoolModule[] {
  const rows = findPoolModules(addressOf(call.block).module);
  const clauses = rows.length > 1 ? parseConstraint(versionOf(call, plan) ?? "") : undefined;
  const allowed = clauses ? rows.filter((row) => allowsRow(clauses, row)) : [];
  return allowed.length > 0 ? allowed : rows;
}

function versionOf({ block, module }: Planned, { root, project }: Plan): string | undefined {
  const download = downloadsOf(root, project).find(
    (each) => each.key === module.keyOf(block) && isCurrent(each, block),
  );
  const tag = RELEASE_TAG.exec(addressOf(block).ref ?? "")?.[1];
  return valid(download?.version) ?? tag ?? stringLiteralOf(attributeOf(block, "version")?.value);
}

function allowsRow(clauses: readonly Clause[], { majors: [first, last] = [0, Infinity] }: PoolModule): boolean {
  // If any version of the row is allowed, so is its first, or one at or just after a bound.
  const bounds = clauses.flatMap(({ version }) => [
    version,
    version.replace(/\d+$/, (patch) => `${Number(patch) + 1}`),
  ]);
  return [`${first}.0.0`, ...bounds].some(
    (version) => parseInt(version) >= first && parseInt(version) <= last && allows(clauses, version),
  );
}
