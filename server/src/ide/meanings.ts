// The sentences of hover and completion that say what a toleration, a taint or a key means.
import { counted } from "../base/display";
import { DAEMON_TOLERATIONS, DEFAULT_TOLERATIONS } from "../catalog/admission";
import { findWellKnownKey, RETIRED_KEYS } from "../catalog/taint-keys";
import { showTaint, type Pool, type Taint } from "../model/pools/pool";
import { matches, type Toleration, type WrittenToleration } from "../model/workloads/toleration";
import type { Workload } from "../model/workloads/workload";
import { code, say, type Inline, type Line, type Paragraph } from "./prose";

/** By the effect as a Node spells it. */
export const EFFECT_MEANINGS: Readonly<Record<string, string>> = {
  NoSchedule: "Keeps new pods off unless they tolerate it. Pods that are already there stay.",
  PreferNoSchedule: "Has the scheduler try other nodes first for pods that do not tolerate it. It blocks none.",
  NoExecute: "Keeps new pods off unless they tolerate it, and evicts the running pods that do not.",
};

export function tolerationMeaning(toleration: Toleration): Line {
  const { key, effect } = toleration;
  if (key === "" && effect === "") return ["Tolerates every taint, so no taint keeps the pod off a node."];
  const known = effect ? say`the effect ${code(effect)}` : "any effect";
  const ofEffect = effect === undefined ? "an effect that is not known here" : known;
  if (key === "") return say`Tolerates every taint with ${ofEffect}, whatever its key and value.`;
  const taint = key === undefined ? "a taint whose key is not known here" : say`the taint ${code(key)}`;
  return say`Tolerates ${taint}, with ${valueTaken(toleration)} and ${ofEffect}.`;
}

export function taintMeaning(taint: Taint): Line {
  const meaning = EFFECT_MEANINGS[taint.effect ?? ""] ?? "Its effect is not known here.";
  const startup = " It is taken off a new node once that is ready, so no workload needs to tolerate it.";
  return say`${code(showTaint(taint))} \u00b7 ${meaning}${taint.isStartup ? startup : ""}`;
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

export function describeObject(object: Pool | Workload): Line {
  const { resourceKind, name } = object;
  const variant = object.kind === "workload" && object.variant !== undefined ? say` with ${code(object.variant)}` : [];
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
  const where = daemon?.needsHostNetwork ? " on the host's network" : "";
  return daemon ? ` A DaemonSet's pods${where} tolerate it unasked.` : "";
}

const NO_EXECUTE = "NoExecute";

const UNITS = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const;

/** When the pod has to leave a node. The first match decides, so the entries `above` this one in its list count too. */
export function evictionMeaning(toleration: WrittenToleration, above: readonly Toleration[], isDaemon: boolean): Line {
  const { key, operator, value, effect, at } = toleration;
  if (effect === undefined) return [];
  if (effect !== "" && effect !== NO_EXECUTE)
    return say`A ${code(effect)} taint evicts no pod. This entry is no shield against ${code(NO_EXECUTE)}, which does.`;

  // One taint stands for all that the entry matches, with unknown parts where the entry takes any.
  const isExact = operator === "" || operator === "Equal";
  const taint = { key: key === "" ? undefined : key, value: isExact ? value : undefined, effect: NO_EXECUTE, at };
  const rivals = above.filter((other) => matches(other, taint) !== false);
  const [first] = rivals;
  const lead = say`Once a node has such a ${code(NO_EXECUTE)} taint, the pod`;
  if (first && matches(first, taint) === true)
    return say`${lead} ${evictionPhrase(first)}: the first match decides, and that is the entry at ${placeOf(first)}.`;
  if (isDaemon && isOverwritten(toleration))
    return say`${lead} is never evicted: the DaemonSet controller takes the time limit off this entry.`;

  const rival = rivals.find(({ seconds }) => seconds !== toleration.seconds);
  const exception = rival
    ? say` The first match decides, so where the entry at ${placeOf(rival)} matches too, the pod ${evictionPhrase(rival)}.`
    : [];
  return say`${lead} ${evictionPhrase(toleration)}.${exception}`;
}

function isOverwritten({ key, operator, effect, seconds }: Toleration): boolean {
  const isTwin = DAEMON_TOLERATIONS.some((each) => each.key === key && each.effect === effect);
  return isTwin && operator === "Exists" && seconds !== "";
}

/** Worded to follow "the pod". */
export function evictionPhrase({ seconds }: Toleration): string {
  if (seconds === undefined) return "is evicted after a time that is not known here";
  if (seconds === "") return "is never evicted for it";
  const count = Number(seconds);
  if (count <= 0) return "is evicted at once";
  const unit = UNITS.find(([, size]) => count % size === 0);
  return `is evicted after ${counted(count, "second")}${unit ? ` (${counted(count / unit[1], unit[0])})` : ""}`;
}

function placeOf({ at }: Toleration): Inline {
  return at ? { place: at } : "an earlier place";
}
