// What `check` changes in the user's files.
import { causeOf } from "../host/disk";
import { replaceFiles } from "../host/write";
import type { Rewrites } from "../project/overlay";
import { fixUntilSettled } from "../lint/fixes/apply";
import { ignoreAll } from "../lint/ignores/add-comments";
import { linkedNamesOf, type Workspace } from "../project/workspace";
import type { Fix } from "../rules/rule";
import type { EditCounts } from "./outcome";
import { displayName, type Targets } from "./targets";
import { printError } from "./terminal";

export interface EditOptions {
  readonly fix?: boolean;
  readonly unsafeFixes?: boolean;
  readonly addIgnores?: boolean;
  readonly diff?: boolean;
}

interface Edits extends EditCounts {
  readonly rewrites: Rewrites;
  /** The files that could not be written. */
  readonly unwritten: ReadonlySet<string>;
}

/**
 * Makes the edits that are asked for, if any, and without `--diff` writes them. Where a file cannot be written, they
 * are worked out anew without it, so that a fix reaches all of its files or none.
 */
export function edit(options: EditOptions, workspace: Workspace, targets: Targets): Edits | undefined {
  const unwritten = new Set<string>();
  for (;;) {
    const edits = editsFor(options, workspace, targets.files, unwritten);
    if (!edits || options.diff) return edits;
    const errors = replaceFiles([...edits.rewrites].filter(([file]) => !targets.piped.has(file)));
    for (const [file, error] of errors) {
      printError(`${displayName(file, targets)}: not fixed: ${causeOf(error)}`);
      for (const name of linkedNamesOf(file, workspace)) unwritten.add(name);
    }
    if (errors.size > 0) continue;
    for (const [file, { after }] of edits.rewrites)
      for (const name of linkedNamesOf(file, workspace)) workspace.files.setText(name, after);
    return edits;
  }
}

function editsFor(
  options: EditOptions,
  workspace: Workspace,
  files: readonly string[],
  unwritten: ReadonlySet<string>,
): Edits | undefined {
  const { unsafeFixes = false, addIgnores = false, diff = false, fix = unsafeFixes || (diff && !addIgnores) } = options;
  const writable = files.filter((file) => !unwritten.has(file));
  const fixed = fix ? fixUntilSettled(workspace, files, unsafeFixes ? "all" : "safe", avoids(unwritten)) : undefined;
  const ignored = addIgnores ? ignoreAll(workspace, writable, fixed?.rewrites) : undefined;
  const last = ignored ?? fixed;
  return last && { rewrites: last.rewrites, fixed: fixed?.count, ignored: ignored?.count, unwritten };
}

export function avoids(files: ReadonlySet<string>): (fix: Fix) => boolean {
  return ({ changes }) => !changes.some(({ file }) => files.has(file));
}
