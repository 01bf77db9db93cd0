// Text that cannot be read may hold any member that it speaks of.
import type { NotChecked } from "../base/limits";
import type { Span } from "../base/span";
import { mentionsPool, mentionsSelector, mentionsWorkloadKind } from "../catalog/placement-keywords";
import type { CatalogSettings } from "../catalog/settings";
import { unreadPool } from "./pools/pool";
import { UNKNOWN_REQUIREMENTS } from "./requirement";
import type { ClusterObject, Workload } from "./workloads/workload";

interface Unread {
  readonly resourceKind: string;
  readonly at: Span;
  readonly name?: string;
  readonly refusal?: NotChecked;
}

export function unreadObjects(text: string, about: Unread, settings: CatalogSettings): ClusterObject[] {
  const pools = mentionsPool(text, settings)
    ? [{ ...unreadPool(about.resourceKind, about.at, about.name), refusal: about.refusal }]
    : [];
  return [...pools, ...unreadWorkloads(text, about)];
}

/** One that stands for them all, if the text speaks of any. */
export function unreadWorkloads(text: string, { resourceKind, at, name, refusal }: Unread): Workload[] {
  if (!mentionsWorkloadKind(text)) return [];
  return [
    {
      kind: "workload",
      resourceKind,
      name,
      namespace: undefined,
      at,
      isUnread: true,
      // One that selects no pool is never stranded.
      refusal: mentionsSelector(text) ? refusal : undefined,
      tolerations: { known: [], isOpen: true },
      selector: UNKNOWN_REQUIREMENTS,
      terms: [],
      hostNetwork: undefined,
      resources: [],
      tolerate: () => undefined,
    },
  ];
}
