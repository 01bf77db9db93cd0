// The sentence for one change to placement.
import { groupBy } from "../../base/collections";
import { counted, quote } from "../../base/display";
import { isOfPool, type Cause } from "../../placement/changes/changes";
import { allOf } from "../shared/wording";

export interface ShownEffect {
  readonly kind: string;
  readonly name: string | undefined;
  readonly namespace: string | undefined;
  readonly variant: string | undefined;
  /** Else the files do not say whether it goes to the cluster. */
  readonly isAssigned: boolean;
  readonly loses: readonly (string | undefined)[];
  readonly gains: readonly (string | undefined)[];
  readonly isStranded: boolean;
}

interface Told {
  /** How the sentence begins. */
  readonly subject: string;
  readonly cause: Cause;
  readonly workloads: readonly ShownEffect[];
  readonly unknown: number;
}

/** A new pool without taints is open to most workloads, and to name them all would bury the rest. */
const MOST_GAINERS = 6;

export function sentenceOf({ subject, cause, workloads, unknown }: Told, clusters: readonly string[]): string {
  const where = clusters.length > 0 ? ` in ${allOf(clusters.map(quote))}` : "";
  const clauses = isOfPool(cause) ? poolClauses(workloads) : workloadClauses(workloads);
  const unsure = counted(unknown, workloads.length > 0 ? "other workload" : "workload");
  if (unknown > 0) clauses.push(isOfPool(cause) ? `has an unknown effect on ${unsure}` : "has an unknown effect");
  const last = clauses.length - 1;
  const does = clauses.map((clause, index) => (index > 0 && index === last ? `and ${clause}` : clause)).join(", ");
  const unassigned = new Set(workloads.filter(({ isAssigned }) => !isAssigned).map(fullName)).size;
  const note =
    unassigned > 0 ? ` For ${counted(unassigned, "workload")} here, the files do not say which cluster is meant.` : "";
  return `${subject}${where} ${does}.${note}`;
}

function poolClauses(workloads: readonly ShownEffect[]): string[] {
  const names = namesOf(workloads);
  const those = (test: (effect: ShownEffect) => boolean): string[] => [
    ...new Set(workloads.flatMap((effect, index) => (test(effect) ? (names[index] ?? []) : []))),
  ];
  const stranded = those(({ isStranded }) => isStranded);
  const losers = those(({ loses, isStranded }) => loses.length > 0 && !isStranded);
  const gainers = those(({ gains }) => gains.length > 0);
  const rest = gainers.length > MOST_GAINERS ? gainers.splice(MOST_GAINERS - 1) : [];
  if (rest.length > 0) gainers.push(counted(rest.length, "other workload"));
  return [
    stranded.length > 0 ? `strands ${allOf(stranded)}` : "",
    losers.length > 0 ? `takes ${allOf(losers)} off that pool` : "",
    gainers.length > 0 ? `lets ${allOf(gainers)} onto that pool` : "",
  ].filter(Boolean);
}

/** They all lose and gain the same. */
function workloadClauses(workloads: readonly ShownEffect[]): string[] {
  const { loses = [], gains = [], isStranded = false } = workloads[0] ?? {};
  const them = new Set(namesOf(workloads)).size > 1 ? "them" : "it";
  return [
    loses.length > 0 ? `takes ${them} off ${allOf(loses.map(poolName))}` : "",
    isStranded ? `so strands ${them}` : "",
    gains.length > 0 ? `lets ${them} onto ${allOf(gains.map(poolName))}` : "",
  ].filter(Boolean);
}

export function poolName(name: string | undefined): string {
  return name === undefined ? "a pool of unknown name" : quote(name);
}

/** A bare name, unless several have it. */
export function namesOf(workloads: readonly ShownEffect[]): string[] {
  const byName = groupBy(workloads, ({ name }) => name);
  return workloads.map((each) => {
    const isShared = new Set(byName.get(each.name)?.map(fullName)).size > 1;
    return isShared || each.name === undefined ? fullName(each) : quote(each.name);
  });
}

export function fullName({ kind, name, namespace, variant }: ShownEffect): string {
  const own = name === undefined ? `a ${kind} of unknown name` : quote(namespace ? `${namespace}/${name}` : name);
  const notes = [name === undefined ? undefined : kind, variant].filter(Boolean);
  return notes.length > 0 ? `${own} (${notes.join(", ")})` : own;
}
