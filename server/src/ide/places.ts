import { relativePath } from "../base/paths";
import type { Span } from "../base/span";
import type { Workspace } from "../project/workspace";

/** Such as `infra/main.tf:12`, from the scope of the file `near`. */
export function spanName(workspace: Workspace, at: Span, near: string = at.file): string {
  return `${relativePath(workspace.scopes.of(near).root, at.file)}:${workspace.rangeOf(at).start.line + 1}`;
}
