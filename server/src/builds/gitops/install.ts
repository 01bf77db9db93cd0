import type { Source } from "../../base/source";
import type { Field, Value } from "../../base/value";
import type { Assignment } from "../helm/values/set-values";

/** One chart with its values, as Argo CD, Flux or helmfile is told to install it. */
export interface Install {
  /** Where it is written. */
  readonly file: string;
  /** The kind of object that says so, for messages. */
  readonly resourceKind: string;
  /** That object's name, where patches to it are common. */
  readonly name?: string;
  /** The chart's folder, if it is in the workspace. */
  readonly folder: string | undefined;
  /** Tells one chart from another, remote ones too. */
  readonly chartId: string;
  /** From the weakest to the strongest. */
  readonly parts: readonly ValuesSource[];
  /** On top of those, in the order in which Helm applies them. Undefined for one whose path is unknown. */
  readonly assignments: readonly (Assignment | undefined)[];
  /** Its parts take the place of the chart's `values.yaml`, rather than lie on top of it. */
  readonly replacesDefaults?: boolean;
  /** Something that is not read, such as a post-renderer, may change where its pods run. */
  readonly isAmended?: boolean;
  /** Its values are judged, but it makes no pods. */
  readonly isDisabled?: boolean;
}

export type ValuesSource =
  | { readonly kind: "file"; readonly file: string }
  | { readonly kind: "inline"; readonly written: Value }
  /** YAML in a string. */
  | { readonly kind: "text"; readonly source: Source }
  /** A secret, a URL, a file of another repository. */
  | { readonly kind: "unknown" };

export const UNKNOWN_PART: ValuesSource = { kind: "unknown" };

export function filePart(file: string | undefined): ValuesSource {
  return file === undefined ? UNKNOWN_PART : { kind: "file", file };
}

export function valuesFilesOf({ parts }: Install): string[] {
  return parts.flatMap((part) => (part.kind === "file" ? part.file : []));
}

/** The top fields of its inline values. */
export function inlineFieldsOf({ parts }: Install): Field[] {
  return parts.flatMap((part) => (part.kind === "inline" && part.written.kind === "map" ? part.written.fields : []));
}

/** An action on a line of its own, unlike one in place of a scalar, leaves the structure of the YAML unknown. */
export function hasActionLine(text: string): boolean {
  return /^[ \t]*\{[{%]/m.test(text);
}
