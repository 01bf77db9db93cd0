import { quote } from "../../base/display";
import type { Patch } from "../../base/edit";
import { write } from "../../base/value";
import type { Entry, EntryField } from "../../model/lists/entry";
import { showTaint } from "../../model/pools/pool";
import { tolerationFor } from "../../model/workloads/toleration";
import { nearMissesOf, type Candidate, type Difference } from "../../placement/mismatch";
import { unsafeFix, type Fix, type Rule } from "../rule";
import { placedExample } from "../shared/examples";
import { setField } from "../shared/fixes";
import { allOf, capital } from "../shared/wording";
import { taintList, taintPlace, objectName } from "./wording";

const MOST_CANDIDATES = 3;

const tolerating = (value: string): string[] => [
  "tolerations:",
  `  - { key: dedicated, value: ${value}, effect: NoSchedule }`,
];

export const nearMissToleration: Rule = {
  id: "near-miss-toleration",
  severity: "warning",
  summary: "A toleration matches no known taint, but nearly matches one that keeps its workload off a pool.",
  explanation: `Kubernetes compares keys and values letter for letter, NoExecute does not cover NoSchedule, and a toleration with
neither a value nor \`operator: Exists\` matches only a taint with no value. A toleration that is off in one of these ways is
accepted, and does nothing.

An altogether different value is reported only where the workload selects that pool and can run on no other. The rule takes the
place of untolerated-taint for that taint.`,
  example: placedExample(tolerating("Batch"), tolerating("batch")),
  *checkPlacement(workload, cluster) {
    // Values for a chart that is not on disk name no workload.
    const pods = workload.unknownReceiver && workload.name === undefined ? "a pod that gets it" : objectName(workload);
    for (const { entry, candidates } of nearMissesOf(workload, cluster)) {
      const [best] = candidates;
      const { pool, taint, differences } = best;
      const reasons = differences.map((difference) => reasonFor(difference, entry, best));
      const offered = candidates.slice(0, MOST_CANDIDATES);
      yield {
        at: (partOf(differences, entry)?.field?.value ?? entry.written).origin,
        message: `This toleration does not match the taint ${taintList([taint])}: ${reasons.join(", and ")}. So ${pods} is kept off ${objectName(pool)}. ${correcting(best)}.`,
        related: offered.map((each) => taintPlace(each.taint, each.pool)),
        fixes: [
          ...offered.map((candidate) => correction(entry, candidate)),
          unsafeFix(`Also tolerate ${showTaint(taint)}`, workload.tolerate([tolerationFor(taint)])),
        ],
      };
    }
  },
};

/** The one field that is off, if it is written within the entry. Elsewhere, as in a local, it may be right for others. */
function partOf([only, ...others]: readonly Difference[], entry: Entry): EntryField | undefined {
  if (others.length > 0 || only === "no-value") return undefined;
  const part = only === "key-case" ? entry.key : only === "effect" ? entry.effect : entry.value;
  return part.field?.value.origin.span.file === entry.written.origin.span.file ? part : undefined;
}

function reasonFor(difference: Difference, { key, value, effect }: Entry, { taint }: Candidate): string {
  switch (difference) {
    case "key-case":
      return `the key ${quote(key.text ?? "")} differs in letter case`;
    case "value-case":
      return `the value ${quote(value.text ?? "")} differs in letter case`;
    case "value":
      return `it has the value ${quote(value.text ?? "")}`;
    case "no-value":
      return "it has neither a value nor the operator Exists";
    case "effect":
      return `${effect.text ?? ""} does not cover ${taint.effect ?? ""}`;
  }
}

function correcting({ differences, taint: { key = "", value = "", effect = "" } }: Candidate): string {
  const steps = differences.map((difference) => {
    if (difference === "no-value") return "set the operator to Exists";
    if (difference === "effect") return `change the effect to ${effect}`;
    if (difference === "key-case") return `change the key to ${quote(key)}`;
    return value ? `change the value to ${quote(value)}` : "remove the value";
  });
  return capital(allOf(steps));
}

function correction(entry: Entry, candidate: Candidate): Fix | undefined {
  const { key = "", value = "", effect = "" } = candidate.taint;
  const set = ({ field }: EntryField, to: string): Patch | undefined => write(field?.value, { op: "set", to });
  const remove = ({ field }: EntryField): (Patch | undefined)[] => (field ? [write(field, { op: "remove" })] : []);
  const patches = candidate.differences.flatMap((difference) => {
    switch (difference) {
      case "key-case":
        return set(entry.key, key);
      case "value-case":
      case "value":
        return value ? set(entry.value, value) : remove(entry.value);
      case "no-value":
        return setField(entry, entry.operator, "operator", "Exists");
      case "effect":
        // Only NoExecute may have a time limit.
        return [set(entry.effect, effect), ...(entry.seconds.text ? remove(entry.seconds) : [])];
    }
  });
  return unsafeFix(correcting(candidate), ...patches);
}
