// Whether what is read from a rendering leads to places among the values. If not, only what they say has gone into it.
import { usesOf, type Datum } from "../../lang/helm/evaluate/datum";
import type { Rendering } from "../../lang/helm/evaluate/job";
import type { Piece } from "../../lang/helm/evaluate/text";
import type { Line } from "../../lang/helm/output/lines";
import { isStructural, listLines } from "../../lang/helm/output/outline";
import { speaksOfList } from "./mentions";

/** Findings and fixes are drawn from lists, from the lines around them, and from text that is read as a template's own. */
export function leadsToValues({ text, hasRunText }: Rendering, documents: readonly (readonly Line[])[]): boolean {
  if (hasRunText || text.some(({ written, of }) => written && of)) return true;
  const isPrinted = (line: Line | undefined): boolean =>
    line !== undefined && (line.pieces.some(isOfValues) || isPrinted(line.parent));
  return documents.some((lines) => {
    const lists = listLines(lines, speaksOfList);
    return lines.some((line) => (lists.has(line) || isStructural(line)) && isPrinted(line));
  });
}

export function isWritten({ written, field }: Datum): boolean {
  return written !== undefined || field !== undefined;
}

function isOfValues({ of }: Piece): boolean {
  return of !== undefined && (isWritten(of) || usesOf(of).some(isWritten));
}
