// Says in which builds and clusters a finding holds.
import { allDefined } from "../base/collections";
import { counted, quote } from "../base/display";
import { allOf } from "../rules/shared/wording";

/** A part is undefined if there is no other to tell it from. */
export interface Occurrence {
  readonly build?: string;
  readonly cluster?: string;
  /** See `Problem.pools`. */
  readonly pools?: readonly string[];
}

const MOST_NAMES = 4;

/** A sentence to follow the message, with its leading space. Empty if there is nothing to name. The first has the message. */
export function whereItHolds(occurrences: readonly Occurrence[]): string {
  const [builds, clusters] = [namesOf(occurrences, "build"), namesOf(occurrences, "cluster")];
  const parts = [
    ...(builds.length > 0 ? [`for ${someOf(builds, "build")}`] : []),
    ...(clusters.length > 0
      ? [`in the cluster${clusters.length > 1 ? "s" : ""} ${someOf(clusters.map(quote), "cluster")}`]
      : []),
  ];
  const named = new Set(occurrences[0]?.pools);
  const others = [...new Set(occurrences.flatMap(({ pools = [] }) => pools))].filter((pool) => !named.has(pool));
  const more = others.length > 0 ? ` It also holds for ${someOf(others, "pool")}.` : "";
  return (parts.length === 0 ? "" : ` This holds ${parts.join(", ")}.`) + more;
}

/** A message as it was before `whereItHolds` was added to it. */
export function withoutOccurrences(message: string): string {
  return message.replace(/ (?:This|It also) holds (?:for|in the cluster).*$/s, "");
}

/** None if one occurrence has no name, since the others would seem to be all. */
function namesOf(occurrences: readonly Occurrence[], part: "build" | "cluster"): string[] {
  const names = allDefined(occurrences.map((each) => each[part])) ?? [];
  return [...new Set(names)].sort();
}

function someOf(names: readonly string[], noun: string): string {
  const shown = names.length > MOST_NAMES ? names.slice(0, MOST_NAMES - 1) : names;
  const rest = names.length - shown.length;
  return allOf(rest > 0 ? [...shown, counted(rest, `other ${noun}`)] : shown);
}
