// Whether text may hold a member of placement. Every file of a scope is asked, so this has to be cheap.
import { KINDS } from "./kubernetes";
import { KINDLESS_DOCUMENTS, tellingPaths } from "./kindless";
import type { CatalogSettings } from "./settings";

const POOL = kindPattern(KINDS.flatMap(({ pool, kinds }) => (pool ? kinds : [])));
/** For each path that gives away a pool with no kind, the keys along it. */
const KINDLESS = KINDLESS_DOCUMENTS.flatMap(tellingPaths).map((path) =>
  path.map((name) => new RegExp(String.raw`\b${name.replace("+", "\\+")}["']?\s*:`)),
);
const WORKLOAD = kindPattern(KINDS.flatMap(({ pods, kinds }) => (pods ? kinds : [])));
const GRANT = kindPattern(["RuntimeClass"]);
const SELECTS = /node_?(Selector|Affinity)|runtime_?Class_?Name/i;

export function mentionsPool(text: string, { resources }: CatalogSettings): boolean {
  if (POOL.test(text) || KINDLESS.some((keys) => keys.every((key) => key.test(text)))) return true;
  return resources.some(({ pool, kinds }) => pool && kinds.some((kind) => text.includes(kind)));
}

export function mentionsGrant(text: string): boolean {
  return GRANT.test(text);
}

export function mentionsWorkload(text: string): boolean {
  return WORKLOAD.test(text) || mentionsSelector(text);
}

export function mentionsSelector(text: string): boolean {
  return SELECTS.test(text);
}

/** In YAML, JSON or HCL. */
function kindPattern(kinds: readonly string[]): RegExp {
  return new RegExp(String.raw`\bkind["']?\s*[:=]\s*["']?(${kinds.join("|")})(List)?\b`);
}
