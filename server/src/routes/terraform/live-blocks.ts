import { withoutBlanks } from "../../terraform/evaluate/placeholders";
import { expandDynamic } from "../../terraform/modules/expansion";
import { blocksOf, isDynamic, nameOf } from "../../terraform/syntax/walk";
import type { Value } from "../../values/value";
import { argumentOf, type Live } from "./documents/arguments";

/** A resource or a nested block, with the scope of one instance. */
export type LiveBlock = Pick<Live, "block" | "scope">;

/** Those that are known to exist. */
export function nestedIn({ block, scope }: LiveBlock, type: string): LiveBlock[] {
  return block.items.flatMap((item): LiveBlock[] => {
    if (item.kind !== "block" || nameOf(item) !== type) return [];
    if (!isDynamic(item)) return [{ block: item, scope }];
    const turns = expandDynamic(item, scope).instances.filter(({ standsIn }) => !standsIn);
    return blocksOf(item, "content").flatMap((content) => turns.map((turn) => ({ block: content, scope: turn.scope })));
  });
}

/** An argument, with each placeholder in it unknown. */
export function settingOf(block: LiveBlock, name: string): Value | undefined {
  const value = argumentOf(block, name);
  return value && withoutBlanks(value);
}
