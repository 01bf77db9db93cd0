// A manifest as a build. Its objects are its documents, and the patches that are written in them.
import { attempt, NotChecked, orUndefined, unlessRefused } from "../../base/limits";
import { memoizeByIdentity, memoizeLatest } from "../../base/memoize";
import type { Source } from "../../base/source";
import { stringAt, valueAt, type Value } from "../../base/value";
import { findKind, KINDS, RETIRED_ANNOTATION } from "../../catalog/kubernetes";
import { mayHoldList, mentionsClusterObject } from "../../catalog/placement-keywords";
import { parseTree } from "../../lang/yaml/parse";
import { documentsOf, readDocument } from "../../lang/yaml/reader";
import type { Loader } from "../../lang/yaml/scalars";
import type { ParseFailure, Tree } from "../../lang/yaml/tree";
import { asTemplate, markTemplate } from "../../lang/yaml/unfilled-templates";
import { gapOfNotChecked } from "../../model/gap";
import { clusterObjectsIn, unreadObjects, type ClusterObject } from "../../model/objects/cluster-objects";
import { annotationRefusals, identityOf, itemsOfList, sitesOfObject, sitesOfPatch } from "../../model/objects/lists";
import { isListSite, type Site } from "../../model/site";
import {
  allLists,
  dataObject,
  type BuildFinder,
  type BuiltObject,
  type Delivery,
  type Evaluation,
  type Interest,
  type Lists,
  type Receiver,
} from "../build";
import { isJsonPatch, sitesOfJsonPatch } from "../kustomize/json-patch";
import {
  handsOnPatches,
  inlinePatches,
  isKustomization,
  MANIFEST_FILE,
  mayHavePatches,
  objectPatches,
  patchFilesOf,
  patchingsOf,
  targetsOfFile,
  type Patching,
  type Target,
} from "../kustomize/kustomization";
import {
  asFragment,
  clusterObjectsOfPatch,
  clusterObjectsOfTransformers,
  lacksImages,
} from "../kustomize/patch-placement";
import { isPatchedValuesFile, mayBePatched, patchedValuesIn } from "../kustomize/patch-reach";
import type { Project } from "../project";
import { relianceOfScripts } from "../scripts";
import { deployerRefusals } from "./deployers";
import { matchingDocuments, parsedDocuments, type ParsedDocument } from "./documents";
import { inspectStrings, mayHaveStrings } from "./embedded";
import { hasTagLines, hasYttDirectives, inspectUnfilled } from "./unfilled-template";

/** A template of a manifest. What it places is not known until it is filled in. */
const MANIFEST_TEMPLATE = /\.ya?ml\.(tpl|tftpl|tmpl|j2)$/i;

/** One of the `valuesFrom` of a Flux HelmRelease. */
const SETS_BY_INDEX = /\btargetPath["']?:.*([tT]olerations|[tT]aints)\[\d/;

/** In characters. While a fix is verified, the documents of such a file are read only once. */
const SMALL_FILE = 20_000;

/** A YAML document of a file, or of a string in it that holds a patch. */
interface WrittenDocument {
  readonly id: string;
  readonly file: string;
  readonly project: Project;
  readonly source: Source;
  /** Absent for a document with no list, which is parsed only if a fix changes it. */
  readonly tree?: Tree | ParseFailure;
  /** The document of the file that it is, or is written in. */
  readonly document: Delivery["document"];
  /** Set for a patch in a string. */
  readonly patching?: Patching;
}

export const manifestFinder: BuildFinder = {
  buildsOf(file, project) {
    const isUnplaced = MANIFEST_TEMPLATE.test(file);
    if (!MANIFEST_FILE.test(file) && !isUnplaced && !isKustomization(file)) return undefined;
    return [{ id: `manifest:${file}`, evaluate: (interest) => evaluateManifest(file, interest, project), isUnplaced }];
  },
};

export function evaluateManifest(file: string, interest: Interest, project: Project): Evaluation {
  const matters = (text: string): boolean =>
    (interest === "placement" ? mentionsClusterObject : mayHoldList)(text, project.settings);
  const parsed = parsedDocuments(file, project, matters);
  const isEdited = typeof interest === "object";
  const isSmall = (project.read(file)?.text.length ?? 0) <= SMALL_FILE;
  const reader = !isEdited ? readValue : isSmall ? memoizeByIdentity(readValue) : readLatest;
  const objects = (isEdited ? withUnparsed(parsed, project.read(file)) : parsed).flatMap(({ source, tree }, index) => {
    const document = { index, start: source.locate(0, 0).start };
    const own = objectOf({ id: `${file} ${index}`, file, project, source, tree, document }, reader);
    const value = tree && mayHavePatches(source.text) && own.value();
    if (!value) return own;
    const patches = inlinePatches(value, file)
      .flatMap(({ source, ...patching }) => matchingDocuments(source, matters).map((source) => ({ source, patching })))
      .map(({ source, patching }, inner) => {
        const tree = parseTree(source.text);
        return objectOf({ id: `${own.id} ${inner}`, file, project, source, tree, document, patching }, reader);
      });
    const values = (isEdited ? patchedValuesIn(value, project) : []).map((values, inner) =>
      dataObject(`${own.id} values ${inner}`, values, { receiver: "unknown", document }),
    );
    return [own, ...values, ...patches];
  });
  if (interest === "placement") return { objects: [...objects, ...listedPatches(file, project)] };
  return { objects, skipped: isEdited ? [] : deployerRefusals(file, project).map(refusalIn(file)) };
}

function withUnparsed(parsed: ParsedDocument[], whole: Source | undefined): Pick<WrittenDocument, "source" | "tree">[] {
  const trees = new Map(parsed.map(({ source, tree }) => [source.text, tree]));
  return (whole ? documentsOf(whole) : []).map((source) => ({ source, tree: trees.get(source.text) }));
}

/** Nothing in a patch's own text says that it is one, so what it does to others is found through its kustomization. */
function listedPatches(file: string, project: Project): BuiltObject[] {
  const patches = isKustomization(file) ? patchFilesOf(file, project).filter((each) => !isKustomization(each)) : [];
  const isKept = ({ kind }: ClusterObject): boolean => kind !== "workload";
  return patches
    .flatMap((patch) => orUndefined(() => evaluateManifest(patch, "placement", project).objects) ?? [])
    .map((patch) => ({ ...patch, clusterObjects: () => patch.clusterObjects().filter(isKept) }));
}

function refusalIn(file: string): (refusal: NotChecked) => NotChecked {
  return (refusal) => (MANIFEST_TEMPLATE.test(file) ? asTemplate(refusal) : refusal);
}

/** It searches the scope for kustomizations, so it waits until the answer matters. */
function targetsOf({ file, project, patching }: WrittenDocument): readonly Target[] {
  return patching ? [patching.target] : targetsOfFile(file, project);
}

function readValue(written: WrittenDocument): Value | NotChecked {
  const { source, tree } = written;
  const loader = (): Loader => (targetsOf(written).length > 0 ? "kustomize" : "kubectl");
  return attempt(() => {
    const document = readDocument(source, { loader, tree });
    // kustomize reads a JSON patch as kubectl would.
    return isJsonPatch(document) ? readDocument(source, { tree }) : document;
  });
}

/**
 * A value is several times the size of its tree, so no object of a large file keeps one. Only the verification of a fix
 * needs the lists and the value of one reading, and it asks for them in a row.
 */
const readLatest = memoizeLatest(readValue);

function objectOf(written: WrittenDocument, reader: typeof readValue): BuiltObject {
  const { id, file } = written;
  const read = (): Value | NotChecked => reader(written);
  const value = (): Value | undefined => unlessRefused(read());
  return {
    id,
    value,
    lists() {
      const { sites, skipped } = listsIn(read(), written);
      return { sites, skipped: skipped.map(refusalIn(file)) };
    },
    clusterObjects: () => clusterObjectsOfDocument(read(), written),
    delivery: () => deliveryOf(value, written),
  };
}

function listsIn(document: Value | NotChecked, written: WrittenDocument): Lists {
  const { file, source, tree } = written;
  const [{ text }, { settings }] = [source, written.project];
  const sitesIn = (value: Value): Site[] => sitesOfDocument(value, written);
  const inStrings = (holder?: Value): Lists[] =>
    holder && mayHaveStrings(text) ? inspectStrings(holder, settings) : [];
  if (document instanceof NotChecked) {
    const isTemplate = tree && "failure" in tree && tree.failure === "syntax" && hasTagLines(text);
    return isTemplate ? inspectUnfilled(source, sitesIn) : { sites: [], skipped: [markTemplate(document, text)] };
  }
  if (hasYttDirectives(text)) return allLists([inspectUnfilled(source, sitesIn), ...inStrings(document)]);
  if (isJsonPatch(document)) {
    const all = targetsOf(written).length > 0 ? targetsOf(written) : [{}];
    return { sites: all.flatMap((target) => sitesOfJsonPatch(document, target ?? {}, settings)), skipped: [] };
  }
  return allLists([
    { sites: sitesIn(document), skipped: text.includes(RETIRED_ANNOTATION) ? annotationRefusals(document) : [] },
    // The other strings of these are patches and values, which are judged with what they are given to.
    ...inStrings(handsOnPatches(document, file) ? valueAt(document, "spec", "values") : document),
  ]);
}

function sitesOfDocument(document: Value, written: WrittenDocument): Site[] {
  const { settings } = written.project;
  const sites = sitesOfObject(document, settings);
  // A merge patch with a target may call itself any kind. That is looked up only where its own kind is in doubt.
  const { group, kind } = identityOf(document);
  const isMadeUp =
    kind !== undefined && !group?.includes(".") && !kind.endsWith("List") && !findKind(KINDS, group, kind);
  const hasMisplaced = sites.some((site) => !isListSite(site) && site.kind !== "annotation");
  const applied = isMadeUp || hasMisplaced ? targetsOf(written) : [];
  if (applied.length === 0) return sites;
  return applied.flatMap((target) => (target ? sitesOfPatch(document, target, settings) : sites));
}

function clusterObjectsOfDocument(document: Value | NotChecked, written: WrittenDocument): ClusterObject[] {
  const { file, project, source, patching } = written;
  if (document instanceof NotChecked) {
    const refusal = hasTagLines(source.text) ? asTemplate(document) : markTemplate(document, source.text);
    const unread = { resourceKind: "document", at: document.at, gap: gapOfNotChecked(refusal) };
    return patching ? [] : unreadObjects(source.text, unread, project.settings);
  }
  const uses = usesAsPatch(written);
  if (uses.length > 0) return uses.flatMap((use) => clusterObjectsOfPatch(document, use, project));
  const own = clusterObjectsIn(document, project.settings);
  return [
    ...objectPatches(document, file).flatMap(({ patch, ...use }) => clusterObjectsOfPatch(patch, use, project)),
    ...clusterObjectsOfTransformers(document, project),
    ...(lacksImages(document, project) ? own.map(asFragment) : own),
  ];
}

function usesAsPatch({ file, project, patching }: WrittenDocument): readonly Patching[] {
  return patching ? [patching] : patchingsOf(file, project);
}

function deliveryOf(value: () => Value | undefined, written: WrittenDocument): Delivery {
  const { file, project, source, tree, document } = written;
  const plain: Delivery = { receiver: "cluster", text: source.text, document, hasListsInStrings: true };
  if (!tree) return plain;
  const scripts = relianceOfScripts([file], project);
  const reliance = SETS_BY_INDEX.test(source.text) ? { ...scripts, onIndexes: true } : scripts;
  return { ...plain, receiver: receiverOf(value(), usesAsPatch(written), project), reliance };
}

function receiverOf(document: Value | undefined, uses: readonly Patching[], project: Project): Receiver {
  if (!document) return "cluster";
  const at = document.origin.span;
  if (isPatchedValuesFile(at.file, project)) return "unknown";
  const objects = itemsOfList(document, identityOf(document))?.map(([item]) => item) ?? [document];
  const named = objects.flatMap((object) => {
    const own = { kind: stringAt(object, "kind"), name: stringAt(object, "metadata", "name") };
    // A document with no kind that is no patch is no object either.
    if (uses.length === 0) return own.kind === undefined ? [] : [own];
    return uses.map(({ target, name }) => (target ? { kind: target.kind, name } : own));
  });
  if (named.some((object) => mayBePatched({ ...object, at }, project))) return "unknown";
  return uses.length > 0 || isJsonPatch(document) || lacksImages(document, project) ? "patched object" : "cluster";
}
