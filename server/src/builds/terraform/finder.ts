import { basename, dirname } from "node:path";
import { NotChecked } from "../../base/limits";
import { startOf } from "../../base/span";
import { holdsList } from "../../catalog/keywords";
import { patchOf } from "../../lang/hcl/edit/patch";
import { isTerraformFile, VARIABLE_FILE } from "../../lang/hcl/modules/module";
import { loadGrammar } from "../../lang/hcl/syntax/grammar";
import { REFUSALS } from "../../model/refusals";
import { unreadBuild, type Build, type BuildFinder, type Commenting } from "../build";
import { helmFinder } from "../helm/finder";
import { MANIFEST_FILE } from "../kustomize/kustomization";
import { fileText, type Project } from "../project";
import { parsedFile } from "./files/module-files";
import { isDownloaded, rootModulesOf } from "./files/module-graph";
import { buildsOfInput, mayRead, rootsThatMayRead } from "./input-files";
import { inputFilesOf, rootBuild } from "./root-module";

/** A file is judged with each root module that it is part of, since a caller decides what a module is given. */
export const terraformFinder: BuildFinder = {
  prepare: (file, project) =>
    isTerraformFile(basename(file)) || mayRead(file, project).length > 0 ? loadGrammar() : undefined,
  // A module that was cloned has a `.git`, and so seems to be a project of its own.
  isVendored: isDownloaded,
  buildsOf(file, project) {
    if (!isTerraformFile(basename(file))) return buildsOfInput(file, project);
    if (isDownloaded(file)) return [];
    const roots = rootModulesOf(dirname(file), project).map((root) => rootBuild(root, project));
    return VARIABLE_FILE.test(file) ? [...roots, variableFileBuild(file, project)] : roots;
  },
  otherReadersOf(file, project) {
    const isOwn = isTerraformFile(basename(file));
    if (!isOwn && mayRead(file, project).length === 0) return [];
    // A link may lead here from a file whose check had no need of the parser.
    if (loadGrammar()) throw new NotChecked(REFUSALS.parserNotLoaded, startOf(file));
    // `rootModulesOf` leaves out a module that mentions no list, but an edit may still change it.
    const bare = isOwn && rootModulesOf(dirname(file), project).length === 0 ? [dirname(file)] : [];
    return (isOwn ? bare : rootsThatMayRead(file, project)).map((root) => rootBuild(root, project));
  },
  commenting: hclCommenting,
};

/** No root loads a file that waits for `-var-file`, so none would say that it is broken. */
function variableFileBuild(file: string, project: Project): Build {
  return unreadBuild(`terraform-variables:${file}`, () => {
    const parsed = holdsList(fileText(file, project)) ? parsedFile(file, project) : undefined;
    return parsed instanceof NotChecked ? [parsed] : [];
  });
}

/** A comment in a template file. It prints nothing, not even its line break, so user data and JSON stay as they were and the plan stays empty. */
const IN_TEMPLATE: Commenting = {
  line: (comment, text, at) => `\${${/^[$%]\{~/.test(text.slice(at, at + 3)) ? "~ " : ""}/* ${comment} */ "" ~}`,
};

function hclCommenting(file: string, project: Project): Commenting | undefined {
  if (!isTerraformFile(basename(file))) {
    // What is named as YAML may have other readers, and has to stay YAML.
    const isTemplate =
      !MANIFEST_FILE.test(file) &&
      rootsThatMayRead(file, project).some((root) => inputFilesOf(root, project).templates.has(file));
    return helmFinder.commenting?.(file, project) ?? (isTemplate ? IN_TEMPLATE : undefined);
  }
  const parsed = parsedFile(file, project);
  if (!parsed || parsed instanceof NotChecked) return {};
  // A comment ends a run of lines whose `=` signs `terraform fmt` lines up.
  return { tidy: (insertions) => patchOf(parsed, insertions)?.changes };
}
