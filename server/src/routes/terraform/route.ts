import { basename, dirname } from "node:path";
import { isTerraformFile } from "../../terraform/modules/file-names";
import { loadGrammar } from "../../terraform/syntax/grammar";
import { type Route, unread } from "../route";
import { isDownloaded, rootsOf } from "./module-graph";
import { inspectRoot } from "./root-module";

/** A file is judged with each root module that it is part of, since a caller decides what a module is given. */
export const terraformRoute: Route = {
  prepare: (file) => (isTerraformFile(basename(file)) ? loadGrammar() : undefined),
  subjectsOf(file, project) {
    if (!isTerraformFile(basename(file))) return undefined;
    if (isDownloaded(file)) return [];
    const roots = rootsOf(dirname(file), project);
    const subjects = roots.map((root) => ({ id: `terraform:${root}`, inspect: () => inspectRoot(root, project) }));
    return file.endsWith(".json") ? [...subjects, unread(file, "Terraform's JSON syntax is not read")] : subjects;
  },
};
