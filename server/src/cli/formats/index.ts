import type { Outcome } from "../outcome";
import { printableJson } from "../terminal";
import { github } from "./github";
import { sarif } from "./sarif";
import { findingsAsText } from "./text";

export const FORMATS = { text: findingsAsText, json, sarif, github };

/** The formats that list fixes, and say which are safe. */
export const WITH_FIXES: readonly (keyof typeof FORMATS)[] = ["text", "json"];

function json({ findings }: Outcome): string {
  const listed = findings.map(({ file, rule, severity, message, start, end, related, fixes }) => {
    return { file, rule, severity, message, start, end, related, fixes };
  });
  return printableJson({ findings: listed });
}
