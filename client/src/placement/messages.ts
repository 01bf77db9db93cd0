// What the extension and the page of the placement view say to each other. The page knows a place only by its number.
import type { Grid } from "../../../server/src/placement/grid";
import type { Why } from "../../../server/src/placement/why";

export interface LabelledGrid extends Grid<number> {
  /** Of its scope. */
  readonly label: string;
}

export interface Filters {
  readonly workloads: string;
  readonly pools: string;
}

/** What the page has VS Code keep for it over a reload. */
export interface Remembered {
  /** A file of the scope that was last asked for, which may lie outside the workspace. */
  readonly uri?: string;
  readonly root?: string;
  readonly cluster?: string;
  readonly filters: Filters;
}

export interface ShownWhy {
  readonly answers: readonly Why<number>[];
  /** The file and line of each place. These places are not the grids', and have editions of their own. */
  readonly labels: readonly string[];
  readonly edition: number;
  /** The user has just asked. Else the answer follows an edit. */
  readonly isNew: boolean;
}

export type ToPage =
  | { readonly type: "grids"; readonly grids: readonly LabelledGrid[]; readonly edition: number }
  /** The user has asked for the view. What is left out stays as it is. */
  | {
      readonly type: "show";
      readonly uri?: string;
      readonly root?: string;
      /** Any of these will do. */
      readonly clusters: readonly string[];
      readonly filters?: Filters;
    }
  | ({ readonly type: "why" } & ShownWhy)
  /** Why the grid may be out of date. With no text, it is current. */
  | { readonly type: "trouble"; readonly text: string };

export type FromPage =
  | { readonly type: "ready" }
  | { readonly type: "open"; readonly place: number; readonly edition: number; readonly keepsFocus: boolean }
  | { readonly type: "openInWhy"; readonly place: number; readonly edition: number }
  /** With positions in the grids of that edition. */
  | {
      readonly type: "why";
      readonly grid: number;
      readonly row: number;
      readonly column?: number;
      readonly edition: number;
    }
  | { readonly type: "whyClosed" };
