// When a pod has to leave a node. Of its tolerations that match a NoExecute taint, the first decides.
import { counted } from "../base/display";
import { DAEMON_TOLERATIONS } from "../catalog/admission";
import { matches, type Toleration, type WrittenToleration } from "../model/workloads/toleration";
import { code, say, type Inline, type Line } from "./prose";

const NO_EXECUTE = "NoExecute";

const UNITS = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const;

/** `above` are the entries that come before it in its list. */
export function evictionUnder(held: WrittenToleration, above: readonly Toleration[], isDaemon: boolean): Line {
  const { key, operator, value, effect, at } = held;
  if (effect === undefined) return [];
  if (effect !== "" && effect !== NO_EXECUTE)
    return say`A ${code(effect)} taint evicts no pod. This entry is no shield against ${code(NO_EXECUTE)}, which does.`;

  // It stands for all that the entry matches, so what is left open is unknown.
  const isExact = operator === "" || operator === "Equal";
  const taint = { key: key === "" ? undefined : key, value: isExact ? value : undefined, effect: NO_EXECUTE, at };
  const rivals = above.filter((other) => matches(other, taint) !== false);
  const [first] = rivals;
  const lead = say`Once a node has such a ${code(NO_EXECUTE)} taint, the pod`;
  if (first && matches(first, taint) === true)
    return say`${lead} ${fate(first)}: the first match decides, and that is the entry at ${placeOf(first)}.`;
  if (isDaemon && isOverwritten(held))
    return say`${lead} is never evicted: the DaemonSet controller takes the time limit off this entry.`;

  const rival = rivals.find(({ seconds }) => seconds !== held.seconds);
  const exception = rival
    ? say` The first match decides, so where the entry at ${placeOf(rival)} matches too, the pod ${fate(rival)}.`
    : [];
  return say`${lead} ${fate(held)}.${exception}`;
}

function isOverwritten({ key, operator, effect, seconds }: Toleration): boolean {
  const isTwin = DAEMON_TOLERATIONS.some((each) => each.key === key && each.effect === effect);
  return isTwin && operator === "Exists" && seconds !== "";
}

/** To follow "the pod". */
export function fate({ seconds }: Toleration): string {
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
