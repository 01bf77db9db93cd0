// OLD: this file goes once Helm and Terraform evaluate to objects.
import type { Value } from "../base/value";
import type { Site } from "../model/site";

export interface Output {
  readonly receiver: "cluster" | "chart" | "patched object" | "unknown";
  readonly text?: string;
  readonly document?: { readonly index: number; readonly start: number };
  readonly failures?: readonly string[];
  readonly reliance?: { readonly onIndexes?: boolean; readonly onMaps?: boolean };
  readonly id: string;
  read(): OutputContent;
}

export interface OutputContent {
  readonly value?: Value;
  readonly sites: readonly Site[];
  readonly hasListsInStrings?: boolean;
  readonly opaque?: string;
}

export const NO_CONTENT: OutputContent = { sites: [] };
