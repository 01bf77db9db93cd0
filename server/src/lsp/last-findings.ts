import { contains } from "../base/span";
import type { FileReport } from "../lint/check";
import type { Finding } from "../lint/finding";
import { mover } from "./moves";

/** Keeps the squiggles of a document steady while a half-typed line makes it unreadable. */
export class LastFindings {
  private readonly shown = new Map<string, { text: string; findings: readonly Finding[] }>();

  /** The report's findings, and in spoilt text the earlier ones, moved with the edits and without their fixes. */
  update(file: string, text: string, { findings, skipped }: FileReport): Finding[] {
    const spoilt = skipped.flatMap(({ unreadable }) => unreadable ?? []);
    const last = this.shown.get(file);
    const move = last && spoilt.length > 0 ? mover(file, last.text, text) : undefined;
    const isFresh = ({ rule, at }: Finding): boolean =>
      findings.some((each) => each.rule === rule && each.at.start === at.start);
    const kept = (move ? (last?.findings ?? []) : []).flatMap((finding) => {
      const at = move?.(finding.at);
      if (!at || finding.rule === "not-checked" || !spoilt.some((span) => contains(span, at))) return [];
      const related = finding.related.map((place) => ({ ...place, at: move?.(place.at) ?? at }));
      return [{ ...finding, at, related, fixes: [] }].filter((moved) => !isFresh(moved));
    });
    const all = [...findings, ...kept];
    this.shown.set(file, { text, findings: all });
    return all;
  }

  keepOnly(files: ReadonlySet<string>): void {
    for (const file of this.shown.keys()) if (!files.has(file)) this.shown.delete(file);
  }
}
