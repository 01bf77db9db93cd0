import { basename, dirname } from "node:path";
import { NotChecked } from "../../base/limits";
import { isInside } from "../../base/paths";
import { spanKey, startOf } from "../../base/span";
import { holdsList } from "../../catalog/keywords";
import { mentionsSelector } from "../../catalog/placement-keywords";
import { inManifest } from "../../catalog/terraform/resources";
import { isTerraformFile, VARIABLE_FILE } from "../../lang/hcl/modules/module";
import { loadGrammar } from "../../lang/hcl/syntax/grammar";
import { inDialect } from "../../model/lists/locate";
import { KINDLESS } from "../../model/objects/lists";
import { REFUSALS } from "../../model/refusals";
import { fieldAt, isListSite, type Site } from "../../model/site";
import { selectionOf, type ClusterObject } from "../../model/workloads/workload";
import { clusterObjectsOf, inspect, type Build, type BuildFinder, type Inspection } from "../build";
import { helmFinder } from "../helm/finder";
import { manifestBuild, manifestFinder } from "../manifest/finder";
import { evaluateManifest } from "../manifest/objects";
import type { Output } from "../output";
import { sourceOf, type Project } from "../project";
import { hclCommenting } from "./comments";
import { parsedFile } from "./files/module-files";
import { isDownloaded, rootModulesOf } from "./files/module-graph";
import { mayRead, rootsThatMayRead } from "./files/readers";
import { outputsOfRoot } from "./outputs";
import { inspectRoot, membersOfRoot } from "./root-module";
import { secretSpansOf } from "./secrets";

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
    // A module that mentions no list has no root as far as checks go.
    const bare = isOwn && rootModulesOf(dirname(file), project).length === 0 ? [dirname(file)] : [];
    return (isOwn ? bare : rootsThatMayRead(file, project)).map((root) => rootBuild(root, project));
  },
  commenting: hclCommenting,
};

function rootBuild(root: string, project: Project): Build {
  return {
    id: `terraform:${root}`,
    inspect: () => inspectRoot(root, project),
    members: () => membersOfRoot(root, project),
    outputs: () => outputsOfRoot(root, project),
    secretSpans: () => secretSpansOf(root, project),
  };
}

/** No root loads a file that waits for `-var-file`, so none would say that it is broken. */
function variableFileBuild(file: string, project: Project): Build {
  const inspect = (): Inspection => {
    const parsed = holdsList(sourceOf(file, project)?.text ?? "") ? parsedFile(file, project) : undefined;
    return { sites: [], skipped: parsed instanceof NotChecked ? [parsed] : [] };
  };
  return { id: `terraform-variables:${file}`, inspect };
}

/** A template, a document or a chart that Terraform hands on. */
function buildsOfInput(file: string, project: Project): Build[] | undefined {
  const candidates = rootsThatMayRead(file, project);
  const ofHelm = candidates.length > 0 ? helmFinder.buildsOf(file, project) : undefined;
  const roots = candidates.filter((root) => {
    const { documents, templates, charts } = inspectRoot(root, project);
    const isInChart = ofHelm !== undefined && [...charts].some((chart) => isInside(chart, file));
    return documents.has(file) || templates.has(file) || isInChart;
  });
  if (roots.length === 0) {
    const placing = candidates.filter((root) => selectsIn(file, root, project));
    if (placing.length === 0) return undefined;
    return [
      ...placing.map((root) => rootBuild(root, project)),
      ...(ofHelm ?? manifestFinder.buildsOf(file, project) ?? []),
    ];
  }
  const rest = {
    id: `terraform-remainder:${file}:${roots.join("\0")}`,
    inspect: () => inspectRest(file, roots, project),
    members: () => membersOfRest(file, roots, project),
    outputs: () => outputsOfRest(file, roots, project),
  };
  // A chart that Terraform gives a list to is placed with Terraform's values.
  const others =
    ofHelm?.map((build) => ({ ...build, isUnplaced: true })) ?? (manifestFinder.buildsOf(file, project) ? [rest] : []);
  return [...roots.map((root) => rootBuild(root, project)), ...others];
}

/** A file with no list may still hold the selector that one of the root's workloads is reported on. */
function selectsIn(file: string, root: string, project: Project): boolean {
  return (
    mentionsSelector(sourceOf(file, project)?.text ?? "") &&
    membersOfRoot(root, project).some(
      (member) => member.kind === "workload" && selectionOf(member).some(({ at }) => at.span.file === file),
    )
  );
}

/**
 * Where a list lands decides what is right in it. One that is not seen to land is judged as in a plain manifest, unless
 * it is in mere data that Terraform reads, and may translate. A template need not be YAML until it is filled in.
 */
function inspectRest(file: string, roots: readonly string[], project: Project): Inspection {
  const inspections = roots.map((root) => inspectRoot(root, project));
  const landed = new Set(inspections.flatMap(({ sites }) => sites.map(placeOf)));
  const isDecoded = inspections.some(({ documents }) => documents.has(file));
  const { sites, skipped } = inspect(manifestBuild(file, project));
  const isData = (site: Site): boolean => isDecoded && isListSite(site) && site.resourceKind === KINDLESS;
  return {
    sites: sites
      .filter((site) => !landed.has(placeOf(site)) && !isData(site))
      // It may yet reach a `kubernetes_manifest`, by a way that we cannot follow.
      .map((site) => (isDecoded ? inDialect(site, (dialect) => inManifest(dialect, false)) : site)),
    skipped: isDecoded && inspections.some(({ templates }) => templates.has(file)) ? [] : skipped,
  };
}

/** A document that is not seen to reach a cluster may still get there, by a way that we cannot follow. */
function membersOfRest(file: string, roots: readonly string[], project: Project): ClusterObject[] {
  const isRead = (member: ClusterObject): boolean =>
    [member.at, ...(member.kind === "pool" ? member.labels.known.map(({ at }) => at.span) : [])].some(
      (at) => at.file === file,
    );
  return roots.some((root) => membersOfRoot(root, project).some(isRead))
    ? []
    : [...clusterObjectsOf(manifestBuild(file, project))];
}

/** What Terraform decodes is among the outputs of its roots, unless kustomize may patch it too. */
function outputsOfRest(file: string, roots: readonly string[], project: Project): Output[] {
  const isDecoded = roots.some((root) => inspectRoot(root, project).documents.has(file));
  const outputs = evaluateManifest(file, { edited: [file] }, project).objects.map(({ id, value, lists, delivery }) => ({
    id,
    ...delivery(),
    read: () => ({ value: value(), sites: lists().sites, hasListsInStrings: true }),
  }));
  return outputs.filter(({ receiver }) => !isDecoded || receiver === "unknown");
}

function placeOf(site: Site): string | undefined {
  const field = fieldAt(site);
  return field && spanKey(field.origin.span);
}
