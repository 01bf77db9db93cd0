import { indentationAt } from "../../base/lines";
import type { Commenting } from "../build";
import type { Project } from "../project";
import { chartAround, isTemplate } from "./chart-files";

/** The comment trims just the blanks that it brings, so the output, and any checksum of it, stays the same. */
const IN_TEMPLATE: Commenting = {
  line(comment, text, at) {
    const [indent, above] = [indentationAt(text, at), text.slice(0, at).trimEnd()];
    const [isTrimmedAbove, isTrimmedBelow] = [
      /\s-\}\}$/.test(above.slice(-4)),
      /^\{\{-\s/.test(text.slice(at + indent.length, at + indent.length + 4)),
    ];
    const followsText = above !== "" && /^\r?\n$/.test(text.slice(above.length, at));
    if (isTrimmedAbove) return `${indent}{{- /* ${comment} */ -}}`;
    return indent + (followsText || isTrimmedBelow ? `{{- /* ${comment} */}}` : `{{/* ${comment} */ -}}`);
  },
};

export function templateCommenting(file: string, project: Project): Commenting | undefined {
  const folder = chartAround(file, project);
  return folder !== undefined && isTemplate(file, folder) ? IN_TEMPLATE : undefined;
}
