import type { Outcome, PrintedFinding } from "../outcome";
import { printable } from "../terminal";

const COMMANDS = { error: "error", warning: "warning", info: "notice" };

/** Workflow commands, which GitHub Actions shows as annotations. */
export function github({ findings }: Outcome): string {
  return findings.map(annotation).join("");
}

function annotation({ file, start, end, rule, severity, message }: PrintedFinding): string {
  // GitHub takes columns only for an annotation on one line.
  const columns = start.line === end.line ? { col: start.column, endColumn: end.column } : {};
  const properties = Object.entries({
    file,
    line: start.line,
    endLine: end.line,
    ...columns,
    title: `taintlint ${rule}`,
  });
  const written = properties.map(([name, value]) => `${name}=${escape(String(value), /[%\r\n:,]/g)}`);
  return `::${COMMANDS[severity]} ${written.join(",")}::${escape(message, /[%\r\n]/g)}\n`;
}

function escape(text: string, special: RegExp): string {
  return printable(text.replace(special, encodeURIComponent));
}
