// Checks files: finds their builds, and lints each of those once.
import { basename, dirname } from "node:path";
import { getOrSet } from "../base/collections";
import { asInput, attempt, NotChecked, NotCheckedInput, orUndefined } from "../base/limits";
import { relativePath } from "../base/paths";
import { rethrowPause } from "../base/pause";
import { spanKey, startOf, type Related, type Span } from "../base/span";
import { inspect, unreadBuild, type Build } from "../builds/build";
import { fileText } from "../builds/project";
import type { PlacementSummary } from "../placement/summary";
import { CONFIG_FILES } from "../project/config";
import { findBuilds } from "../project/find-builds";
import { Tally } from "../project/placement/tally";
import { linkOutOfScope, type Scope } from "../project/scope";
import { inSlices, inTurns, type OnProgress } from "../project/slices";
import { Workspace } from "../project/workspace";
import { affectsLists, FileReporter, knownBuildsOf, type FileReport, type Reach } from "./file-report";
import { needsPlacing, type Finding } from "./finding";
import { IGNORE_MARKER } from "./ignores/comments";
import type { LintResult } from "./kept-findings";
import { lintBuild } from "./lint-build";

export interface Report {
  /** Each file asked for that is part of a build, and any other that has a finding from the same chart or module. */
  readonly files: ReadonlyMap<string, FileReport>;
  /** What is wrong in the settings that apply. */
  readonly mistakes: readonly Related[];
  /** Faults of our own. Each costs only its file's findings. */
  readonly failures: readonly { readonly file: string; readonly error: unknown }[];
}

export interface FullReport extends Report {
  readonly summary: PlacementSummary;
  readonly reachOf: (finding: Finding) => Reach;
}

const CLEAN: FileReport = { findings: [], skipped: [] };
const UNKNOWN_KIND = "its name is not that of a YAML, JSON, Helm or Terraform file";

/**
 * Runs the rules on prepared files. A `named` file is one that the user asked for or has open. It gets a finding if it
 * cannot be checked and, where the caller `isStrict`, also if it is of no kind that we read.
 */
export function checkFiles(
  workspace: Workspace,
  files: readonly string[],
  named: ReadonlySet<string> = new Set(),
  isStrict = false,
): Report {
  const check = new Check(workspace, named, isStrict);
  for (const file of files) check.include(file);
  for (const file of [...check.results.keys()]) check.finish(file);
  return check.report();
}

/**
 * The same for many files, which it also prepares. It lets go of each build's trees once its findings are out. Where
 * files can change meanwhile, run it in `retryOnChange`. Settings and ignore comments also apply to the `given` findings.
 */
export async function checkInSlices(
  workspace: Workspace,
  files: readonly string[],
  named: ReadonlySet<string>,
  isStrict: boolean,
  onProgress: OnProgress,
  given: readonly Finding[] = [],
): Promise<FullReport> {
  await workspace.prepare(files);
  const tally = new Tally(workspace.scopes);
  const check = new Check(workspace, named, isStrict, tally);
  for (const finding of given) check.resultOf(finding.at.file).findings.push(finding);
  await inSlices(files, (file) => workspace.inStep([file], () => check.include(file)), onProgress);
  const atTheEnd = (): void => onProgress(files.length, files.length);
  await inSlices([...check.results.keys()], (file) => workspace.inStep([file], () => check.finish(file)), atTheEnd);
  const { reaches } = check.reporter;
  const reachOf = (finding: Finding): Reach => reaches.get(finding) ?? { builds: [] };
  return { ...check.report(), reachOf, summary: await inTurns(() => tally.summary()) };
}

/**
 * The report on an open file that has a syntax error, from the first of its heavy builds alone. No other can find more
 * in it. Undefined if it has no such error, or if the others decide whether that is reported.
 */
export function checkUnreadable(workspace: Workspace, file: string): Report | undefined {
  const scope = workspace.scopes.of(file);
  const [build] = orUndefined(() => findBuilds(file, scope, false)?.builds) ?? [];
  if (!build?.isHeavy || !scope.canShow(file)) return undefined;
  const whole = spanKey({ file, start: 0, end: workspace.textOf(file).length });
  const skipped = orUndefined(() => scope.inspect(build).skipped) ?? [];
  const check = new Check(workspace, new Set([file]), false);
  const errors = skipped.filter(({ unreadable }) => unreadable && spanKey(unreadable) === whole);
  if (errors.length === 0) return undefined;
  check.results.set(file, { findings: [], skipped: errors });
  check.finish(file);
  const report = check.report();
  return report.files.get(file)?.skipped.length ? report : undefined;
}

/** One check, a file at a time: include each file, then finish each that was reached. */
class Check {
  /** By each file that was reached. Undefined while there is nothing to say of it, and it has no ignore comment. */
  readonly results = new Map<string, LintResult | undefined>();
  private readonly scopes = new Map<string, Scope>();
  /** The ids of the builds that are done, by the root of their scope. */
  private readonly seen = new Map<string, Set<string>>();
  private readonly failures: Report["failures"][number][] = [];
  readonly reporter: FileReporter;
  private readonly finished = new Map<string, FileReport>();

  constructor(
    private readonly workspace: Workspace,
    private readonly named: ReadonlySet<string>,
    private readonly isStrict: boolean,
    private readonly tally?: Tally,
  ) {
    this.reporter = new FileReporter(workspace, named);
  }

  include(file: string): void {
    try {
      const scope = this.workspace.scopes.of(file);
      this.scopes.set(scope.root, scope);
      if (CONFIG_FILES.includes(basename(file)) || scope.excludes(file)) return;
      const unlistable = this.workspace.files.refusalToList(file);
      if (unlistable) throw unlistable;
      const found = knownBuildsOf(file, scope, this.workspace);
      let builds = found?.builds;
      if (this.isStrict && this.named.has(file))
        builds ??= [unreadBuild(`unread:${file}`, () => [new NotChecked(UNKNOWN_KIND, startOf(file))])];
      if (!builds) return;
      if (!scope.canShow(file)) {
        const hasList = builds.some((build) => inspect(build).sites.length > 0);
        throw hasList ? asInput(linkOutOfScope(file)) : linkOutOfScope(file);
      }
      // A finder may pass over a file that seems to have no list, only because it cannot be read.
      const source = attempt(() => scope.read(file));
      if (source instanceof NotChecked) this.resultOf(file).skipped.push(...(scope.partsOf(file) ? [] : [source]));
      else if (source?.text.includes(IGNORE_MARKER) !== false) this.resultOf(file);
      else if (!this.results.has(file)) this.results.set(file, undefined);
      if (builds.some(({ isUnplaced }) => !isUnplaced)) this.tally?.addFile(file, scope);
      if (found?.finder.isBystander?.(file, scope) && !this.mayBeStranded(file, scope)) return;
      for (const [index, build] of builds.entries()) {
        this.addBuild(build, file, scope);
        if (index < builds.length - 1) this.workspace.nextStep(build);
      }
    } catch (error) {
      rethrowPause(error);
      if (error instanceof NotChecked) this.resultOf(error.at.file).skipped.push(error);
      else {
        this.results.delete(file);
        this.failures.push({ file, error });
      }
    }
  }

  finish(file: string): void {
    const isNamed = this.named.has(file);
    if (this.workspace.scopes.of(file).excludes(file) || (!isNamed && this.workspace.isVendored(file))) return;
    const result = this.results.get(file);
    this.results.delete(file);
    this.finished.set(file, result ? this.reporter.reportOn(file, result) : CLEAN);
  }

  report(): Report {
    const mistakes = [...this.scopes.values()].flatMap((scope) => scope.config.mistakes);
    return { files: this.finished, mistakes, failures: this.failures };
  }

  /** A keyword test on the file's own text. A policy may tie a workload to a pool that it says nothing of. */
  private mayBeStranded(file: string, scope: Scope): boolean {
    const cluster = this.workspace.placements.fleetFor(file, scope)?.whole;
    const text = fileText(file, scope).toLowerCase();
    return cluster?.hasTaints() === true && needsPlacing({ maySay: (word) => text.includes(word) }, cluster);
  }

  private addBuild(build: Build, file: string, scope: Scope): void {
    const { workspace } = this;
    const seen = getOrSet(this.seen, scope.root, () => new Set());
    if (seen.has(build.id)) return;
    const { findings, skipped, lists = [], compared = [] } = lintBuild(build, file, scope, workspace.placements);
    if (compared === "spared") this.tally?.addSparedBuild();
    else this.tally?.addComparisons(compared);
    for (const finding of findings) {
      this.resultOf(finding.at.file).findings.push(finding);
      this.reporter.note(finding, build);
    }
    const use = [...lists, startOf(file)].find((at) => this.isReportedOn(at.file, scope));
    // With no place to report its refusals, the build is taken again when a file of the user's own leads to it.
    if (use || skipped.length === 0) seen.add(build.id);
    for (const refusal of skipped) {
      const placed = this.visibleRefusal(refusal, use, scope);
      if (placed) this.resultOf(placed.at.file).skipped.push(placed);
    }
  }

  /** Where a list depends on a file that is not shown, the refusal moves to the `use` of that file. */
  private visibleRefusal(refusal: NotChecked, use: Span | undefined, scope: Scope): NotChecked | undefined {
    const { file } = refusal.at;
    if (this.isReportedOn(file, scope)) return refusal;
    if (!affectsLists(refusal, scope) || this.workspace.scopes.of(file).excludes(file)) return undefined;
    const isOwnLink = !scope.canShow(file) && this.isReportedOn(dirname(file), scope);
    return isOwnLink ? asInput(linkOutOfScope(file)) : use && refusalAtUse(use, refusal);
  }

  private isReportedOn(file: string, scope: Scope): boolean {
    return scope.canShow(file) && (this.named.has(file) || !(this.workspace.isVendored(file) || scope.isHidden(file)));
  }

  resultOf(file: string): LintResult {
    const result = this.results.get(file) ?? { findings: [], skipped: [] };
    this.results.set(file, result);
    return result;
  }
}

/** For a file that the user is not shown. Its syntax error is left out too, since that may quote it. */
function refusalAtUse(use: Span, { at, message, unreadable, limit }: NotChecked): NotChecked {
  const name = relativePath(dirname(use.file), at.file);
  const cause = unreadable ? "which has a syntax error" : `but ${message}`;
  return new NotCheckedInput(`this depends on ${name}, ${cause}`, use, undefined, limit);
}
