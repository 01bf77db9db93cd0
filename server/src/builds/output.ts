import type { Value } from "../base/value";
import type { Site } from "../model/site";

/** One part of what a build gives, such as a rendered document. A fix is verified by comparing these, before and after. */
export interface Output {
  /** The same before and after an edit. */
  readonly id: string;
  readonly receiver: Receiver;
  /** Where two outputs have the same text, neither has to be read. */
  readonly text?: string;
  /** Set if it is made from one document of the edited file, and from nothing else. */
  readonly document?: { readonly index: number; readonly start: number };
  /** Why the tool would stop here. The reasons are only compared, never shown. */
  readonly failures?: readonly string[];
  /** Of steps that we know of, but do not follow. */
  readonly reliance?: Reliance;
  read(): OutputContent;
}

/** What a later step counts on in the lists. */
export interface Reliance {
  /** It names an entry by its index, so none may be removed. */
  readonly onIndexes?: boolean;
  /** It may merge fields into an entry that is written as a map, so that may not become a list. */
  readonly onMaps?: boolean;
}

/** Who gets an output, which decides how much of it a safe fix may change. */
export type Receiver =
  /** A cluster or a provider. Only the lists may change. */
  | "cluster"
  /** A chart, as its values. Any of them may be on its way to a list. */
  | "chart"
  /** An object, as a patch. Each list must keep its place and its form, since it replaces the object's own. */
  | "patched object"
  /** A step that we do not evaluate, such as kustomize's patches. Nothing may change. */
  | "unknown";

export interface OutputContent {
  /** Undefined if it does not parse. */
  readonly value?: Value;
  readonly sites: readonly Site[];
  /** Whether a string may hold a list that no site shows, as a heredoc with a manifest does. */
  readonly hasListsInStrings?: boolean;
  /** What `value` cannot show, such as the arguments of a function that is not evaluated. It must not change. */
  readonly opaque?: string;
}

export const NO_CONTENT: OutputContent = { sites: [] };
