import { basename, dirname } from "node:path";
import { isTerraformFile } from "../../terraform/modules/file-names";
import { loadGrammar } from "../../terraform/syntax/grammar";
import { isInside } from "../../values/paths";
import { helmRoute } from "../helm/route";
import type { Project, Route, Subject } from "../route";
import { commentInJson } from "./comments";
import { isDownloaded, rootsOf } from "./module-graph";
import { mayRead, rootsThatMayRead } from "./readers";
import { inspectRoot } from "./root-module";

/** A file is judged with each root module that it is part of, since a caller decides what a module is given. */
export const terraformRoute: Route = {
  prepare: (file, project) =>
    isTerraformFile(basename(file)) || mayRead(file, project).length > 0 ? loadGrammar() : undefined,
  // A module that was cloned has a `.git`, and so seems to be a project of its own.
  isVendored: isDownloaded,
  subjectsOf(file, project) {
    if (!isTerraformFile(basename(file))) return subjectsOfInput(file, project);
    if (isDownloaded(file)) return [];
    return rootsOf(dirname(file), project).map((root) => rootSubject(root, project));
  },
  comment: (file, text, above, project) =>
    helmRoute.comment?.(file, text, above, project) ?? commentInJson(file, text, above, project.read(file)?.text ?? ""),
};

function rootSubject(root: string, project: Project): Subject {
  return { id: `terraform:${root}`, inspect: () => inspectRoot(root, project) };
}

/**
 * A template, a document or a chart that Terraform hands on. Where it lands decides what is right in it, so it is
 * not also taken for a manifest.
 */
function subjectsOfInput(file: string, project: Project): Subject[] | undefined {
  const roots = rootsThatMayRead(file, project).filter((root) => {
    const { files, charts } = inspectRoot(root, project);
    return files.has(file) || [...charts].some((chart) => isInside(chart, file) && helmRoute.subjectsOf(file, project));
  });
  if (roots.length === 0) return undefined;
  return [...roots.map((root) => rootSubject(root, project)), ...(helmRoute.subjectsOf(file, project) ?? [])];
}
