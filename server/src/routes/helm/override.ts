import type { Value } from "../../values/value";
import type { Project } from "../route";
import { readValues } from "./chart-files";

/** What a user puts on top of a chart's defaults for one release. */
export interface Override {
  /** Where it is written. It is read only if one of these files, or the chart, mentions a list. */
  readonly files: readonly string[];
  /** From the weakest to the strongest. Throws `NotChecked`. */
  read(): readonly Given[];
}

export interface Given {
  readonly written: Value;
  /** Another chart is given it too, and may read what this one does not. */
  readonly isShared?: boolean;
}

export function fileOverride(file: string, project: Project, isShared = false): Override {
  return { files: [file], read: () => readValues(file, project).map((written) => ({ written, isShared })) };
}
