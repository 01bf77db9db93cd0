// What must hold of a project, whatever its files say.
import { parseAllDocuments } from "yaml";
import { fileSource } from "../../../server/src/base/source";
import { applyChanges, type Span } from "../../../server/src/base/span";
import { parseHcl, parseTemplateFile as parseHclTemplate } from "../../../server/src/lang/hcl/syntax/parse";
import { parseTemplate } from "../../../server/src/lang/helm/syntax/parser";
import { checkFiles, type Report } from "../../../server/src/lint/check";
import type { Finding } from "../../../server/src/lint/finding";
import { fixUntilSettled } from "../../../server/src/lint/fixes/apply";
import { nameOf, type Project } from "../../support/project";

/** This finding says that what a template prints does not parse. Its fix may lay bare a second cause of that. */
const MISPRINT = "template-indent";

export function reportOn({ workspace, paths }: Project): Report {
  const report = checkFiles(workspace, paths, new Set(paths));
  for (const { error } of report.failures) throw error;
  return report;
}

export const findingsIn = ({ files }: Report): Finding[] => [...files.values()].flatMap(({ findings }) => findings);

export function assertInBounds(project: Project, report: Report): void {
  const assert = (what: string, { file, start, end }: Span) => {
    const text = project.workspace.textOf(file);
    const isInside =
      Number.isInteger(start) && Number.isInteger(end) && 0 <= start && start <= end && end <= text.length;
    if (!project.disk.has(file) || !isInside) throw new Error(`${what} is out of bounds: "${file}" ${start}-${end}`);
  };
  for (const { at } of report.mistakes) assert("a mistake in the settings", at);
  for (const { at, unreadable = at } of [...report.files.values()].flatMap(({ skipped }) => skipped))
    for (const span of [at, unreadable]) assert("a refusal", span);
  for (const { rule, at, related, fixes } of findingsIn(report)) {
    assert(rule, at);
    for (const place of related) assert(`a related place of ${rule}`, place.at);
    for (const { changes } of fixes) {
      const sorted = changes.toSorted((a, b) => a.file.localeCompare(b.file) || a.start - b.start || a.end - b.end);
      sorted.forEach((change, index) => {
        assert(`an edit for ${rule}`, change);
        const next = sorted[index + 1];
        if (next?.file === change.file && next.start < change.end) throw new Error(`edits for ${rule} overlap`);
      });
    }
  }
}

/** Each fix by itself, since fixing a whole file takes back a round that breaks it. Returns how many were tried. */
export function assertFixesParse(project: Project, report: Report): number {
  const { workspace } = project;
  const offers = findingsIn(report).flatMap(({ rule, fixes }) => fixes.map((fix) => ({ rule, ...fix })));
  for (const { rule, title, changes } of offers) {
    const before = new Map(changes.map(({ file }) => [file, workspace.textOf(file)]));
    for (const [file, text] of before) {
      const after = applyChanges(
        text,
        changes.filter((change) => change.file === file),
      );
      workspace.files.setBuffer(file, after);
      if (!parses(file, after) && parses(file, text))
        throw new Error(`a fix for ${rule} adds a syntax error: "${title}"\n${JSON.stringify(after)}`);
    }
    const fixed = reportOn(project);
    for (const [file, text] of before) {
      const [refusal] = fixed.files.get(file)?.skipped ?? [];
      if (refusal?.unreadable && report.files.get(file)?.skipped.length === 0 && rule !== MISPRINT)
        throw new Error(`a fix for ${rule} leaves a file not checked: "${title}" "${refusal.message}"`);
      workspace.files.setBuffer(file, text);
    }
  }
  return offers.length;
}

/** Fixes that undo each other would look settled after an even number of rounds, so none may be left on offer. */
export function assertFixesSettle(project: Project): void {
  const { workspace, paths } = project;
  const { rewrites } = fixUntilSettled(workspace, paths, "all");
  for (const [file, { after }] of rewrites) workspace.files.setBuffer(file, after);
  const left = findingsIn(reportOn(project))
    .map((finding) => ({ ...finding, fixes: finding.fixes.filter(({ applicability }) => applicability !== "manual") }))
    .find(({ fixes }) => fixes.length > 0);
  const isHeldBack = left?.rule === MISPRINT && laysBare(project, left);
  const text = left && JSON.stringify(workspace.textOf(left.at.file).slice(0, 2000));
  for (const [file, { before }] of rewrites) workspace.files.setBuffer(file, before);
  if (left && !isHeldBack)
    throw new Error(`the fixes for ${left.rule} do not settle: "${left.fixes[0].title}"\n${text}`);
}

/** Whether its first fix leaves a file not checked, which fixing rightly takes back. */
function laysBare(project: Project, { fixes: [{ changes }] }: Finding): boolean {
  const [{ workspace }, [{ file }]] = [project, changes];
  const before = workspace.textOf(file);
  workspace.files.setBuffer(
    file,
    applyChanges(
      before,
      changes.filter((change) => change.file === file),
    ),
  );
  const isRefused = Boolean(reportOn(project).files.get(file)?.skipped.length);
  workspace.files.setBuffer(file, before);
  return isRefused;
}

/** Asks the parser alone, which unlike a check does not pass over a text that has no list. */
function parses(file: string, text: string): boolean {
  const source = fileSource(file, text);
  try {
    if (/\.(tf|tfvars|hcl)$/.test(file)) parseHcl(source);
    else if (file.endsWith(".json")) JSON.parse(text);
    else if (file.endsWith(".tftpl")) parseHclTemplate(source);
    else if (text.includes("{{") || /(^|\/)templates\//.test(nameOf(file))) parseTemplate(source);
    else if (/[$%]\{/.test(text)) parseHclTemplate(source);
    else return parseAllDocuments(text, { uniqueKeys: false }).every(({ errors }) => errors.length === 0);
    return true;
  } catch {
    return false;
  }
}
