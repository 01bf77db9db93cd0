// Computes the values that a module's expressions name: `var.x`, `local.x` and `module.x`.
import type { Field, Value } from "../../../base/value";
import { list, map, unknown } from "../evaluate/values";
import type { Block } from "../syntax/ast";
import { attributeOf, labelOf, spanOf } from "../syntax/walk";
import type { Module } from "./module";

interface Slot {
  value?: Value | undefined;
  isInCycle?: boolean;
}

/** The variables, locals and outputs of one module instance, each computed when first read. */
export class NamedValues {
  private readonly slots = new Map<string, Slot>();
  /** The slots that are being computed, here or in any other instance under the same root. */
  private readonly pending: Slot[];

  constructor(caller?: NamedValues) {
    this.pending = caller?.pending ?? [];
  }

  /** Terraform gives no value to anything in a cycle, so all of it is undefined, whichever part is read first. */
  get(name: string, compute: () => Value | undefined): Value | undefined {
    const slot = this.slots.get(name) ?? this.fill(name, compute);
    const depth = this.pending.indexOf(slot);
    if (depth >= 0) for (const each of this.pending.slice(depth)) each.isInCycle = true;
    return slot.isInCycle ? undefined : slot.value;
  }

  private fill(name: string, compute: () => Value | undefined): Slot {
    const slot: Slot = {};
    this.slots.set(name, slot);
    this.pending.push(slot);
    try {
      slot.value = compute();
    } finally {
      this.pending.pop();
    }
    return slot;
  }
}

export interface Child {
  readonly module: Module;
  /** Its index or key. Undefined if the call has no `count` or `for_each`, or an unknown one. */
  readonly instanceKey: string | undefined;
  output(declaration: Block): Value | undefined;
}

export interface Children<T extends Child> {
  readonly instances: readonly T[];
  readonly partial: boolean;
}

/**
 * `module.NAME`: an object of outputs, or with `count` a list of those, or with `for_each` a map. `keys` follow the
 * name in the reference. What they do not select is not computed, and so closes no cycle.
 */
export function valueOfCall(
  call: Block,
  { instances, partial }: Children<Child>,
  keys: readonly (string | undefined)[],
): Value {
  const origin = { span: spanOf(call, call.labels[0]) };
  const outputsOf = (child: Child, wanted: string | undefined): Value => {
    const declarations = child.module.blocks("output").filter((each) => (wanted ?? labelOf(each)) === labelOf(each));
    const fields = declarations.map((each) => ({
      name: labelOf(each),
      origin,
      value: child.output(each) ?? unknown(origin),
    }));
    return map(fields, origin, !child.module.isWhole);
  };
  const isMap = attributeOf(call, "for_each") !== undefined;
  if (!isMap && !attributeOf(call, "count")) return instances[0] ? outputsOf(instances[0], keys[0]) : unknown(origin);

  const fields = instances.flatMap((child): Field[] => {
    const name = child.instanceKey;
    if (name === undefined) return [];
    return [{ name, origin, value: (keys[0] ?? name) === name ? outputsOf(child, keys[1]) : unknown(origin) }];
  });
  if (partial && fields.length === 0) return unknown(origin);
  return isMap
    ? map(fields, origin, partial)
    : list(
        fields.map(({ value }) => value),
        origin,
        partial,
      );
}
