// What only an object from a running cluster has, as `kubectl get` prints it.
import { isTrue, itemsAt, stringAt, valueAt, type Value } from "../../base/value";
import { SERVER_FIELDS } from "../../catalog/pools/live-nodes";
import { hasAnyOf } from "../server-fields";
import type { ObjectName } from "./toleration";

export interface Live {
  /** Its controller. */
  readonly owner?: ObjectName;
  /** Why the scheduler has not bound it, in the scheduler's words. */
  readonly schedulerMessage?: string;
}

const SIGNS = [...SERVER_FIELDS, ["status", "phase"]];

/** Undefined for an object that someone has written. */
export function liveOf(object: Value): Live | undefined {
  if (!hasAnyOf(object, SIGNS)) return undefined;
  const owners = itemsAt(object, "metadata", "ownerReferences");
  const isController = (owner: Value): boolean => {
    const flag = valueAt(owner, "controller");
    return flag?.kind === "scalar" && isTrue(flag);
  };
  const owner = owners.find(isController) ?? owners[0];
  const resourceKind = stringAt(owner, "kind");
  const scheduled = itemsAt(object, "status", "conditions").find((each) => stringAt(each, "type") === "PodScheduled");
  return {
    owner: resourceKind === undefined ? undefined : { resourceKind, name: stringAt(owner, "name") },
    schedulerMessage: stringAt(scheduled, "message"),
  };
}
