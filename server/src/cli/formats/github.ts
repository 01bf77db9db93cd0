// Workflow commands, which GitHub Actions shows as annotations.
import { counted } from "../../base/display";
import { SEVERITIES } from "../../lint/finding";
import type { Severity } from "../../rules/rule";
import { placeName, type Outcome } from "../outcome";
import { printable } from "../terminal";
import { remarksOf, type Remark } from "./remarks";

const COMMANDS = { error: "error", warning: "warning", info: "notice" };

/** Of each level, GitHub keeps the first so many of a step. The log has the others, but without their places. */
const MOST_ANNOTATIONS = 10;

export function github(outcome: Outcome): string {
  const findings = remarksOf(outcome);
  const overflows = SEVERITIES.map((level) => {
    const ofLevel = findings.filter(({ severity }) => severity === level);
    return ofLevel.length > MOST_ANNOTATIONS ? overflow(level, ofLevel.slice(MOST_ANNOTATIONS - 1)) : "";
  });
  return [...overflows, ...findings.map(annotation)].join("");
}

/** Spends one annotation on counting those that get none, and lists them in the log. */
function overflow(severity: Severity, rest: readonly Remark[]): string {
  const message = `GitHub has no room to annotate ${counted(rest.length, `more ${severity}`)}. The log of this step lists them.`;
  const lines = rest.map((each) => `${printable(`${placeName(each)}: ${severity}: ${each.message} [${each.rule}]`)}\n`);
  return [command(severity, { title: "taintlint" }, message), ...lines].join("");
}

function annotation({ file, start, end, rule, severity, message }: Remark): string {
  // GitHub takes columns only for an annotation on one line.
  const columns = start.line === end.line ? { col: start.column, endColumn: end.column } : {};
  const properties = { file, line: start.line, endLine: end.line, ...columns, title: `taintlint ${rule}` };
  return command(severity, properties, message);
}

function command(severity: Severity, properties: object, message: string): string {
  const written = Object.entries(properties).map(([name, value]) => `${name}=${escape(String(value), /[%\r\n:,]/g)}`);
  return `::${COMMANDS[severity]} ${written.join(",")}::${escape(message, /[%\r\n]/g)}\n`;
}

function escape(text: string, special: RegExp): string {
  return printable(text.replace(special, encodeURIComponent));
}
