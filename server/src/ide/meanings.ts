// What a toleration, a taint or a key means, whatever else is in scope.
import { DAEMON_TOLERATIONS, DEFAULT_TOLERATIONS } from "../catalog/admission";
import { findWellKnownKey, RETIRED_KEYS } from "../catalog/taint-keys";
import { showTaint, type Pool, type Taint } from "../model/pools/pool";
import type { Toleration } from "../model/workloads/toleration";
import type { Workload } from "../model/workloads/workload";
import { code, say, type Line, type Paragraph } from "./prose";

/** By the effect as a Node spells it. */
export const EFFECT_MEANINGS: Readonly<Record<string, string>> = {
  NoSchedule: "Keeps new pods off unless they tolerate it. Pods that are already there stay.",
  PreferNoSchedule: "Has the scheduler try other nodes first for pods that do not tolerate it. It blocks none.",
  NoExecute: "Keeps new pods off unless they tolerate it, and evicts the running pods that do not.",
};

export function tolerationMeaning(held: Toleration): Line {
  const { key, effect } = held;
  const ofEffect =
    effect === undefined
      ? ["an effect that is not known here"]
      : effect
        ? say`the effect ${code(effect)}`
        : ["any effect"];
  if (key === "")
    return effect === ""
      ? ["Tolerates every taint, so no taint keeps the pod off a node."]
      : say`Tolerates every taint with ${ofEffect}, whatever its key and value.`;
  const taint = key === undefined ? ["a taint whose key is not known here"] : say`the taint ${code(key)}`;
  return say`Tolerates ${taint}, with ${valueTaken(held)} and ${ofEffect}.`;
}

export function taintMeaning(taint: Taint): Line {
  const { effect, isStartup } = taint;
  const meaning = EFFECT_MEANINGS[effect ?? ""] ?? "Its effect is not known here.";
  const startup = isStartup
    ? " It is taken off a new node once that is ready, so no workload needs to tolerate it."
    : "";
  return say`${code(showTaint(taint))} \u00b7 ${meaning}${startup}`;
}

/** Who sets a well-known key, and which pods tolerate it unasked. None for any other key. */
export function keyMeaning(key: string | undefined): Paragraph[] {
  if (key === undefined) return [];
  const retired = RETIRED_KEYS.find((each) => each.key === key);
  if (retired) {
    const since = `Since Kubernetes 1.${retired.retired} nodes get`;
    return [{ line: say`${code(key)} is retired. ${since} ${code(retired.successor)} in its place.` }];
  }
  const known = findWellKnownKey(key);
  return known ? [{ line: say`${code(key)} is set by ${known.setBy}.${toleratedUnasked(key)}` }] : [];
}

export function memberName(member: Pool | Workload): Line {
  const { resourceKind, name } = member;
  const variant = member.kind === "workload" && member.variant !== undefined ? say` with ${code(member.variant)}` : [];
  return name === undefined ? say`${resourceKind}${variant}` : say`${resourceKind} ${code(name)}${variant}`;
}

function valueTaken({ operator, value }: Toleration): Line {
  if (operator === "Exists") return ["any value"];
  if (operator === undefined || value === undefined) return ["a value that is not known here"];
  if (operator === "Gt" || operator === "Lt")
    return say`a whole number ${operator === "Gt" ? "above" : "below"} ${code(value)} for its value`;
  return value === "" ? ["no value"] : say`the value ${code(value)}`;
}

function toleratedUnasked(key: string): string {
  const { keys, effect, seconds } = DEFAULT_TOLERATIONS;
  if (keys.includes(key))
    return ` Unless a pod says otherwise, it tolerates the ${effect} taint for ${seconds} seconds. A DaemonSet's pods do so with no limit.`;
  const daemon = DAEMON_TOLERATIONS.find((each) => each.key === key);
  return daemon
    ? ` A DaemonSet's pods${daemon.needsHostNetwork ? " on the host's network" : ""} tolerate it unasked.`
    : "";
}
