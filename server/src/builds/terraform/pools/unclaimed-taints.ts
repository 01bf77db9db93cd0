// Taints that a module looks up by the name of a pool, under a name that none of its pools has.
import { allDefined } from "../../../base/collections";
import { nearest } from "../../../base/spelling";
import { sizeOf, write, type Value } from "../../../base/value";
import type { ByName } from "../../../catalog/terraform/pool-row";
import { localSourceOf } from "../../../lang/hcl/modules/module";
import type { Block, HclNode } from "../../../lang/hcl/syntax/ast";
import { childrenOf, stringLiteralOf, topItemOf } from "../../../lang/hcl/syntax/walk";
import type { TaintsOfNoPool } from "../../../model/facts/ineffective";
import { gapsAlong, settingAt } from "../../../model/gap";
import type { ListSite } from "../../../model/lists/list-site";
import { settingOf } from "../../../model/pools/settings";
import type { Plan } from "../plan";
import { isCreated, poolsOf, type PoolDeclaration } from "./declarations";
import { nodeOf } from "./ineffective";
import { writtenName } from "./lists";

/** `named` has the list under each name. */
export function taintsOfNoPool(
  declaration: PoolDeclaration,
  byName: ByName,
  named: readonly ListSite[],
  plan: Plan,
): TaintsOfNoPool[] {
  const { planned, object, shapes } = declaration;
  const given = named.filter(({ holder, entries }) => holder.name !== byName.shared && entries.length > 0);
  if (given.length === 0 || !planned.scope) return [];
  const paths = shapes.flatMap(({ each, byName }) => (each && byName ? [each] : []));
  const pools = poolsOf(declaration).filter((pool) => pool.shape.byName && isCreated(pool));
  const names = allDefined(pools.map(writtenName));
  if (!names || paths.some((path) => gapsAlong(object, path).length > 0)) return [];

  const lists = paths.flatMap((path) => settingAt(object, path.slice(0, -1)) ?? []);
  const sources = [...lists, ...pools.flatMap((pool) => settingOf(pool, pool.shape.name ?? []) ?? [])];
  const taken = new Set(named.map(({ holder }) => holder.name));
  const untainted = new Set(named.flatMap(({ holder }) => (sizeOf(holder.value) === 0 ? holder.name : [])));
  const free = names.filter((name) => !taken.has(name) || untainted.has(name));
  // The taints may wait for a pool that other inputs make.
  const mayBeMade = ({ holder }: ListSite): boolean =>
    lists.some((list) => nodeOf(list)?.kind !== "tuple") ||
    sources.some((source) => source.origin.span.file !== holder.origin.span.file && isInput(source)) ||
    blocksAround(declaration, plan).some((block) => namesPool(block, holder.name));
  return given
    .filter((site) => !names.includes(site.holder.name) && !mayBeMade(site))
    .map(({ holder }) => {
      const meant = meantBy(holder.name, free);
      const rename = meant === undefined || taken.has(meant) ? undefined : write(holder, { op: "rename", name: meant });
      return { kind: "taints-of-no-pool", at: holder.origin, name: holder.name, pools: names, meant, rename };
    });
}

/** Whether it is the default of a variable, or is in a file of variables. */
function isInput(value: Value): boolean {
  const node = nodeOf(value);
  const item = node && topItemOf(node);
  return item !== undefined && (item.kind === "attribute" || item.type === "variable");
}

const isLocalCall = (block: Block): boolean => localSourceOf(block) !== undefined;
const isAny = (): boolean => true;

/** Those from which the call can get its pools. */
function blocksAround({ planned }: PoolDeclaration, plan: Plan): HclNode[] {
  const calls = plan.declarations("module", isLocalCall);
  return [planned.block, ...calls, ...["locals", "variable"].flatMap((type) => plan.declarations(type, isAny))];
}

function namesPool(node: HclNode, name: string): boolean {
  if (node.kind === "property" && stringLiteralOf(node.key) === "name" && stringLiteralOf(node.value) === name)
    return true;
  return childrenOf(node).some((child) => namesPool(child, name));
}

/** One that is spelt nearly the same, or has gained or lost a prefix or a suffix. */
function meantBy(name: string, pools: readonly string[]): string | undefined {
  const holds = (whole: string, part: string): boolean => `-${whole}-`.includes(`-${part}-`);
  const [related, other] = pools.filter((pool) => holds(pool, name) || holds(name, pool));
  return nearest(name, pools) ?? (other === undefined ? related : undefined);
}
