// Findings for a terminal: each with its line, its related places and its fixes.
import { createColors } from "picocolors";
import { counted } from "../../base/display";
import { SEVERITIES } from "../../lint/finding";
import { canBeIgnored } from "../../lint/ignores/add-comments";
import { describeSummary, type Advice } from "../../placement/summary";
import { preferredOf } from "../../rules/rule";
import { placeName, type Outcome, type PrintedFinding } from "../outcome";
import { printable } from "../terminal";

// Not the library's own test, which colours every CI log and, on Windows, every pipe.
const { NO_COLOR, FORCE_COLOR = "0", TERM } = process.env;
const colours = createColors(
  !NO_COLOR && (FORCE_COLOR !== "0" || ((process.stdout.isTTY as boolean | undefined) === true && TERM !== "dumb")),
);
const { bold, dim, green } = colours;
const PAINT = { error: colours.red, warning: colours.yellow, info: colours.blue };

const ADVICE: Advice = {
  addPools: "--with PATH adds those of another folder or file.",
  seeAll: '"taintlint placement" shows every workload and gap.',
};

export function text(outcome: Outcome): string {
  // Taints or none, `--base` compares the workloads that a change reaches.
  const judged = outcome.since ? { ...outcome.summary, scopesWithoutTaints: [] } : outcome.summary;
  const summary = describeSummary(judged, ADVICE).map((line) => `${printable(line)}\n`);
  return [
    ...outcome.findings.map((finding) => [...linesOf(finding), "", ""].join("\n")),
    ...changesOf(outcome),
    ...summary,
    resultOf(outcome),
  ].join("");
}

function changesOf({ since }: Outcome): string[] {
  const lines = (since?.changes ?? []).flatMap(({ message, at }) => [
    `  ${printable(message)}\n`,
    ...(at ? [`    ${dim(printable(`see ${placeName(at)}`))}\n`] : []),
  ]);
  return lines.length > 0 ? [`${bold("Placement changes:")}\n`, ...lines, "\n"] : [];
}

function resultOf({ findings, checkedFiles, skippedFiles, fixed, ignored, since }: Outcome): string {
  const counts = SEVERITIES.flatMap((severity) => {
    const count = findings.filter((finding) => finding.severity === severity).length;
    return count > 0 ? PAINT[severity](counted(count, since ? `new ${severity}` : severity)) : [];
  });
  const safe = findings.filter(({ fixes }) => fixes.some((fix) => fix.safe)).length;
  const unsafe = findings.filter(({ fixes }) => preferredOf(fixes)).length - safe;
  const against = since ? ` against ${since.commit.slice(0, 7)}` : "";
  const sentences = [
    fixed === undefined ? "" : `Applied ${counted(fixed, "fix", "fixes")}.`,
    ignored === undefined ? "" : `Added ignore comments for ${counted(ignored, "finding")}.`,
    `Checked ${counted(checkedFiles, "file")}${against}: ${counts.join(", ") || (since ? "no new findings" : "no findings")}.`,
    since?.oldFindings ? `Left out ${counted(since.oldFindings, "old finding")}.` : "",
    safe > 0 ? `--fix repairs ${safe}.` : "",
    unsafe > 0 ? `--unsafe-fixes repairs ${unsafe}${safe > 0 ? " more" : ""}.` : "",
    ignored !== undefined && findings.some(canBeIgnored)
      ? "No comment is safe for what remains, as in JSON or a script: repair it, or put its file under exclude in .taintlint.yaml."
      : "",
    skippedFiles > 0 ? `${counted(skippedFiles, "file was", "files were")} not checked.` : "",
  ];
  return `${sentences.filter(Boolean).join(" ")}\n`;
}

function linesOf(finding: PrintedFinding): string[] {
  const { severity, rule, message, start, related, fixes } = finding;
  const paint = PAINT[severity];
  const gutter = " ".repeat(String(start.line).length);
  const excerpt = finding.excerpt() ?? { before: "", marked: "", after: "" };
  const [before, marked, after] = [printable(excerpt.before), printable(excerpt.marked), printable(excerpt.after)];
  const carets = before.replace(/[^\t]/gu, " ") + paint("^".repeat(Math.max(1, marked.replace(/./gu, " ").length)));
  const source = before + marked + after;
  return [
    `${bold(printable(placeName(finding)))}: ${paint(severity)}: ${printable(message)} ${dim(`[${rule}]`)}`,
    ...(source ? [`  ${dim(`${start.line} |`)} ${source}`, `  ${dim(`${gutter} |`)} ${carets}`] : []),
    ...related.map((place) => `  ${gutter} ${dim(printable(`see ${placeName(place)}: ${place.message}`))}`),
    ...fixes.map(({ title, safe }) => `  ${gutter} ${green(safe ? "fix:" : "unsafe fix:")} ${printable(title)}`),
  ];
}
