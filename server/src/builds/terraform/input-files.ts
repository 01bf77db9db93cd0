// The builds of a file that Terraform may read: a template, a YAML or JSON document, or a part of a chart.
import { basename, dirname, resolve } from "node:path";
import { groupBy } from "../../base/collections";
import { once } from "../../base/memoize";
import { isInside } from "../../base/paths";
import { spanKey } from "../../base/span";
import { mentionsSelector } from "../../catalog/placement-keywords";
import { inManifest } from "../../catalog/terraform/resources";
import { inDialect } from "../../model/lists/locate";
import type { ClusterObject } from "../../model/objects/cluster-objects";
import { KINDLESS } from "../../model/objects/lists";
import { fieldAt, isListSite, type Site } from "../../model/site";
import { selectionOf } from "../../model/workloads/workload";
import { clusterObjectsOf, inspect, type Build, type Evaluation, type Interest, type Lists } from "../build";
import { helmFinder } from "../helm/finder";
import { evaluateManifest, manifestFinder } from "../manifest/manifest";
import { fileText, type Project } from "../project";
import { fileTextsIn, leadsTo, mayBeCalled, moduleFolders, rootModulesOf } from "./files/module-graph";
import { inputFilesOf, rootBuild } from "./root-module";

/** Undefined if no root module is seen to read it. */
export function buildsOfInput(file: string, project: Project): Build[] | undefined {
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
  const { folders, byName } = readingModules(project);
  if (folders.size === 0) return [];
  const above = [];
  for (let path = file; path !== project.root && path !== dirname(path); path = dirname(path)) above.push(path);
  const holders = [project.root, ...above.toReversed()].filter((folder) => folders.has(folder));
  const namers = [file, ...above.map((path) => basename(path))].flatMap((name) => byName.get(name) ?? []);
  return [...new Set([...holders, ...namers.map(({ folder }) => folder)])];
}

/** The HCL grammar has to be loaded. */
export function rootsThatMayRead(file: string, project: Project): string[] {
  return [...new Set(mayRead(file, project).flatMap((folder) => rootModulesOf(folder, project)))];
}

interface ReadingModules {
  readonly folders: ReadonlySet<string>;
  /** By a bare name, or by the whole path where that is known. */
  readonly byName: ReadonlyMap<string, readonly { readonly folder: string }[]>;
}

function readingModules(project: Project): ReadingModules {
  return project.memo("terraform-readers", () => {
    const folders = moduleFolders(project).filter((folder) => leadsTo("readsFiles", folder, project));
    const uses = folders.flatMap((folder) => namesIn(folder, project).map((name) => ({ name, folder })));
    return { folders: new Set(folders), byName: groupBy(uses, ({ name }) => name) };
  });
}

/** The file names in a module's text. Whole paths are given where they are known, since many modules have a values.yaml. */
function namesIn(folder: string, project: Project): readonly string[] {
  const find = (): string[] => {
    const paths: string[] = [];
    const take = (call: string, fromModule: string | undefined, path: string): string => {
      if (fromModule === undefined && mayBeCalled(folder, project)) return call;
      paths.push(resolve(folder, fromModule === undefined ? path : `./${path}`));
      return "";
    };
    const names = fileTextsIn(folder, project).flatMap(
      (text) => text?.replace(PLAIN_READ, take).match(PATH_NAME) ?? [],
    );
    return [...new Set([...paths, ...names])];
  };
  return project.memoData(`terraform-names:${folder}`, find);
}
