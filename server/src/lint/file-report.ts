// Applies the user's settings and ignore comments to what the rules have found in a file, and says where each fault holds.
import { getOrSet, uniqueBy } from "../base/collections";
import { attempt, NotChecked, NotCheckedInput, orUndefined, UnfilledTemplate } from "../base/limits";
import { isEncrypted } from "../base/secrets";
import { fileSource } from "../base/source";
import { spanKey } from "../base/span";
import type { Build } from "../builds/build";
import { holdsList } from "../catalog/keywords";
import type { Provenance } from "../model/provenance";
import { findBuilds } from "../project/find-builds";
import type { Scope } from "../project/scope";
import { Workspace } from "../project/workspace";
import { findRule } from "../rules";
import { notChecked } from "../rules/file-rules";
import type { Fix, Rule } from "../rules/rule";
import {
  distinctFindings,
  faultKey,
  findingOf,
  inTextOrder,
  shortenSpan,
  withFixesThatPass,
  withoutReplaced,
  type Finding,
} from "./finding";
import { isEditable } from "./fixes/editable";
import { IgnoreComments } from "./ignores/comments";
import type { LintResult } from "./kept-findings";
import { whereItHolds, type Occurrence } from "./occurrences";
import { goesElsewhere, occurrencesAmong, sparingOthers } from "./partial-faults";

export interface FileReport {
  /** In the order of the text. */
  readonly findings: readonly Finding[];
  readonly skipped: readonly NotChecked[];
}

/** Where a finding holds. Its message names only some of this. */
export interface Reach {
  /** For a finding about placement. */
  readonly holdsIn?: readonly Occurrence[];
  readonly builds: readonly (Provenance | undefined)[];
}

export class FileReporter {
  /** For each finding of a `FileReport`. */
  readonly reaches = new WeakMap<Finding, Reach>();
  /** The builds that have each fault, by its `faultKey`. */
  private readonly buildsWith = new Map<string, (Provenance | undefined)[]>();
  private readonly editable = new Map<string, boolean>();

  constructor(
    private readonly workspace: Workspace,
    private readonly named: ReadonlySet<string>,
  ) {}

  /** To be called for each build that has the finding, before its file is reported on. */
  note(finding: Finding, { provenance }: Build): void {
    getOrSet(this.buildsWith, faultKey(finding), () => []).push(provenance);
  }

  reportOn(file: string, result: LintResult): FileReport {
    const text = orUndefined(() => this.workspace.files.read(file)) ?? "";
    const scope = this.workspace.scopes.of(file);
    const { rules } = scope.config;
    const ignores = new IgnoreComments(fileSource(file, text));
    const isShown = (finding: Finding): boolean => rules[finding.rule] !== "off" && !ignores.hides(finding);

    const relevant = result.skipped.filter((refusal) => affectsLists(refusal, scope, this.named.has(file)));
    const refusals = [...new Map(relevant.map((each) => [spanKey(each.at), each])).values()];
    const shown = refusals.filter((refusal) => isShown(notCheckedFinding(refusal)));
    const skipped = uniqueBy(shown, (refusal) => (refusal.limit === "steps" ? refusal.message : spanKey(refusal.at)));
    const all = distinctFindings(result.findings);
    const found = withoutReplaced(
      all.filter((each) => isShown(each) && !this.isNeededElsewhere(each, scope)),
      all.filter(({ rule }) => rules[rule] !== "off"),
    );
    const hasRun = ({ id, check, checkPlacement, workloads, waitsForCluster }: Rule): boolean =>
      rules[id] !== "off" &&
      (checkPlacement || workloads || waitsForCluster ? this.workspace.placements.isBuilt(scope) : check !== undefined);
    const unused = result.skipped.length > 0 ? [] : ignores.unused(hasRun);
    const findings = [...found, ...(rules["unused-ignore"] === "off" ? [] : unused), ...skipped.map(notCheckedFinding)];

    const isOurs = ({ changes }: Fix): boolean =>
      changes.every(({ file }) => getOrSet(this.editable, file, () => isEditable(file, this.workspace)));
    const finished = findings.map((finding) => {
      const level = rules[finding.rule];
      const severity = level === undefined || level === "off" ? finding.severity : level;
      const where = whereItHolds(finding.holdsIn ?? this.occurrencesOf(finding, scope));
      const message = finding.message + where;
      const reported = withFixesThatPass(
        where === "" ? finding : sparingOthers(finding, (edited) => this.isShared(edited, finding, scope), scope),
        { severity, message, holdsIn: undefined, at: shortenSpan(finding.at, text) },
        isOurs,
      );
      this.reaches.set(reported, { holdsIn: finding.holdsIn, builds: this.buildsWith.get(faultKey(finding)) ?? [] });
      return reported;
    });
    return { findings: finished.sort(inTextOrder), skipped };
  }

  private isNeededElsewhere(finding: Finding, scope: Scope): boolean {
    const { rule, at, related } = finding;
    if (!findRule(rule)?.needsEveryBuild || related[0]?.at.file === at.file) return false;
    return this.occurrencesOf(finding, scope).length > 0;
  }

  /** For a fault in a list. None if every build that reads its file has it. */
  private occurrencesOf(finding: Finding, scope: Scope): Occurrence[] {
    const faulty = this.buildsWith.get(faultKey(finding)) ?? [];
    return occurrencesAmong(() => this.readersOf(finding.at.file, scope), faulty, scope);
  }

  /** Whether a file is also read where the finding does not hold. */
  private isShared(file: string, finding: Finding, scope: Scope): boolean {
    const fleet = finding.holdsIn && this.workspace.placements.fleetFor(file, scope);
    if (!finding.holdsIn) return this.occurrencesOf(finding, scope).length > 0;
    return fleet !== undefined && goesElsewhere(this.readersOf(file, scope), finding.holdsIn, fleet, scope);
  }

  private readersOf(file: string, scope: Scope): readonly Build[] {
    return orUndefined(() => knownBuildsOf(file, scope, this.workspace))?.builds ?? [];
  }
}

/** The first squiggle does not wait for a search of the scope. */
export function knownBuildsOf(file: string, scope: Scope, { placements }: Workspace): ReturnType<typeof findBuilds> {
  return findBuilds(file, scope, placements.isBuilt(scope));
}

/**
 * Only text that holds or feeds a list is reported as not checked. A build knows its own inputs. For other text that
 * cannot be parsed, a search for keywords has to tell.
 */
export function affectsLists(refusal: NotChecked, scope: Scope, isNamed = false): boolean {
  if (refusal instanceof UnfilledTemplate) return false;
  const { at, unreadable } = refusal;
  const isInput = refusal instanceof NotCheckedInput;
  const source = attempt(() => scope.read(at.file));
  if (source instanceof NotChecked) {
    const skimmed = scope.skim(at.file);
    return !skimmed || (!skimmed.isEncrypted && (isInput || isNamed || skimmed.holdsList));
  }
  const text = source?.text ?? "";
  return !isEncrypted(text) && (isInput || holdsList(unreadable ? text.slice(unreadable.start, unreadable.end) : text));
}

function notCheckedFinding({ at, message }: NotChecked): Finding {
  return findingOf(notChecked, { at: { span: at }, message: `Not checked: ${message}.` });
}
