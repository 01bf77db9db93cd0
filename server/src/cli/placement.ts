import { LIMITS } from "../base/limits";
import { checkFiles } from "../lint/check";
import { concernJudgeFor } from "../lint/concerns";
import { withRootsNamed } from "../placement/summary";
import { makeGrids } from "../project/placement/make-grids";
import { Tally } from "../project/placement/tally";
import { gridsAsJson } from "./grid-json";
import { gridsAsText } from "./grid-text";
import { placeName, placeOf, refuseBadSettings, reportFailures } from "./outcome";
import { displayName, openTargets, type Targets } from "./targets";
import { EXIT, printError, withProgressLine } from "./terminal";

export const GRID_FORMATS = { text: gridsAsText, json: gridsAsJson };

export interface PlacementOptions {
  readonly format: keyof typeof GRID_FORMATS;
  readonly with?: readonly string[];
}

/** Returns the exit code. */
export async function placement(paths: readonly string[], options: PlacementOptions): Promise<number> {
  const { format } = options;
  const targets = await openTargets(paths, { with: options.with, listBytes: LIMITS.gridListBytes });
  const { workspace, files } = targets;
  const mistakes = workspace.scopes.ofAll(files).flatMap(({ config }) => config.mistakes);
  refuseBadSettings(mistakes, targets);

  const tally = new Tally(workspace.scopes);
  const grids = await withProgressLine("Read", (onProgress) =>
    makeGrids(workspace, files, (span) => placeOf(span, targets), onProgress, {
      tally,
      judge: concernJudgeFor(workspace),
    }),
  );
  const shown = grids.filter(({ pools, workloads }) => pools.length + workloads.length > 0);
  const nameOf = (root: string): string => displayName(root, targets);
  const summary = withRootsNamed(tally.summary(), nameOf);
  process.stdout.write(
    GRID_FORMATS[format](
      shown.map((grid) => ({ ...grid, root: nameOf(grid.root) })),
      summary,
    ),
  );

  return reportUnread([...targets.named], targets);
}

/** A named file that cannot be read would pass for one with no workload. Returns the exit code. */
export async function reportUnread(named: readonly string[], targets: Targets): Promise<number> {
  const { workspace } = targets;
  await workspace.prepare(named);
  const report = checkFiles(workspace, named, targets.named, true);
  for (const { at, message } of named.flatMap((file) => report.files.get(file)?.skipped ?? []))
    printError(`${placeName(placeOf(at, targets))}: not read: ${message}`);
  return reportFailures(report, targets) ? EXIT.failed : EXIT.clean;
}
