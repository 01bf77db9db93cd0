import { asInput, attempt, NotChecked } from "../base/limits";
import type { Secrets } from "../base/secrets";
import type { Source } from "../base/source";
import { startOf, type Span, type TextChange } from "../base/span";
import { holdsList } from "../catalog/keywords";
import type { CatalogSettings } from "../catalog/settings";
import type { Site } from "../model/site";
import type { ClusterObject } from "../model/workloads/workload";
import type { Output } from "./output";

/** One way in which files reach a cluster: kubectl, kustomize, Helm or Terraform. */
export interface BuildFinder {
  /** Loads what reading this file needs. It is awaited before `subjectsOf`. */
  prepare?(file: string, project: Project): Promise<void> | undefined;
  /** What has to be inspected to judge this file; undefined if the file is not this route's. */
  buildsOf(file: string, project: Project): readonly Build[] | undefined;
  /** Builds that may read the file, though none of their lists is seen to come from it. */
  otherReadersOf?(file: string, project: Project): readonly Build[];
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

/** What is judged as a whole: a manifest, a chart, a root module. */
export interface Build {
  /** Subjects with one id are the same, and are inspected once. */
  readonly id: string;
  readonly inspect: () => Inspection;
  /** Its pools, workloads and grants, with the values in force. May throw `NotChecked`. */
  readonly members?: () => readonly ClusterObject[];
  /** All that its builds give, at least those that read an `edited` file. Throws `NotChecked` if that is not known. */
  readonly outputs?: (edited: readonly string[]) => readonly Output[];
  /** Where members are costly: false if no member can have this word, in any case, in its labels or tolerations. */
  readonly maySay?: (word: string) => boolean;
  /** Where its files spell out sensitive values, whether or not a list uses them. */
  readonly secretSpans?: () => readonly Span[];
}

export interface Inspection {
  readonly sites: readonly Site[];
  readonly skipped: readonly NotChecked[];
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
  /** Such as `the downloaded module "eks"`. */
  readonly brings: string;
  /** Whether a finding may point into those files. */
  readonly canBeShown: boolean;
}

export interface DirectoryEntry {
  readonly name: string;
  readonly isDirectory: boolean;
  readonly isLink?: boolean;
}

export interface ProjectSettings extends CatalogSettings {
  /** The chart folder that the `charts` setting gives a values file. */
  chartOf(file: string): string | undefined;
}

/**
 * The files of one scope, with open buffers in place of the disk. Paths are absolute. Whatever is read through it
 * is remembered, so that a result is computed again when, and only when, one of its inputs changes. A packed chart is
 * listed as a file, but can be read like a folder: `charts/db.tgz/values.yaml`. Nothing exists outside the repository.
 */
export interface Project {
  readonly root: string;
  readonly settings: ProjectSettings;
  /** Undefined if there is no such file. Throws `NotChecked` if it is unreadable, too large or no text. */
  read(file: string): Source | undefined;
  exists(path: string): boolean;
  /** Whether it lies in the scope, with its links followed. */
  owns(path: string): boolean;
  /** Whether git ignores the file, and the user has not asked for it. What it says must not be shown. */
  isHidden(file: string): boolean;
  /** The one name of a folder that links give several, so that a loop of them comes to an end. */
  follow(folder: string): string;
  /** In name order; empty if there is no such folder. Throws `NotChecked` for an archive that cannot be unpacked. */
  list(folder: string): readonly DirectoryEntry[];
  /** Every file of the scope whose name matches, ignored ones too. The first call walks the whole scope. */
  find(name: RegExp): readonly string[];
  /**
   * The result of `compute`, kept under `key` until something that it read changes. Plain data that comes out
   * equal to the last result leaves those who used it untouched, if `comparable` is set.
   */
  memo<T>(key: string, compute: (previous: T | undefined) => T, options?: { readonly comparable: boolean }): T;
}

/** Undefined for a file that cannot be read, such as an image. */
export function sourceOf(file: string, project: Project): Source | undefined {
  const source = attempt(() => project.read(file));
  return source instanceof NotChecked ? undefined : source;
}

/** The outermost packed chart that a path is, or leads into. */
export function archiveOf(path: string): string | undefined {
  return path.includes(".tgz") ? /^.*?[\\/]charts[\\/][^\\/]+\.tgz(?=[\\/]|$)/.exec(path)?.[0] : undefined;
}

/**
 * Marks all that a chart or root module could not read as input to its lists, if it has one. A refusal may have ended
 * the evaluation before any list was reached, and then the `texts` of its files have to tell.
 */
export function withInputs({ sites, skipped }: Inspection, texts: () => readonly (string | undefined)[]): Inspection {
  const hasList = (): boolean => sites.length > 0 || texts().some((text) => holdsList(text ?? ""));
  return { sites, skipped: skipped.length > 0 && hasList() ? skipped.map(asInput) : skipped };
}

/** Stands for a file of a kind that is not read. */
export function unread(file: string, reason: string): Build {
  return { id: `unread:${file}`, inspect: () => ({ sites: [], skipped: [new NotChecked(reason, startOf(file))] }) };
}
