// What the server offers beyond plain LSP. The client bundles this file, so it imports no code.
import type { Grid } from "../workspace/grid";

export const FIX_ALL_KIND = "source.fixAll.taintlint";

/** The `source` of every diagnostic. */
export const DIAGNOSTIC_SOURCE = "taintlint";

/** A notification with no parameters. After each `taintlint/placement`, it comes once, when edits have paused. */
export const PLACEMENT_CHANGED = "taintlint/placementChanged";

/** The section `taintlint` of a client's settings. */
export interface Settings {
  readonly codeLens?: { readonly enabled?: boolean };
}

/** The settings here hold until the client gives others. */
export interface InitializationOptions extends Settings {
  /** Push diagnostics even though the client could pull them. */
  readonly pushDiagnostics?: boolean;
  /** A client command that takes a rule id. With it, each finding gets an "Explain" action. */
  readonly explainCommand?: string;
  /** A client command that takes `{ uri, filter }`. With it, a code lens can be clicked. */
  readonly placementCommand?: string;
}

/** Each can be cancelled, and may have a `workDoneToken` beside its parameters. */
export interface Requests {
  /** Checks every file in the workspace folders, and keeps their diagnostics current from then on. */
  "taintlint/checkWorkspace": {
    params: Record<string, never>;
    result: { files: number; errors: number; warnings: number; infos: number; notChecked: number };
  };
  /** Applies the safe fixes of one file, or with no `uri` of the whole workspace, through `workspace/applyEdit`. */
  "taintlint/fixAll": {
    params: { uri?: string };
    result: { fixed: number };
  };
  /** Workloads by pools, for each scope of the workspace folders that has any, and for that of `uri`. */
  "taintlint/placement": {
    params: { uri?: string };
    result: {
      /** Each place in them is a position in `places`. */
      grids: Grid<number>[];
      places: { uri: string; range: Record<"start" | "end", { line: number; character: number }> }[];
      /** That of the scope of `uri`. */
      root?: string;
    };
  };
  "taintlint/rules": {
    params: Record<string, never>;
    result: { id: string; severity: string; summary: string; markdown: string }[];
  };
}
