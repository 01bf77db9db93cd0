// Turns pools, workloads, taints and gaps into plain data, with their secrets masked and only places that can be shown.
import { join } from "node:path";
import { memoizeByText } from "../../base/memoize";
import { relativePath } from "../../base/paths";
import { contains, startOf, type Span } from "../../base/span";
import { archiveOf } from "../../builds/project";
import { GAP_REASONS, isGap, type Gap } from "../../model/gap";
import { fieldOfTaint, showTaint, type Pool, type Taint } from "../../model/pools/pool";
import { GAP_REMEDIES } from "../../model/remedies";
import type { Workload } from "../../model/workloads/workload";
import type { GridGap, GridTaint, Heading } from "../../placement/grid";
import { poolVariants, type Mark } from "../../placement/pool-variants";
import { maskOf } from "../mask";
import type { Scope } from "../scope";
import { secretsOfObjects } from "../secrets";
import type { Workspace } from "../workspace";
import { ownerOfFile, type FileOwner } from "./listed-workloads";
import { shownBuildName } from "./shown-names";

export type Masked = (text: string | undefined) => string | undefined;

export class Presenter<Place> {
  protected readonly scope: Scope;
  private readonly ownerOf = memoizeByText((file) => ownerOfFile(file, this.root, this.workspace), Infinity);

  constructor(
    protected readonly workspace: Workspace,
    protected readonly root: string,
    protected readonly placeOf: (span: Span) => Place,
  ) {
    this.scope = workspace.scopes.at(root);
  }

  /** Each text of a pool or workload goes through this on its way out. */
  protected maskFor(object: Pool | Workload): Masked {
    const mask = maskOf(secretsOfObjects([object], this.scope));
    return (text) => text && mask.data(text);
  }

  protected heading(object: Pool | Workload, name: string | undefined, at: Span | undefined): Heading<Place> {
    const file = at && relativePath(this.root, at.file);
    return { kind: object.resourceKind, name, file, at: this.place(at), isUnread: object.unread !== undefined };
  }

  protected marksOf(pools: readonly Pool[]): ReadonlyMap<Pool, readonly Mark[]> {
    return poolVariants(pools, ({ provenance }) => shownBuildName(provenance, this.scope));
  }

  protected variant(marks: readonly Mark[], masked: Masked): string | undefined {
    return marks.map((mark) => mark.map(masked).join("=")).join(", ") || undefined;
  }

  protected taint(taint: Taint, masked: Masked, pool: Span | undefined): GridTaint<Place> {
    const [key, value, { effect, addedBy }] = [masked(taint.key), masked(taint.value), taint];
    return { key, value, effect, addedBy, text: showTaint({ ...taint, key, value }), at: this.place(taint.at, pool) };
  }

  /** A gap in a file that is not the user's is shown at its pool or its `workload`. */
  protected spanOfGap(gap: Gap, pool: Pool, workload: Span | undefined): Span | undefined {
    const choices = [gap.at, comesFromPool(gap, pool) ? pool.at : undefined, workload];
    const isVisible = (span: Span | undefined): boolean => !!span && !this.scope.isHidden(span.file);
    const shown = this.shown(...choices.filter(isVisible));
    // The chart that packs a file may be hidden too.
    return isVisible(shown) ? shown : undefined;
  }

  protected gap({ reason }: Gap, at: Span | undefined): GridGap<Place> {
    return {
      reason: GAP_REASONS[reason],
      remedy: GAP_REMEDIES[reason],
      file: at && relativePath(this.root, at.file),
      at: at && this.placeOf(at),
    };
  }

  protected place(...choices: readonly (Span | undefined)[]): Place | undefined {
    const span = this.shown(...choices);
    return span && this.placeOf(span);
  }

  /** The first in the user's own text, else the first that an editor can open, else the chart that packs one. */
  protected shown(...choices: readonly (Span | undefined)[]): Span | undefined {
    const first = (owner: FileOwner): Span | undefined =>
      choices.find((span) => span && this.ownerOf(span.file) === owner);
    const archive = choices[0] && archiveOf(choices[0].file);
    const packer = (file: string): Span | undefined => this.shown(startOf(join(file, "..", "..", "Chart.yaml")));
    return first("own") ?? first("vendored") ?? (archive === undefined ? undefined : packer(archive));
  }
}

function comesFromPool({ at }: Gap, { taints, taintGaps, labels }: Pool): boolean {
  const roles = ["key", "value", "effect"] as const;
  const fields = taints.flatMap((taint) => roles.map((role) => fieldOfTaint(taint, role)));
  const parts = [...fields, ...labels.known.map(({ operator }) => operator)];
  return [...taintGaps, ...labels.gaps, ...parts.filter(isGap)].some((own) => contains(own.at, at));
}
