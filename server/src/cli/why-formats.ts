// Prints the answers of `taintlint why`.
import { groupsOf } from "../base/collections";
import type { Advice, PoolAnswer, Subject, Why } from "../placement/why";
import { accountOf, headlineOf, type Line, type PoolAccount } from "../placement/why-words";
import { aligned } from "./grid-text";
import { NOWHERE, placeName, type Place } from "./outcome";
import { printable, printableJson, undefinedAsNull } from "./terminal";

type Format = (answers: readonly Why<Place>[], nearestNames: readonly string[]) => string;

export const WHY_FORMATS = {
  text: (answers) => answers.map((why) => `${linesOf(why).map(printable).join("\n")}\n`).join("\n"),
  json: (answers, nearestNames) =>
    printableJson(
      { answers: answers.map(dataOf), nearestNames: answers.length > 0 ? [] : nearestNames },
      undefinedAsNull,
    ),
} satisfies Record<string, Format>;

function linesOf(why: Why<Place>): string[] {
  const { title, about, headline, pools, advice, notes } = accountOf(why);
  const steps = advice.flatMap(({ text, at, code }) => [
    text,
    ...indented([...(at ? [`at ${placeName(at)}`] : []), ...code]),
  ]);
  const blocks = [[...about.map(withPlace), headline], poolLines(pools), steps, notes].filter(
    ({ length }) => length > 0,
  );
  return [withPlace(title), ...indented(blocks.flatMap((block, index) => (index > 0 ? ["", ...block] : block)))];
}

/** A table with a row for each reason. Those that the pool above has too, such as one long gap, are not repeated. */
function poolLines(pools: readonly PoolAccount<Place>[]): string[] {
  const reasonsOf = ({ reasons }: PoolAccount<Place>): string[] => reasons.map(withPlace);
  const rows = groupsOf(pools, (pool) => [pool.label, ...reasonsOf(pool)].join("\n")).flatMap((like) =>
    like.flatMap((pool, index) => {
      const [first, ...rest] = index > 0 && pool.reasons.length > 0 ? ["the same"] : reasonsOf(pool);
      return [
        [pool.label, pool.text, first ?? (pool.at ? placeName(pool.at) : "")],
        ...rest.map((line) => ["", "", line]),
      ];
    }),
  );
  return aligned(rows);
}

function withPlace({ text, at }: Line<Place>): string {
  return at ? `${text}  ${placeName(at)}` : text;
}

function indented(lines: readonly string[]): string[] {
  return lines.map((line) => line && `  ${line}`);
}

/** A released interface, which docs/why.md describes. Every field is always there; what is unknown is null. */
function dataOf(why: Why<Place>): object {
  const { root, clusters, isAssigned, isComplete, workload, pods, podName, outcome, pools, untriedNodes, advice } = why;
  return {
    ...{ root, clusters, isAssigned, isComplete, podName, outcome, headline: headlineOf(why) },
    workload: workload && subjectData(workload),
    pods: pods.map((pod) => ({
      ...subjectData(pod),
      controller: pod.controller,
      node: pod.node,
      schedulerMessage: pod.schedulerMessage,
    })),
    pools: pools.map(poolData),
    untriedNodes,
    advice: advice.map(adviceData),
  };
}

function subjectData({ kind, name, namespace, variant, at }: Subject<Place>): object {
  return { kind, name, namespace, variant, ...NOWHERE, ...at };
}

function poolData({ kind, name, variant, at, nodes, verdict, unmet, blockers, gaps }: PoolAnswer<Place>): object {
  return {
    ...{ kind, name, variant, ...NOWHERE, ...at, nodes, verdict },
    unmet: unmet.map(({ requirement, found, at }) => ({ requirement, found, ...NOWHERE, ...at })),
    blockers: blockers.map(({ key, value, effect, addedBy, state, at, declaredAt }) => ({
      key,
      value,
      effect,
      addedBy,
      state,
      declaredAt,
      ...NOWHERE,
      ...at,
    })),
    gaps: gaps.map(({ reason, remedy, at }) => ({ reason, remedy, ...NOWHERE, ...at })),
  };
}

function adviceData({ kind, message, isAlternative, at, tolerations, edits }: Advice<Place>): object {
  const changes = edits.map(({ at, text }) => ({ ...at, text }));
  return { kind, message, isAlternative, ...NOWHERE, ...at, tolerations, edits: changes };
}
