import { basename } from "node:path";
import { NotChecked } from "../../base/limits";
import { patchOf } from "../../lang/hcl/edit/patch";
import { isTerraformFile } from "../../lang/hcl/modules/module";
import type { Commenting } from "../build";
import { helmFinder } from "../helm/finder";
import { MANIFEST_FILE } from "../kustomize/kustomization";
import type { Project } from "../project";
import { parsedFile } from "./files/module-files";
import { rootsThatMayRead } from "./files/readers";
import { inspectRoot } from "./root-module";

/** It prints nothing, not even its line break, so user data and JSON stay as they were and the plan stays empty. */
const IN_TEMPLATE: Commenting = {
  line: (comment, text, at) => `\${${/^[$%]\{~/.test(text.slice(at, at + 3)) ? "~ " : ""}/* ${comment} */ "" ~}`,
};

export function hclCommenting(file: string, project: Project): Commenting | undefined {
  if (!isTerraformFile(basename(file))) {
    // What is named as YAML may have other readers, and has to stay YAML.
    const isTemplate =
      !MANIFEST_FILE.test(file) &&
      rootsThatMayRead(file, project).some((root) => inspectRoot(root, project).templates.has(file));
    return helmFinder.commenting?.(file, project) ?? (isTemplate ? IN_TEMPLATE : undefined);
  }
  const parsed = parsedFile(file, project);
  if (!parsed || parsed instanceof NotChecked) return {};
  // A comment ends a run of lines whose `=` signs `terraform fmt` lines up.
  return { tidy: (insertions) => patchOf(parsed, insertions)?.changes };
}
