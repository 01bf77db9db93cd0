import { groupBy } from "../base/collections";
import { applyChanges, type TextChange } from "../base/span";
import { Draft } from "../lint/fixes/draft";
import type { Workspace } from "../project/workspace";

/** The result of `work` on the workspace as these changes would leave it. Nothing else gets to see them. */
export function asIfChanged<Result>(workspace: Workspace, changes: readonly TextChange[], work: () => Result): Result {
  const draft = new Draft(workspace);
  try {
    for (const [file, own] of groupBy(changes, ({ file }) => file))
      draft.write(file, applyChanges(workspace.textOf(file), own));
    return workspace.scopes.secretsMet.keepDuring(work);
  } finally {
    draft.discard();
  }
}
