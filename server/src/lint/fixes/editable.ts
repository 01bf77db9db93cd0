import { isEncrypted } from "../../base/secrets";
import { sourceOf } from "../../builds/project";
import { Workspace } from "../../project/workspace";

/** Whether a fix or an ignore comment may edit a file. A link is no way into one that may not be. */
export function isEditable(file: string, workspace: Workspace): boolean {
  const { scopes } = workspace;
  const scope = scopes.of(file);
  const isOurs = (name: string): boolean => !workspace.isVendored(name) && !scopes.of(name).excludes(name);
  if (!scope.owns(file) || scopes.isHidden(file) || ![file, scope.follow(file)].every(isOurs)) return false;
  const source = sourceOf(file, scope);
  // U+FFFD stands where decoding lost something, such as an accent in Latin-1. That could not be written back.
  return source !== undefined && !isEncrypted(source.text) && !source.text.includes("\uFFFD");
}
