// The stages of the charts that are being edited, for the next inspection to take over what has not changed.
import type { Project } from "../project";
import type { TemplateRenderer } from "./renderer";

/** By release, instance and template. */
export type Renderers = Map<string, TemplateRenderer>;

/** Of inspections. Each holds all of its renderings. */
const MOST_KEPT = 64;

/**
 * Gives the stages that the last inspection under this name left, and keeps `next` in their place. Most charts are
 * inspected only once, so nothing is kept of the first time. Any stage will do, since `Stage.inherit` checks it.
 */
export function exchangeRenderers(name: string, next: Renderers, project: Project): Renderers | undefined {
  const { seen, kept } = project.memo("stages", () => ({
    seen: new Set<string>(),
    kept: new Map<string, Renderers>(),
  }));
  const last = kept.get(name);
  kept.delete(name);
  if (seen.has(name)) kept.set(name, next);
  seen.add(name);
  const [oldest] = kept.keys();
  if (oldest !== undefined && kept.size > MOST_KEPT) kept.delete(oldest);
  return last;
}
