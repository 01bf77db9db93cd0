// `computed_fields`, by which a `kubernetes_manifest` lets the cluster change a part of its object.
import type { Patch } from "../../../base/edit";
import { isString, write, type Value } from "../../../base/value";
import { DEFAULT_COMPUTED_FIELDS } from "../../../catalog/terraform/resources";
import { setArgument } from "../../../lang/hcl/edit/resources";
import { isWhollyKnown } from "../../../lang/hcl/evaluate/values";
import { isOverridden } from "../../../lang/hcl/modules/module";
import type { Exemption } from "../../../model/facts/managed-list";
import { givenArgument, type LiveBlock } from "../arguments";

/** Field names and indexes. An index that is unknown is NaN. */
export type Steps = readonly (string | number)[];

export class ComputedFields {
  private readonly given: Value | undefined;

  constructor(private readonly resource: LiveBlock) {
    this.given = givenArgument(resource, "computed_fields");
  }

  /** Whether the place, or one around it, may be listed. `["name"]` names a key of a map, which a known kind has none of on the way. */
  mayCover(place: Steps, hasSchema: boolean): boolean {
    const { given } = this;
    if (!given) return false;
    if (given.kind !== "list" || !isWhollyKnown(given)) return true;
    return given.items.filter(isString).some(({ text }) => {
      const steps = (hasSchema ? text : text.replace(/\["(.*?)"\]/g, ".$1")).match(/\[.*?\]|[^.[\s]+/g) ?? [];
      return steps.length <= place.length && steps.every((step, index) => mayName(step, place[index]));
    });
  }

  exemption(list: Steps): Exemption {
    const address = list
      .map((step) => (typeof step === "number" ? `[${step}]` : `.${step}`))
      .join("")
      .slice(1);
    return { setting: "computed_fields", address, add: () => this.add(address) };
  }

  private add(address: string): Patch | undefined {
    const { given, resource } = this;
    if (given) return write(given, { op: "append", entries: [address] });
    const entries = [...DEFAULT_COMPUTED_FIELDS, address];
    return isOverridden(resource.block) ? undefined : setArgument(resource.block, "computed_fields", entries);
  }
}

function mayName(written: string, step: string | number | undefined): boolean {
  if (typeof step !== "number") return written === step;
  return Number.isNaN(step) ? written.startsWith("[") : written === `[${step}]`;
}
