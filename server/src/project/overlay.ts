// Tries edits in memory, for fixes, renames and completion.
import { groupBy } from "../base/collections";
import { applyChanges, type TextChange } from "../base/span";
import { linkedNamesOf, type Workspace } from "./workspace";

export type Rewrite = Readonly<Record<"before" | "after", string>>;
export type Rewrites = ReadonlyMap<string, Rewrite>;

/** New texts that the workspace sees in place of its files, until they are discarded. */
class Overlay {
  /** By real path, so that a file with several names is rewritten once. */
  private readonly originals = new Map<string, { file: string; text: string }>();
  private readonly buffers = new Map<string, string | undefined>();

  constructor(private readonly workspace: Workspace) {}

  write(file: string, text: string): void {
    const { workspace, originals, buffers } = this;
    const { files } = workspace;
    const real = files.realPath(file);
    if (!originals.has(real)) originals.set(real, { file, text: workspace.textOf(file) });
    for (const name of linkedNamesOf(file, workspace)) {
      if (!buffers.has(name)) buffers.set(name, files.bufferOf(name));
      files.setText(name, text);
    }
  }

  apply(changes: readonly TextChange[]): void {
    for (const [file, own] of groupBy(changes, ({ file }) => file))
      this.write(file, applyChanges(this.workspace.textOf(file), own));
  }

  rewrites(): Rewrites {
    const all = [...this.originals.values()].map(
      ({ file, text }) => [file, { before: text, after: this.workspace.textOf(file) }] as const,
    );
    return new Map(all.filter(([, { before, after }]) => before !== after));
  }

  discard(): void {
    for (const [file, buffer] of this.buffers) this.workspace.files.setText(file, buffer);
  }
}

/** Lets `work` try edits. The workspace is left as it was. */
export function withOverlay<Result>(workspace: Workspace, work: (overlay: Overlay) => Result): Result {
  const overlay = new Overlay(workspace);
  try {
    return work(overlay);
  } finally {
    overlay.discard();
  }
}

/** The result of `work` on the workspace as these changes would leave it. */
export function withChanges<Result>(workspace: Workspace, changes: readonly TextChange[], work: () => Result): Result {
  return withOverlay(workspace, (overlay) => {
    overlay.apply(changes);
    return workspace.scopes.knownSecrets.keepDuring(work);
  });
}
