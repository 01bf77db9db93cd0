// The kubelet's flag and the autoscaler's tags, which are known by their names in whatever makes a machine.
import type { Field, MapValue, Value } from "../../../base/value";
import { NAMES_TAINTS, SCRIPT_SOURCE, TAGGED_TYPES, USER_DATA } from "../../../catalog/terraform/nodes";
import { evaluate } from "../../../lang/hcl/evaluate/evaluate";
import { withoutBase64 } from "../../../lang/hcl/evaluate/functions/encoding";
import { withoutBlanks } from "../../../lang/hcl/evaluate/placeholders";
import { list, map } from "../../../lang/hcl/evaluate/values";
import { localSourceOf } from "../../../lang/hcl/modules/module";
import type { Block, Expression, Item } from "../../../lang/hcl/syntax/ast";
import { labelOf, nameOf, nameRangeOf, spanOf, textOf } from "../../../lang/hcl/syntax/walk";
import { locateByName, valuesIn } from "../../../model/lists/by-name";
import type { ListSite } from "../../../model/lists/list-site";
import { expandNested, isLive, remoteCalls, type Live, type LiveBlock } from "../arguments";
import { withEffectsAtUse } from "../contested-effects";
import type { Plan } from "../plan";
import { isInKnownModule } from "./module-rows";

/** Their documents are judged as what they are. */
const DELIVERS_OBJECTS = /^(kubernetes|kubectl|helm)_/;

/** A resource, a data source or the call of a local module, with only those of its settings that a machine may get. */
export interface Machine extends Live {
  readonly given: MapValue;
}

export function* flagAndTagSites(plan: Plan): Iterable<ListSite> {
  const givers = [...plan.once(machines), ...plan.once(remoteCalls)].filter((each) => !isInKnownModule(each));
  for (const { block, given } of givers) yield* namedIn(given, labelOf(block));
}

export function namedIn(given: Value, resourceKind: string): ListSite[] {
  const settings = decoded(given);
  return locateByName(settings, resourceKind).map((site) => withEffectsAtUse(site, settings));
}

/** The value, followed by what its strings in Base64 stand for. */
export function decoded(given: Value): Value {
  const texts = valuesIn(given).flatMap((value) => (withoutBase64(value) === value ? [] : withoutBase64(value)));
  return withoutBlanks(list([given, ...texts], given.origin));
}

export function machines(plan: Plan): Machine[] {
  return (["resource", "data", "module"] as const)
    .flatMap((type) => [...plan.instances(type, isMachine)])
    .filter(isLive)
    .map((live) => ({ ...live, given: settingsOf(live, (item) => isWanted(item, live.block)) }));
}

function isMachine(block: Block): boolean {
  const isRead = block.type === "module" ? localSourceOf(block) !== undefined : !DELIVERS_OBJECTS.test(labelOf(block));
  return isRead && block.items.some((item) => isWanted(item, block));
}

function isWanted(item: Item, block: Block): boolean {
  const [name, type] = [nameOf(item), block.type === "module" ? "" : labelOf(block)];
  if (block.type === "data") return SCRIPT_SOURCE.test(type);
  if (TAGGED_TYPES.includes(type) && /^tags?$/.test(name)) return true;
  if (item.kind === "block") return item.items.some((inner) => isWanted(inner, block));
  return USER_DATA.test(name) || NAMES_TAINTS.test(textOf(item.value));
}

function settingsOf(live: LiveBlock, wants: (item: Item) => boolean): MapValue {
  const { block, scope } = live;
  const items = new Map(block.items.filter(wants).map((item) => [nameOf(item), item]));
  const fields = [...items].map(([name, item]): Field => {
    const origin = { span: spanOf(item, nameRangeOf(item)) };
    if (item.kind === "attribute") return { name, origin, value: evaluate(unzipped(item.value), scope) };
    const blocks = expandNested(live, name).blocks.map((inner) =>
      settingsOf(inner, name === "tag" ? () => true : wants),
    );
    return { name, origin, value: list(blocks, origin) };
  });
  return map(fields, { span: spanOf(block) });
}

function unzipped(expression: Expression): Expression {
  return expression.kind === "call" && expression.name === "base64gzip"
    ? (expression.args[0] ?? expression)
    : expression;
}
