import type { Workspace } from "./workspace";

export type Rewrites = ReadonlyMap<string, { readonly before: string; readonly after: string }>;

/** New texts that the workspace sees in place of its files, until they are discarded. */
export class Draft {
  private readonly originals = new Map<string, { text: string; buffer: string | undefined }>();

  constructor(private readonly workspace: Workspace) {}

  write(file: string, text: string): void {
    const { workspace, originals } = this;
    if (!originals.has(file))
      originals.set(file, { text: workspace.textOf(file), buffer: workspace.files.bufferOf(file) });
    workspace.files.setBuffer(file, text);
  }

  rewrites(): Rewrites {
    const all = [...this.originals].map(
      ([file, { text }]) => [file, { before: text, after: this.workspace.textOf(file) }] as const,
    );
    return new Map(all.filter(([, { before, after }]) => before !== after));
  }

  discard(): void {
    for (const [file, { buffer }] of this.originals) this.workspace.files.setBuffer(file, buffer);
  }
}
