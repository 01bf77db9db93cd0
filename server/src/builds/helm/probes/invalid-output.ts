// Lists that a template prints as invalid YAML, such as one with a bracket that is never closed.
import { groupBy } from "../../../base/collections";
import { attempt, NotChecked } from "../../../base/limits";
import { PieceIndex, sourceOver } from "../../../base/pieces";
import { startOf, type Span } from "../../../base/span";
import { listKindOf } from "../../../catalog/keywords";
import { spanOfPiece } from "../../../lang/helm/evaluate/text";
import { HOLE, type Line } from "../../../lang/helm/output/lines";
import { joinLines, listLines } from "../../../lang/helm/output/outline";
import { readDocument } from "../../../lang/yaml/reader";
import { sourceOf } from "../../project";
import { speaksOfList } from "../render/engine";
import type { RenderedManifest } from "../render/lists";

/** The list must be invalid both alone and in its document: it may lie in a string, or go on at the margin. */
export function invalidLists({ renderer, guesses, lines, sites }: RenderedManifest): NotChecked[] {
  if (sites.length > 0) return [];
  const isLiteral = ({ file, start, end }: Span): boolean =>
    sourceOf(file, renderer.project)?.text.slice(start, end).includes("{{") === false;
  const openers = listLines(lines, speaksOfList);
  return [...groupBy([...openers.keys()], (line) => openers.get(line))].flatMap(([opener, own]) => {
    if (!listKindOf(opener?.key ?? "") || own.some(({ content }) => content.includes(HOLE))) return [];
    const refusal = refusalOf(own, renderer.file);
    // Two branches that were guessed may never be on together.
    const isSure = refusal?.unreadable && (guesses.length === 0 || isLiteral(refusal.unreadable));
    return isSure && refusalOf(lines, renderer.file) ? [refusal] : [];
  });
}

function refusalOf(lines: readonly Line[], file: string): NotChecked | undefined {
  const document = attempt(() =>
    readDocument(sourceOver(new PieceIndex(joinLines(lines), spanOfPiece), startOf(file))),
  );
  return document instanceof NotChecked ? document : undefined;
}
