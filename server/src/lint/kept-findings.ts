// Keeps what the rules have found in a build through edits that only move its text.
import { allDefined } from "../base/collections";
import { NotChecked } from "../base/limits";
import { copyOf, once } from "../base/memoize";
import type { Related, Span } from "../base/span";
import { modulesAround, ModuleVersions, type Mover } from "../builds/terraform/files/edits";
import type { Comparison } from "../placement/comparison";
import { Scope } from "../project/scope";
import type { Fix } from "../rules/rule";
import { amended, type Finding } from "./finding";

export interface LintResult {
  readonly findings: Finding[];
  /** In any file, also one that the user is not shown. */
  readonly skipped: NotChecked[];
  /** Where its lists are, if anything was skipped. */
  readonly lists?: readonly Span[];
  /** Of its workloads with the pools. It is `spared` if a keyword test has shown that no rule needs them. */
  readonly compared?: readonly Comparison[] | "spared";
  /** Some rule wants to see the workloads that have its lists. */
  readonly hasSuspects?: boolean;
}

export const NOTHING: LintResult = { findings: [], skipped: [] };

interface Kept {
  readonly result: LintResult;
  /** The Terraform modules that it points into, as they were. */
  readonly modules?: ModuleVersions;
}

/** The result of `runRules`, which runs again only when the meaning of something that it has read changes. */
export function keptFindings(key: string, scope: Scope, runRules: () => LintResult): LintResult {
  const keep = (): Kept => {
    const result = detached(runRules());
    const spans = spansOf(result);
    for (const file of new Set(spans.map((span) => span.file))) scope.notePlaceIn(file);
    return { result, modules: scope.untracked(() => modulesAround(spans, scope)) };
  };
  const kept = (): Kept => scope.memoByMeaning(key, keep, "data");
  const { result, modules } = kept();
  if (!modules || modules.isCurrent) return result;

  // A fix depends on how the text around it is laid out, so it is written anew when someone asks for it.
  const fresh = once(() => (kept().result === result ? scope.untracked(runRules).findings : []));
  const mover = modules.mover();
  const moved = mover && movedResult(result, mover, (index) => fresh()[index]?.fixes ?? []);
  return moved ?? scope.memoData(`unmoved:${key}`, () => detached(runRules()));
}

/** A result outlives its build, so it must hold on to no text by a slice, and to no tree by the frames of a stack trace. */
function detached({ findings, skipped, lists, compared, hasSuspects }: LintResult): LintResult {
  if (findings.length + skipped.length === 0 && !hasSuspects)
    return compared?.length ? { ...NOTHING, compared } : NOTHING;
  const copyFix = (fix: Fix): Fix => ({
    ...fix,
    title: copyOf(fix.title),
    changes: fix.changes.map(({ file, start, end, text }) => ({ file, start, end, text: copyOf(text) })),
  });
  for (const refusal of skipped) Object.assign(refusal, { message: copyOf(refusal.message), stack: undefined });
  const copies = findings.map((finding) => ({
    ...finding,
    message: copyOf(finding.message),
    related: finding.related.map(({ at, message }) => ({ at, message: copyOf(message) })),
    fixes: finding.fixes.map(copyFix),
  }));
  return { findings: copies, skipped, lists, compared, hasSuspects };
}

function spansOf({ findings, skipped, lists = [] }: LintResult): Span[] {
  const ofFindings = findings.flatMap(({ at, related, fixes }) => [
    at,
    ...related.map((place) => place.at),
    ...fixes.flatMap(({ changes }) => changes),
  ]);
  return [...ofFindings, ...skipped.map(({ at }) => at), ...lists];
}

function movedResult(
  result: LintResult,
  mover: Mover,
  fixesAt: (index: number) => readonly Fix[],
): LintResult | undefined {
  const movePlace = ({ at: old, message }: Related): Related | undefined => {
    const at = mover.span(old);
    return at && { at, message };
  };
  const moveFinding = (finding: Finding, index: number): Finding | undefined => {
    const [at, related] = [mover.span(finding.at), allDefined(finding.related.map(movePlace))];
    return at && related && amended(finding, { at, related }, () => fixesAt(index));
  };
  const findings = allDefined(result.findings.map(moveFinding));
  const skipped = allDefined(result.skipped.map((refusal) => mover.refusal(refusal)));
  const lists = allDefined((result.lists ?? []).map((span) => mover.span(span)));
  return findings && skipped && lists && { ...result, findings: [...findings], skipped: [...skipped], lists };
}
