import { attempt, NotChecked } from "../../base/limits";
import type { Source } from "../../base/source";
import { valueAt, type Value } from "../../base/value";
import { findKind, KINDS, RETIRED_ANNOTATION } from "../../catalog/kubernetes";
import { mayHoldList } from "../../catalog/placement-keywords";
import { parseTree } from "../../lang/yaml/parse";
import { readDocument } from "../../lang/yaml/reader";
import type { Loader } from "../../lang/yaml/scalars";
import { asTemplate, markTemplate } from "../../lang/yaml/templates";
import type { ParseFailure, Tree } from "../../lang/yaml/tree";
import { annotationRefusals, identityOf, sitesOfObject, sitesOfPatch } from "../../model/objects/lists";
import { isListSite, type Site } from "../../model/site";
import type { Inspection, Project, BuildFinder, Build } from "../build";
import { isJsonPatch, sitesOfJsonPatch } from "../kustomize/json-patch";
import {
  handsOnPatches,
  inlinePatches,
  isKustomization,
  MANIFEST_FILE,
  targetsOfFile,
  type Target,
} from "../kustomize/kustomization";
import { deployerRefusals } from "./deployers";
import { candidates, parsedDocuments } from "./documents";
import { inspectStrings, mayHaveStrings } from "./embedded";
import { membersOfManifest } from "./manifest-members";
import { outputsOfManifest } from "./outputs";
import { hasTagLines, hasYttDirectives, inspectUnfilled } from "./unfilled";

/** A template of a manifest. What it places is not known until it is filled in. */
const TEMPLATE = /\.ya?ml\.(tpl|tftpl|tmpl|j2)$/i;

export const manifestFinder: BuildFinder = {
  buildsOf(file, project) {
    const build: Build = {
      id: `manifest:${file}`,
      inspect: () => inspectManifest(file, project),
      outputs: () => outputsOfManifest(file, project),
    };
    if (TEMPLATE.test(file)) return [build];
    if (!MANIFEST_FILE.test(file) && !isKustomization(file)) return undefined;
    return [{ ...build, members: () => membersOfManifest(file, project) }];
  },
};

export function inspectManifest(file: string, project: Project): Inspection {
  const [sites, skipped]: [(readonly Site[])[], NotChecked[]] = [[], []];
  const add = (part: Inspection): void => {
    sites.push(part.sites);
    skipped.push(...part.skipped);
  };

  const inspect = (source: Source, tree: Tree | ParseFailure, targets: () => readonly Target[]): Value[] => {
    const read = (loader: () => Loader): Value => readDocument(source, { loader, tree });
    const document = attempt(() => read(() => (targets().length > 0 ? "kustomize" : "kubectl")));
    if (document instanceof NotChecked) {
      const isTemplate = "failure" in tree && tree.failure === "syntax" && hasTagLines(source.text);
      if (isTemplate) add(inspectUnfilled(source, (unfilled) => sitesOfDocument(unfilled, targets, project)));
      else skipped.push(markTemplate(document, source.text));
      return [];
    }
    if (hasYttDirectives(source.text)) {
      add(inspectUnfilled(source, (unfilled) => sitesOfDocument(unfilled, targets, project)));
      if (mayHaveStrings(source.text)) inspectStrings(document, project.settings).forEach(add);
    } else if (isJsonPatch(document)) {
      const patch = read(() => "kubectl");
      const all = targets().length > 0 ? targets() : [{}];
      sites.push(...all.map((target) => sitesOfJsonPatch(patch, target ?? {}, project.settings)));
    } else {
      sites.push(sitesOfDocument(document, targets, project));
      if (source.text.includes(RETIRED_ANNOTATION)) skipped.push(...annotationRefusals(document));
      // The other strings of these are patches and values, which are judged with what they are given to.
      const holder = handsOnPatches(document, file) ? valueAt(document, "spec", "values") : document;
      if (holder && mayHaveStrings(source.text)) inspectStrings(holder, project.settings).forEach(add);
    }
    return [document];
  };

  const matters = (text: string): boolean => mayHoldList(text, project.settings);
  for (const { source, tree } of parsedDocuments(file, project, matters)) {
    const documents = inspect(source, tree, () => targetsOfFile(file, project));
    for (const { source: patch, target } of documents.flatMap((document) => inlinePatches(document, file))) {
      for (const each of candidates(patch)) inspect(each, parseTree(each.text), () => [target]);
    }
  }
  skipped.push(...deployerRefusals(file, project));
  return { sites: sites.flat(), skipped: TEMPLATE.test(file) ? skipped.map(asTemplate) : skipped };
}

function sitesOfDocument(document: Value, targets: () => readonly Target[], { settings }: Project): Site[] {
  const sites = sitesOfObject(document, settings);
  // A merge patch with a target may call itself any kind. That is looked up only where its own kind is in doubt.
  const { group, kind } = identityOf(document);
  const isMadeUp =
    kind !== undefined && !group?.includes(".") && !kind.endsWith("List") && !findKind(KINDS, group, kind);
  const hasStray = sites.some((site) => !isListSite(site) && site.kind !== "annotation");
  const aims = isMadeUp || hasStray ? targets() : [];
  return aims.length === 0
    ? sites
    : aims.flatMap((target) => (target ? sitesOfPatch(document, target, settings) : sites));
}
