import { basename, dirname } from "node:path";
import { isTerraformFile } from "../../terraform/modules/file-names";
import { loadGrammar } from "../../terraform/syntax/grammar";
import type { Route } from "../route";
import { isDownloaded, rootsOf } from "./module-graph";
import { inspectRoot } from "./root-module";

/** A file is judged with each root module that it is part of, since a caller decides what a module is given. */
export const terraformRoute: Route = {
  prepare: (file) => (isTerraformFile(basename(file)) ? loadGrammar() : undefined),
  subjectsOf(file, project) {
    if (!isTerraformFile(basename(file))) return undefined;
    const roots = isDownloaded(file) ? [] : rootsOf(dirname(file), project);
    return roots.map((root) => ({ id: `terraform:${root}`, inspect: () => inspectRoot(root, project) }));
  },
};
