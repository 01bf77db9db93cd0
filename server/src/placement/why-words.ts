// The words for a `Why`, which the terminal and the editor only lay out. The editor's view bundles this file.
import { counted } from "../base/display";
import { fullName, headingName, taintName, VERDICTS } from "./grid";
import type { Advice, LivePod, PoolAnswer, Subject, Why } from "./why";

/** Plain text, and the place that it speaks of. */
export interface Line<Place> {
  readonly text: string;
  readonly at?: Place;
}

/** In the order of reading. */
export interface Account<Place> {
  /** Who is meant, and where. */
  readonly title: Line<Place>;
  /** Such as the workload that a live pod belongs to. */
  readonly about: readonly Line<Place>[];
  /** Like the scheduler's event. */
  readonly headline: string;
  readonly pools: readonly PoolAccount<Place>[];
  /** `code` is to be shown as it is, line by line. */
  readonly advice: readonly (Line<Place> & { readonly code: readonly string[] })[];
  readonly notes: readonly string[];
}

export interface PoolAccount<Place> extends Line<Place> {
  readonly verdict: PoolAnswer<Place>["verdict"];
  /** The verdict in words. */
  readonly label: string;
  readonly reasons: readonly Line<Place>[];
}

const MOST_NAMES = 3;

export function accountOf<Place>(why: Why<Place>): Account<Place> {
  return {
    title: titleOf(why),
    about: aboutOf(why),
    headline: headlineOf(why),
    pools: why.pools.map(poolAccountOf),
    advice: why.advice.map((advice, index, all) => ({
      text: (advice.isAlternative && !all[index - 1]?.isAlternative ? "Another way: " : "") + advice.message,
      at: advice.at,
      code: codeOf(advice),
    })),
    notes: notesOf(why),
  };
}

/** Such as "Deployment shop/web". */
export function subjectName(subject: Subject<unknown>): string {
  const { kind, namespace } = subject;
  return `${kind} ${namespace ? `${namespace}/` : ""}${fullName(subject)}`;
}

/** "a, b, c and 4 more" */
export function someOf(names: readonly string[], and = "and"): string {
  const shown = names.length > MOST_NAMES + 1 ? names.slice(0, MOST_NAMES) : names.slice(0, -1);
  const last = names.length > MOST_NAMES + 1 ? `${names.length - MOST_NAMES} more` : (names.at(-1) ?? "");
  return shown.length > 0 ? `${shown.join(", ")} ${and} ${last}` : last;
}

function titleOf<Place>({ workload, pods, clusters, isAssigned }: Why<Place>): Line<Place> {
  const subject = pods[0] ?? workload;
  const others = pods.length > 1 ? ` and ${pods.length - 1} more like it` : "";
  const where = clusters.length > 0 ? ` in ${someOf(clusters, isAssigned ? "and" : "or")}` : "";
  return { text: `${subject ? subjectName(subject) : ""}${others}${where}`, at: subject?.at };
}

function aboutOf<Place>({ workload, pods, podName }: Why<Place>): Line<Place>[] {
  if (workload && pods.length > 0) return [{ text: `Declared as the ${subjectName(workload)}.`, at: workload.at }];
  const { kind, name = "" } = pods[0]?.controller ?? {};
  if (kind) return [{ text: `Made by the ${kind} ${name}, which is not among the files.` }];
  return podName === undefined ? [] : [{ text: `${podName} is named like one of its pods.` }];
}

/** One sentence for the live nodes, and one for the pools that the files declare. */
export function headlineOf({ outcome, pools, pods, untriedNodes }: Why<unknown>): string {
  if (outcome === "bound") return boundTo(pods);
  const live = pools.flatMap((pool) => pool.nodes.map(() => reasonOf(pool)));
  const untried = new Array<string>(untriedNodes).fill("didn't satisfy plugin(s) [NodeAffinity]");
  const declared = pools.filter(({ nodes }) => nodes.length === 0).map((pool) => reasonOf(pool));
  const sentences = [...tallyOf([...live, ...untried], "node"), ...tallyOf(declared, "pool")];
  return sentences.join(" ") || "No node pool is known.";
}

function tallyOf(reasons: readonly string[], noun: string): string[] {
  const counts = new Map<string, number>();
  for (const reason of reasons) counts.set(reason, (counts.get(reason) ?? 0) + 1);
  const parts = [...counts].filter(([reason]) => reason).map(([reason, count]) => `${count} ${noun}(s) ${reason}`);
  const available = `${counts.get("") ?? 0}/${reasons.length} ${noun}s are available`;
  return reasons.length === 0 ? [] : [parts.length > 0 ? `${available}: ${parts.sort().join(", ")}.` : `${available}.`];
}

const CORDON = "node.kubernetes.io/unschedulable";

/** Empty if it fits. The scheduler counts a node under the first test that it fails, and tests taints before labels. */
function reasonOf({ verdict, blockers }: PoolAnswer<unknown>): string {
  if (verdict === "fits") return "";
  if (verdict === "unknown") return "cannot be judged";
  if (blockers.length === 0) return "didn't match Pod's node affinity/selector";
  return blockers.some(({ key }) => key === CORDON) ? "were unschedulable" : "had untolerated taint(s)";
}

function boundTo(pods: readonly LivePod<unknown>[]): string {
  const nodes = [...new Set(pods.flatMap(({ node }) => node ?? []))];
  return `Already bound to the ${nodes.length === 1 ? "node" : "nodes"} ${someOf(nodes)}.`;
}

function poolAccountOf<Place>(pool: PoolAnswer<Place>): PoolAccount<Place> {
  const { nodes, verdict, unmet, blockers, gaps, at } = pool;
  const isSelected = verdict !== "not-selected";
  const reasons = [
    ...unmet.map(({ requirement, found, at }) => ({
      text: `needs ${requirement}, and has ${found ?? "no such label"}`,
      at,
    })),
    ...blockers.flatMap(({ state, declaredAt, ...taint }) => [
      {
        text: `${isSelected ? "" : "also "}untolerated taint ${taintName(taint)}${state ? `: the node ${state}` : ""}`,
        at: taint.at,
      },
      ...(isSelected && declaredAt !== undefined ? [{ text: "which the files declare", at: declaredAt }] : []),
    ]),
    ...(isSelected || unmet.length > 0 ? [] : [{ text: "belongs to another environment of the same build" }]),
    ...gaps.map(({ reason, remedy, at }) => ({ text: `${reason} ${remedy}`, at })),
  ];
  const which = nodes.length > 1 ? counted(nodes.length, "node") : nodes.find((name) => name !== pool.name);
  return { text: fullName(pool) + (which ? ` (${which})` : ""), at, verdict, label: VERDICTS[verdict], reasons };
}

/** The new lines in the file's own language, if they are whole lines in one place. Else the tolerations as YAML. */
function codeOf({ tolerations, edits }: Advice<unknown>): string[] {
  if (tolerations.length === 0) return [];
  const [only, other] = edits;
  const lines = only && !other ? only.text.split(/\r?\n/).filter((line) => line.trim()) : [];
  if (lines.length > 1 && /^\r?\n|\n$/.test(only?.text ?? "")) {
    const indent = Math.min(...lines.map((line) => line.search(/\S/)));
    return lines.map((line) => line.slice(indent));
  }
  const fieldsOf = (toleration: Readonly<Record<string, string>>): string[] =>
    Object.entries(toleration).map(([name, text]) => `${name}: ${name === "value" ? JSON.stringify(text) : text}`);
  return tolerations.map((toleration) => `- { ${fieldsOf(toleration).join(", ")} }`);
}

function notesOf({ outcome, pools, pods, isAssigned, isComplete, untriedNodes }: Why<unknown>): string[] {
  const fitting = pools.filter(({ verdict }) => verdict === "fits");
  const lacksNode = pools.some(({ nodes }) => nodes.length > 0) && fitting.every(({ nodes }) => nodes.length === 0);
  const said = [...new Set(pods.flatMap(({ schedulerMessage }) => schedulerMessage ?? []))].slice(0, 1);
  const notes: [boolean, string][] = [
    [outcome === "bound", "If it is still Pending, the cause is on the node, such as an image or a volume."],
    [outcome === "fits", "Taints and node selection let it run. Resources, volumes and pod affinity are not judged."],
    [
      outcome !== "bound" && pools.length + untriedNodes === 0,
      "Give the pools' repository or the output of `kubectl get nodes -o yaml` too.",
    ],
    [
      lacksNode && fitting.length > 0,
      `It fits ${someOf(fitting.map(headingName))} as the files declare it, but no node is like that now.`,
    ],
    [outcome === "unknown" && pools.length > 0, "It may fit where the verdict is unknown."],
    [outcome === "no-fit" && !isComplete, "The cluster may have or make other nodes than these."],
    [
      outcome !== "bound" && !isAssigned,
      `The files do not say which cluster it ${pods.length > 0 ? "is in" : "goes to"}.`,
    ],
  ];
  return [
    ...said.map((text) => `The scheduler said: ${text}`),
    ...notes.flatMap(([holds, text]) => (holds ? text : [])),
  ];
}
