// The rows that the `resources` setting makes.
import { CLOUD_EFFECTS, EFFECTS, NODE_TAINTS, POD_TOLERATIONS, type Dialect, type ListKind } from "./dialects";
import { EACH, showPath } from "./path";
import { ROOT, type PoolShape } from "./pool-shape";
import type { Kind, ListPlace } from "./resource";

export const KUBERNETES_DIALECTS: Readonly<Record<ListKind, Dialect>> = {
  tolerations: POD_TOLERATIONS,
  taints: NODE_TAINTS,
};

export const OWN_FORMS = ["list", "map", "strings", "table"] as const;
export const SPELLINGS = ["kubernetes", "cloud"] as const;

export function ownDialect(form: Dialect["form"], spelling: (typeof SPELLINGS)[number]): Dialect {
  const effects = spelling === "cloud" ? CLOUD_EFFECTS : EFFECTS;
  const reader = "the tool that reads it";
  return { ...NODE_TAINTS, form, tableTakes: "bare-effect", effects, decoder: reader, validator: reader };
}

export function ownKind(kind: string, group: string | undefined, lists: readonly ListPlace[]): Kind {
  // Each entry of a list on the way to the taints is a pool. Nothing says where its labels are.
  const homes = lists.flatMap(({ path, dialect }) =>
    dialect.holds === "taints" ? [path.slice(0, path.lastIndexOf(EACH) + 1)] : [],
  );
  const pool = [...new Map(homes.map((each) => [showPath(each), each])).values()].map((each): PoolShape => ({
    each,
    name: ["name"],
    defaultName: [ROOT, "metadata", "name"],
    labels: [],
    open: true,
  }));
  const groups = group === undefined ? undefined : [group];
  return { kinds: [kind], groups, lists, complete: false, pool: pool.length > 0 ? pool : undefined };
}
