// Finds the root modules of a Terraform file, and those that read a file of another kind.
import { basename, dirname, resolve } from "node:path";
import { groupBy } from "../../base/collections";
import { NotChecked } from "../../base/limits";
import { once } from "../../base/memoize";
import { isInside } from "../../base/paths";
import { spanKey, startOf } from "../../base/span";
import { holdsList } from "../../catalog/keywords";
import { mentionsSelector } from "../../catalog/placement-keywords";
import { inManifest } from "../../catalog/terraform/resources";
import { patchOf } from "../../lang/hcl/edit/patch";
import { isTerraformFile, VARIABLE_FILE } from "../../lang/hcl/modules/module";
import { loadGrammar } from "../../lang/hcl/syntax/grammar";
import { inDialect } from "../../model/lists/locate";
import type { ClusterObject } from "../../model/objects/cluster-objects";
import { KINDLESS } from "../../model/objects/lists";
import { REFUSALS } from "../../model/refusals";
import { fieldAt, isListSite, type Site } from "../../model/site";
import { selectionOf } from "../../model/workloads/workload";
import {
  clusterObjectsOf,
  inspect,
  unreadBuild,
  type Build,
  type BuildFinder,
  type Commenting,
  type Evaluation,
  type Interest,
  type Lists,
} from "../build";
import { helmFinder } from "../helm/finder";
import { MANIFEST_FILE } from "../kustomize/kustomization";
import { evaluateManifest, manifestFinder } from "../manifest/manifest";
import { fileText, type Project } from "../project";
import { isRead, parsedFile } from "./files/module-files";
import {
  apparentCallersOf,
  fileTextsIn,
  isDownloaded,
  leadsTo,
  moduleFolders,
  rootModulesOf,
} from "./files/module-graph";
import { inputFilesOf } from "./outcome";
import { rootBuild } from "./root-module";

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
  if (!isRead(parsed)) return {};

  // A comment ends a run of lines whose `=` signs `terraform fmt` lines up.
  return { tidy: (insertions) => patchOf(parsed, insertions)?.changes };
}

/** For a template, a YAML or JSON document, or a part of a chart. Undefined if no root module is seen to read it. */
function buildsOfInput(file: string, project: Project): Build[] | undefined {
  const candidates = rootsThatMayRead(file, project);
  const ofHelm = candidates.length > 0 ? helmFinder.buildsOf(file, project) : undefined;
  const roots = candidates.filter((root) => {
    const { documents, templates, charts } = inputFilesOf(root, project);
    const isInChart = ofHelm !== undefined && [...charts].some((chart) => isInside(chart, file));
    return documents.has(file) || templates.has(file) || isInChart;
  });
  if (roots.length === 0) {
    const placing = candidates.map((root) => rootBuild(root, project)).filter((root) => selectsIn(file, root, project));
    return placing.length > 0 ? [...placing, ...(ofHelm ?? manifestFinder.buildsOf(file, project) ?? [])] : undefined;
  }
  const rest: Build = {
    id: `terraform-remainder:${file}:${roots.join("\0")}`,
    evaluate: (interest) => evaluateRest(file, roots, interest, project),
  };
  // A chart that Terraform gives a list to is placed with Terraform's values.
  const others =
    ofHelm?.map((build) => ({ ...build, isUnplaced: true })) ?? (manifestFinder.buildsOf(file, project) ? [rest] : []);
  return [...roots.map((root) => rootBuild(root, project)), ...others];
}

/** A file with no list may still hold the selector that one of the root's workloads is reported on. */
function selectsIn(file: string, root: Build, project: Project): boolean {
  return (
    mentionsSelector(fileText(file, project)) &&
    clusterObjectsOf(root).some(
      (object) => object.kind === "workload" && selectionOf(object).some(({ at }) => at.span.file === file),
    )
  );
}

/**
 * The file as a plain manifest, less what these roots hand on. The rest may still reach a cluster, by a way that we
 * cannot follow.
 */
function evaluateRest(file: string, roots: readonly string[], interest: Interest, project: Project): Evaluation {
  const builds = roots.map((root) => rootBuild(root, project));
  const inputs = roots.map((root) => inputFilesOf(root, project));
  const isDecoded = inputs.some(({ documents }) => documents.has(file));
  const { objects, skipped = [] } = evaluateManifest(file, interest, project);
  // An edit of what Terraform decodes is verified with its roots, unless kustomize may patch the file too.
  if (typeof interest === "object")
    return { objects: objects.filter(({ delivery }) => !isDecoded || delivery().receiver === "unknown") };
  // Where a list is handed on decides what is right in it.
  const handedOn = once(() => new Set(builds.flatMap((build) => inspect(build).sites.map(placeOf))));
  // Terraform may translate mere data, so a list in it may have any shape.
  const isData = (site: Site): boolean => isDecoded && isListSite(site) && site.resourceKind === KINDLESS;
  // A template need not be YAML until it is filled in.
  const isTemplate = isDecoded && inputs.some(({ templates }) => templates.has(file));
  const restOf = (lists: Lists): Lists => ({
    sites: lists.sites
      .filter((site) => !handedOn().has(placeOf(site)) && !isData(site))
      // It may yet reach a `kubernetes_manifest`.
      .map((site) => (isDecoded ? inDialect(site, (dialect) => inManifest(dialect, false)) : site)),
    skipped: isTemplate ? [] : lists.skipped,
  });
  const isPlaced = once(() => builds.flatMap(clusterObjectsOf).some((object) => isWrittenIn(file, object)));
  return {
    objects: objects.map((object) => ({
      ...object,
      lists: () => restOf(object.lists()),
      clusterObjects: () => (isPlaced() ? [] : object.clusterObjects()),
    })),
    skipped: isTemplate ? [] : skipped,
  };
}

function isWrittenIn(file: string, object: ClusterObject): boolean {
  const labels = object.kind === "pool" ? object.labels.known : [];
  return object.at.file === file || labels.some(({ at }) => at.span.file === file);
}

function placeOf(site: Site): string | undefined {
  const field = fieldAt(site);
  return field && spanKey(field.origin.span);
}

/** A name that follows or precedes a slash, or is all of a string. */
const PATH_NAME = /(?<=["/])[^\s"/${}*]+(?=["/])/g;

/** A call whose path is written out, from the module's folder or else from the root's. */
const PLAIN_READ = /\b(?:templatefile|file|filebase64)\(\s*"(\$\{path\.module\}\/)?([\w./-]+)"/g;

/** By the plain text: the modules that hold the file, or that name it or a folder above it. Evaluation confirms it. */
export function mayRead(file: string, project: Project): string[] {
  const { folders, byName } = project.memo("terraform-readers", () => {
    const reading = moduleFolders(project).filter((folder) => leadsTo("readsFiles", folder, project));
    const uses = reading.flatMap((folder) => namesIn(folder, project).map((name) => ({ name, folder })));
    return { folders: new Set(reading), byName: groupBy(uses, ({ name }) => name) };
  });
  if (folders.size === 0) return [];
  const above = [];
  for (let path = file; path !== project.root && path !== dirname(path); path = dirname(path)) above.push(path);
  const holders = [project.root, ...above.toReversed()].filter((folder) => folders.has(folder));
  const namers = [file, ...above.map((path) => basename(path))].flatMap((name) => byName.get(name) ?? []);
  return [...new Set([...holders, ...namers.map(({ folder }) => folder)])];
}

/** The HCL grammar has to be loaded. */
function rootsThatMayRead(file: string, project: Project): string[] {
  return [...new Set(mayRead(file, project).flatMap((folder) => rootModulesOf(folder, project)))];
}

/** The file names in a module's text. Whole paths are given where they are known, since many modules have a values.yaml. */
function namesIn(folder: string, project: Project): readonly string[] {
  return project.memoData(`terraform-names:${folder}`, () => {
    const paths: string[] = [];
    const take = (call: string, fromModule: string | undefined, path: string): string => {
      if (fromModule === undefined && apparentCallersOf(folder, project).length > 0) return call;
      paths.push(resolve(folder, fromModule === undefined ? path : `./${path}`));
      return "";
    };
    const names = fileTextsIn(folder, project).flatMap(
      (text) => text?.replace(PLAIN_READ, take).match(PATH_NAME) ?? [],
    );
    return [...new Set([...paths, ...names])];
  });
}
