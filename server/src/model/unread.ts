// Text that cannot be read may hold any member that it speaks of.
import type { NotChecked } from "../base/limits";
import type { Span } from "../base/span";
import { mentionsPool, mentionsSelector, mentionsWorkloadKind } from "../catalog/placement-keywords";
import type { CatalogSettings } from "../catalog/settings";
import { unreadPool } from "./pools/pool";
import { UNKNOWN_REQUIREMENTS } from "./requirement";
import type { Member, Workload } from "./workloads/workload";

interface Unread {
  readonly owner: string;
  readonly at: Span;
  readonly name?: string;
  readonly refusal?: NotChecked;
}

export function unreadMembers(text: string, about: Unread, settings: CatalogSettings): Member[] {
  const pools = mentionsPool(text, settings)
    ? [{ ...unreadPool(about.owner, about.at, about.name), refusal: about.refusal }]
    : [];
  return [...pools, ...unreadWorkloads(text, about)];
}

/** One that stands for them all, if the text speaks of any. */
export function unreadWorkloads(text: string, { owner, at, name, refusal }: Unread): Workload[] {
  if (!mentionsWorkloadKind(text)) return [];
  return [
    {
      kind: "workload",
      owner,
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
