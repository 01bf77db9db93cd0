// A build is what is deployed as a whole: a manifest, a chart with its values, a root module. It evaluates to objects,
// and the list checks, placement, the editor's features and the verification of fixes all read those.
import { asInput, NotChecked } from "../base/limits";
import type { Secrets } from "../base/secrets";
import type { Span, TextChange } from "../base/span";
import type { Value } from "../base/value";
import { holdsList } from "../catalog/keywords";
import type { ClusterObject } from "../model/objects/cluster-objects";
import type { Destination, Provenance } from "../model/provenance";
import type { Site } from "../model/site";
import type { Project } from "./project";

/** Finds the builds of one tool. */
export interface BuildFinder {
  /** Loads the parser that this file needs. It is awaited before `buildsOf`. */
  prepare?(file: string, project: Project): Promise<void> | undefined;
  /** The builds that the file is part of; undefined if it is not a file of this tool. */
  buildsOf(file: string, project: Project): readonly Build[] | undefined;
  /** A keyword test: true if the file has no list, selector or pool, so that its builds find nothing there about those. */
  isBystander?(file: string, project: Project): boolean;
  /** Builds that may read the file, though none of their lists is seen to come from it. */
  otherReadersOf?(file: string, project: Project): readonly Build[];
  /** Every cluster that the tool deploys to in the scope, whether or not its pools are known. */
  destinationsIn?(project: Project): readonly Destination[];
  /** Whether the file is a copy of someone else's, which is never fixed. */
  isVendored?(file: string, project: Project): boolean;
  /** Undefined for a file that is plain YAML, or takes no comment. */
  commenting?(file: string, project: Project): Commenting | undefined;
}

/** How to add comments to a file without changing what it means. */
export interface Commenting {
  /** The line, with its indentation, that goes above the one which starts `at` this offset of the file's text. */
  line?(comment: string, text: string, at: number): string;
  /** The same insertions, with whatever keeps the file formatted. */
  tidy?(insertions: readonly TextChange[]): readonly TextChange[] | undefined;
}

export interface Build {
  /** Builds with one id are the same, and are checked once. */
  readonly id: string;
  /** It also holds for each of its pools, workloads and pod mutations that has none of its own. */
  readonly provenance?: Provenance;
  /** The manifest or kustomization that it is. If another build deploys that, this one is left out. */
  readonly file?: string;
  /** Throws `NotChecked` if nothing can be said of it. */
  readonly evaluate: (interest: Interest) => Evaluation;
  /** Placement leaves it out, because another build deploys its objects or they are not filled in yet. */
  readonly isUnplaced?: boolean;
  /** The build that has its lists judged, if that is another. */
  readonly listedIn?: Build;
  /** True if it surely has no pool and no pod mutation. It costs far less than its workloads do. */
  readonly hasOnlyWorkloads?: () => boolean;
  /** Its evaluation for an edit takes megabytes, shares little with that of another build, and is the same for any edit. */
  readonly isHeavy?: boolean;
  /** A keyword test: false if none of its files has this word, in any case. */
  readonly maySay?: (word: string) => boolean;
  /** A keyword test: false if none of its workloads is named with the first word of this name, or is a pod that has it. */
  readonly mayName?: (name: string) => boolean;
  /** Gives the same answer for as long as its evaluations differ only in positions. See `Project.memoByMeaning`. */
  readonly meaning?: () => string;
  /** Where its files spell out sensitive values, whether or not a list uses them. */
  readonly secretSpans?: () => readonly Span[];
}

/** What the caller will look at. A build may skip the work that cannot matter to it. */
export type Interest = "lists" | "placement" | { readonly edited: readonly string[] };

export interface Evaluation extends Partial<Inspection> {
  readonly objects: readonly BuiltObject[];
}

/** One thing that a build hands on: a document, a patch, a Terraform resource. Each part is worked out on request. */
export interface BuiltObject {
  /** The same before and after an edit. */
  readonly id: string;
  /** Undefined if it does not parse. The other parts are read from this. */
  readonly value: () => Value | undefined;
  readonly lists: () => Lists;
  readonly clusterObjects: () => readonly ClusterObject[];
  readonly delivery: () => Delivery;
  /** Set if it is the values of a chart that is not on disk. */
  readonly absentRelease?: AbsentRelease;
}

export interface AbsentRelease {
  readonly resourceKind: string;
  readonly name: string | undefined;
  readonly at: Span;
  readonly chartAt?: Span;
}

export interface Lists {
  readonly sites: readonly Site[];
  readonly skipped: readonly NotChecked[];
}

/** Beside the lists of a build's objects, it has what probes found and what could not be read. */
export interface Inspection extends Lists {
  /** What its sites may hold that must not be shown. */
  readonly secrets?: Secrets;
  /** For a file that was read but is not the user's. */
  readonly importerOf?: (file: string) => Importer | undefined;
}

/** The user's text that brings someone else's in, such as the call of a module. */
export interface Importer {
  /** Its name. */
  readonly at: Span;
  /** The whole of it, with the inputs that it gives. */
  readonly extent: Span;
  readonly module: string;
  /** Else the module lies outside the project, where no finding may point. */
  readonly isDownloaded: boolean;
}

/** How an object reaches its receiver. A fix is verified by comparing objects before and after it, as this says. */
export interface Delivery {
  readonly receiver: Receiver;
  /** Where two objects have the same text, neither has to be read. */
  readonly text?: string;
  /** Set if it is made from one document of the edited file, and from nothing else. */
  readonly document?: { readonly index: number; readonly start: number };
  /** Why the tool would stop here. The reasons are only compared, never shown. */
  readonly failures?: readonly string[];
  readonly reliance?: Reliance;
  /** Whether a string may hold a list that no site shows, as a heredoc with a manifest does. */
  readonly hasListsInStrings?: boolean;
  /** What the value cannot show, such as the arguments of a function that is not evaluated. It must not change. */
  readonly opaque?: () => string;
}

/** Who gets an object, which decides how much of it a safe fix may change. */
export type Receiver =
  /** A cluster or a provider. Only the lists may change. */
  | "cluster"
  /** A chart, as its values. Any of them may be on its way to a list. */
  | "chart"
  /** An object, as a patch. Each list must keep its place and its form, since it replaces the object's own. */
  | "patched object"
  /** A step that we do not evaluate, such as kustomize's patches. Nothing may change. */
  | "unknown";

/** What a later step, such as a script with `--set`, counts on in the lists. */
export interface Reliance {
  /** It names an entry by its index, so none may be removed. */
  readonly onIndexes?: boolean;
  /** It may merge fields into an entry that is written as a map, so that may not become a list. */
  readonly onMaps?: boolean;
}

export const NO_LISTS: Lists = { sites: [], skipped: [] };

export function allLists(parts: readonly Partial<Lists>[]): Lists {
  return { sites: parts.flatMap(({ sites = [] }) => sites), skipped: parts.flatMap(({ skipped = [] }) => skipped) };
}

/** All that the rules about lists judge in a build. */
export function inspect(build: Pick<Build, "evaluate">): Inspection {
  const { objects, ...rest } = build.evaluate("lists");
  return { ...rest, ...allLists([...objects.map((object) => object.lists()), rest]) };
}

/** The pools, workloads and pod mutations of a build. */
export function clusterObjectsOf({
  evaluate,
  provenance,
}: Pick<Build, "evaluate" | "provenance">): readonly ClusterObject[] {
  const objects = evaluate("placement").objects.flatMap((object) => object.clusterObjects());
  return provenance ? objects.map((object) => (object.provenance ? object : { ...object, provenance })) : objects;
}

/** It reads them at once, so that the objects that it gives read no file later. */
export function mapClusterObjects(
  objects: readonly BuiltObject[],
  change: (object: ClusterObject) => ClusterObject | [],
): BuiltObject[] {
  return objects.map((object) => {
    const changed = object.clusterObjects().flatMap(change);
    return { ...object, clusterObjects: () => changed };
  });
}

/** An object that only the verification of fixes reads, such as the merged values of a chart. */
export function dataObject(id: string, value: Value | undefined, delivery: Delivery): BuiltObject {
  return { id, value: () => value, lists: () => NO_LISTS, clusterObjects: () => [], delivery: () => delivery };
}

/** A build with no objects, which only says why a file is not checked. */
export function unreadBuild(id: string, refusals: () => readonly NotChecked[]): Build {
  return { id, isUnplaced: true, evaluate: () => ({ objects: [], skipped: refusals() }) };
}

/**
 * Marks all that a chart or root module could not read as input to its lists, if it has one. A refusal may have ended
 * the evaluation before any list was reached, and then the `texts` of its files have to tell.
 */
export function withInputs({ sites, skipped }: Lists, texts: () => readonly (string | undefined)[]): Lists {
  const hasList = (): boolean => sites.length > 0 || texts().some((text) => holdsList(text ?? ""));
  return { sites, skipped: skipped.length > 0 && hasList() ? skipped.map(asInput) : skipped };
}
