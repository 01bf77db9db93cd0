// What there is instead, for a name that stands for nothing.
import type { Workload } from "../../model/workloads/workload";
import { distanceTo, topControllerOf } from "../../placement/names";
import { maskOf } from "../mask";
import type { Scope } from "../scope";
import { secretsOfObjects } from "../secrets";

const MOST_NAMES = 5;
/** A name that is this many edits farther off than the nearest is not worth showing. */
const MARGIN = 2;

export class NearNames {
  private nearest: { readonly name: string; readonly distance: number }[] = [];
  /** Whether some workloads cannot be read, or their names cannot be computed. */
  hasUnnamed = false;

  constructor(private readonly typed: string | undefined) {}

  /** Each as `taintlint why` takes it, the nearest first. */
  get names(): string[] {
    const least = this.nearest[0]?.distance ?? 0;
    return this.nearest.filter(({ distance }) => distance <= least + MARGIN).map(({ name }) => name);
  }

  /** A live pod stands for its controller. */
  note(workload: Workload, scope: Scope): void {
    const { resourceKind, name } = topControllerOf(workload) ?? workload;
    this.hasUnnamed ||= name === undefined || workload.unread !== undefined;
    if (this.typed === undefined || !name) return;
    const distance = distanceTo(this.typed, name);
    if (distance >= (this.nearest[MOST_NAMES - 1]?.distance ?? Infinity)) return;
    const mask = maskOf(secretsOfObjects([workload], scope));
    const parts = [workload.namespace ?? [], resourceKind.toLowerCase(), name].flat();
    const full = parts.join("/");
    if (parts.some((part) => mask.data(part) !== part) || this.nearest.some((each) => each.name === full)) return;
    this.nearest = [...this.nearest, { name: full, distance }]
      .sort((a, b) => a.distance - b.distance)
      .slice(0, MOST_NAMES);
  }
}
