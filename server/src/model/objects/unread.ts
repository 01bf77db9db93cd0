// Stand-ins for the pools and workloads that may be in text that cannot be read.
import type { NotChecked } from "../../base/limits";
import type { Span } from "../../base/span";
import { mentionsPool, mentionsSelector, mentionsWorkloadKind } from "../../catalog/placement-keywords";
import type { CatalogSettings } from "../../catalog/settings";
import type { Gap } from "../gap";
import type { ClusterObject } from "./cluster-objects";
import { unreadPool } from "../pools/pool";
import { unknownRequirements } from "../requirement";
import type { Workload } from "../workloads/workload";

interface UnreadText {
  readonly resourceKind: string;
  readonly at: Span;
  readonly name?: string;
  readonly gap: Gap;
}

export function unreadObjects(text: string, unread: UnreadText, settings: CatalogSettings): ClusterObject[] {
  const { resourceKind, at, name, gap } = unread;
  const pools = mentionsPool(text, settings) ? [{ ...unreadPool(resourceKind, gap, name), at }] : [];
  return [...pools, ...unreadWorkloads(text, unread)];
}

/** One that stands for them all, if the text mentions any. */
export function unreadWorkloads(text: string, { resourceKind, at, name, gap: given }: UnreadText): Workload[] {
  if (!mentionsWorkloadKind(text)) return [];
  // A workload that selects no pool has no finding about placement to lose.
  const gap = mentionsSelector(text) ? given : { ...given, notChecked: undefined };
  return [
    {
      kind: "workload",
      resourceKind,
      name,
      namespace: undefined,
      at,
      unread: gap,
      tolerations: { known: [], gaps: [gap] },
      selector: unknownRequirements(gap),
      terms: [],
      hostNetwork: [gap],
      resources: [],
      tolerate: () => undefined,
    },
  ];
}

/** What could not be read of an object, where findings about placement may be lost by that. */
export function unreadPartsOf(object: ClusterObject): NotChecked[] {
  const { gaps } = object.kind === "pool" ? object.labels : object.tolerations;
  return gaps.flatMap(({ notChecked }) => notChecked ?? []);
}
