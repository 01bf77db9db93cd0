import type { Value } from "../../../base/value";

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
