// Which pools a workload's node selector, required affinity and node name admit.
import { groupBy } from "../base/collections";
import { isOrdinaryLabel, isSystemLabel, OS } from "../catalog/pools/platforms";
import { all, any, same, unlessGaps, type Answer } from "../model/gap";
import type { Pool } from "../model/pools/pool";
import { canMeet, type Requirement, type Requirements } from "../model/requirement";
import { NODE_NAME, type NameReference } from "../model/workloads/workload";

export function selects(alternatives: readonly Requirements[], pool: Pool): Answer {
  return any(alternatives.map((alternative) => admits(alternative, pool)));
}

export function isNamed({ name, at }: NameReference, pool: Pool): Answer {
  const node = nodeNameOf(pool);
  return node === undefined ? [{ reason: "node-name", at: at.span }] : same(name, node);
}

/** Only a Node has a name that can be known. */
export function nodeNameOf({ resourceKind, name }: Pool): string | undefined {
  return resourceKind === "Node" ? name : undefined;
}

/**
 * The index of the requirement that ties pods to pools in scope, such as `pool=gpu`, or -1. It asks for what only some
 * pools have, and each value that it takes is declared by one of those that are `admitted`. Without one, the pods may
 * run on pools that the scope does not show.
 */
export function tyingIndexOf({ known }: Requirements, admitted: readonly Pool[]): number {
  return known.findIndex(({ key, operator, values }) => {
    const declared = admitted.flatMap((pool) => valuesOf(key, pool));
    if (operator === "In")
      return values.length > 0 && values.every((value) => declared.includes(value) && !isOrdinaryLabel(key, value));
    const needsLabel = operator === "Exists" || operator === "Gt" || operator === "Lt";
    return needsLabel && declared.length > 0 && !isSystemLabel(key);
  });
}

/** The values that set a pool apart. A choice that includes an ordinary one, such as spot or on demand, does not. */
function valuesOf(key: string, pool: Pool): readonly string[] {
  if (key === NODE_NAME) return [nodeNameOf(pool) ?? []].flat();
  const listed = pool.labels.known.filter((each) => each.key === key && each.operator === "In");
  const isCommon = ({ values }: Requirement): boolean => values.some((value) => isOrdinaryLabel(key, value));
  return listed.filter((each) => !isCommon(each)).flatMap(({ values }) => values);
}

function admits({ known, gaps }: Requirements, pool: Pool): Answer {
  const answers = [...groupBy(known, ({ key }) => key)].map(([key, wanted]) => offers(pool, key, wanted));
  return all([...answers, unlessGaps(true, gaps)]);
}

/** Whether the pool's nodes can meet all that is `wanted` of one label. */
function offers(pool: Pool, key: string, wanted: readonly Requirement[]): Answer {
  const { labels, platform } = pool;
  const meetsWith = (operator: Requirement["operator"], ...values: string[]): Answer =>
    canMeet([...wanted, { key, operator, values, at: { span: pool.at } }]);
  const at = wanted[0]?.at.span ?? pool.at;
  if (key === NODE_NAME) {
    const name = nodeNameOf(pool);
    return name === undefined ? [{ reason: "node-name", at }] : meetsWith("In", name);
  }

  const own = labels.known.filter((each) => each.key === key);
  if (own.length > 0) return canMeet([...wanted, ...own]);
  if (labels.gaps.length > 0) return unlessGaps(false, labels.gaps);
  if (platform?.chooses?.test(key)) return meetsWith("Exists");
  if (!isSystemLabel(key)) return meetsWith("DoesNotExist");
  // Nearly every workload asks for Linux, and a pool that does not say is taken to run it.
  return (key === OS && meetsWith("In", "linux")) || [{ reason: "undeclared-label", at }];
}
