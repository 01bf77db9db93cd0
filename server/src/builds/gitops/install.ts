import type { Field } from "../../base/value";
import type { Gap } from "../../model/gap";
import type { ReleaseSpec } from "../helm/release";
import type { Assignment } from "../helm/values/set-values";
import type { ValuesSource } from "../helm/values/stack";

/** One chart with its values, as Argo CD, Flux or helmfile is told to install it. */
export interface Install extends Pick<
  ReleaseSpec,
  "folder" | "chartAt" | "replacesDefaults" | "postRenderer" | "isDisabled"
> {
  /** Where it is written. */
  readonly file: string;
  /** The kind of object that says so. */
  readonly resourceKind: string;
  /** That object's name, where patches to it are common. */
  readonly name?: string;
  /** Tells one chart from another, remote ones too. */
  readonly chartId: string;
  /** From the weakest to the strongest. */
  readonly sources: readonly ValuesSource[];
  /** On top of those, in the order in which Helm applies them. A gap stands for one whose path is unknown. */
  readonly assignments: readonly (Assignment | Gap)[];
}

export function valuesFilesOf({ sources }: Install): string[] {
  return sources.flatMap((part) => (part.kind === "file" ? part.file : []));
}

/** The top fields of its inline values. */
export function inlineFieldsOf({ sources }: Install): Field[] {
  return sources.flatMap((part) => (part.kind === "inline" && part.written.kind === "map" ? part.written.fields : []));
}
