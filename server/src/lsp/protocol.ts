// What the server offers beyond plain LSP. The client bundles this file, so it imports no code.
import type { Grid, Row } from "../placement/grid";
import type { PlacementSummary } from "../placement/summary";
import type { Why } from "../placement/why";

export const FIX_ALL_KIND = "source.fixAll.taintlint";

/** The `source` of every diagnostic. */
export const DIAGNOSTIC_SOURCE = "taintlint";

/** A notification with no parameters. After each `taintlint/placement`, it comes once, when edits have paused. */
export const PLACEMENT_CHANGED = "taintlint/placementChanged";

/** A notification for a client that has set `wantsStatus`. It comes whenever its parameters change. */
export const STATUS_CHANGED = "taintlint/statusChanged";

export interface StatusParams {
  readonly status: Status;
  /** Once the whole workspace has been checked. */
  readonly summary?: PlacementSummary;
}

/** What the diagnostics stand for. Only with `clean` is it known that the workspace has no findings. */
export type Status =
  /** The result is being worked out. */
  | "checking"
  /** Files that are not open have not been checked. */
  | "open-files"
  /** The whole workspace has been checked, and has findings or files that could not be checked. */
  | "workspace"
  | "clean";

/** The section `taintlint` of a client's settings. */
export interface Settings {
  readonly codeLens?: { readonly enabled?: boolean };
  /** Absolute paths that are read beside every scope, as with `--with`. A client must not take them from a repository. */
  readonly with?: readonly string[];
}

/** The settings here hold until the client gives others. */
export interface InitializationOptions extends Settings {
  /** Push diagnostics even though the client could pull them. */
  readonly pushDiagnostics?: boolean;
  readonly wantsStatus?: boolean;
  /** A client command that takes a rule id. With it, each finding gets an "Explain" action. */
  readonly explainCommand?: string;
  /** A client command that takes `{ uri, filter, cluster }`. With it, a code lens can be clicked. */
  readonly placementCommand?: string;
  /** A client command that takes `{ uri, filter, line }`. With it, a workload gets a lens that asks why. */
  readonly whyCommand?: string;
}

/** As in LSP. */
interface Location {
  uri: string;
  range: Record<"start" | "end", { line: number; character: number }>;
}

/** Each can be cancelled, and may have a `workDoneToken` beside its parameters. */
export interface Requests {
  /** Checks every file in the workspace folders, and keeps their diagnostics current from then on. */
  "taintlint/checkWorkspace": {
    params: Record<string, never>;
    result: {
      files: number;
      /** The mistakes count among them. */
      errors: number;
      warnings: number;
      infos: number;
      notChecked: number;
      /** What is wrong in the settings, each as `file:line: message`. */
      mistakes: string[];
      summary: PlacementSummary;
    };
  };
  /** Applies the safe fixes of one file, or with no `uri` of the whole workspace, through `workspace/applyEdit`. */
  "taintlint/fixAll": {
    params: { uri?: string };
    /** `obstacle` says why some or all were not applied, such as "values.yaml is read-only". */
    result: { fixed: number; obstacle?: string };
  };
  /** Workloads by pools, for each cluster in the scopes of the workspace folders that has any, and for that of `uri`. */
  "taintlint/placement": {
    params: { uri?: string };
    result: {
      /** Each place in them is a position in `places`. */
      grids: Grid<number>[];
      places: Location[];
      /** That of the scope of `uri`. */
      root?: string;
    };
  };
  /** Why a workload can or cannot be scheduled. Each parameter that is given narrows down which workloads are meant. */
  "taintlint/why": {
    params: {
      /** As `taintlint why` takes it. */
      name?: string;
      /** A line of the range has its kind, a toleration or a selector. A row's place will do. */
      at?: Location;
      /** A row of a grid. A part that is absent here is absent there. */
      row?: Pick<Row<unknown>, "kind" | "name" | "namespace" | "variant">;
      /** Those of a grid. */
      root?: string;
      cluster?: string;
      /** A column of the grid. The advice is then how to get onto that pool, even if another fits. */
      pool?: { name?: string; at?: Location };
    };
    /** `answers` is empty if there is no such workload. Each place in them is a position in `places`. */
    result: { answers: Why<number>[]; places: Location[] };
  };
  "taintlint/rules": {
    params: Record<string, never>;
    result: { id: string; severity: string; summary: string; markdown: string }[];
  };
}

/**
 * The values that are still worth offering once `typed` stands before the cursor. Enter takes the first of a list, so
 * a finished value has none. Free text, such as a key, has only those that go on from it: an editor's own loose
 * matching would find "spot" in "scalesetpriority".
 */
export function narrowed<Item extends { readonly label: unknown }>(
  items: readonly Item[],
  typed: string,
  isFreeText: (item: Item) => boolean,
): Item[] {
  if (items.some(({ label }) => label === typed)) return [];
  return items.filter((item) => !isFreeText(item) || String(item.label).toLowerCase().startsWith(typed.toLowerCase()));
}
