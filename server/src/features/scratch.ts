import { groupBy } from "../values/group";
import { applyChanges, type TextChange } from "../values/span";
import type { Workspace } from "../workspace/workspace";

/** The result of `work` on the workspace as these changes would leave it. Nothing else gets to see them. */
export function asIfChanged<Result>(workspace: Workspace, changes: readonly TextChange[], work: () => Result): Result {
  const { files } = workspace;
  const edited = [...groupBy(changes, ({ file }) => file)].map(([file, own]) => ({
    file,
    buffer: files.bufferOf(file),
    text: applyChanges(workspace.textOf(file), own),
  }));
  try {
    for (const { file, text } of edited) files.setBuffer(file, text);
    return work();
  } finally {
    for (const { file, buffer } of edited) files.setBuffer(file, buffer);
  }
}
