import { withEscapes, withoutControls } from "../base/display";

export const EXIT = { clean: 0, findings: 1, failed: 2 } as const;

/** A mistake of the user's that stops the command. Each line is printed by itself. */
export class UsageError extends Error {
  readonly lines: readonly string[];

  constructor(...lines: readonly string[]) {
    super(lines.join("\n"));
    this.lines = lines;
  }
}

/** GitHub Actions obeys a command that begins so wherever it stands in a line of the log. */
const LOG_COMMAND = "##[";

/** Text from a file must not move the cursor, set a colour or reverse the line. Each character keeps its column. */
export function printable(text: string): string {
  return withoutControls(text).replaceAll(LOG_COMMAND, "#\uFFFD[");
}

/** As harmless in a terminal or a log, with nothing lost. */
export function printableJson(data: unknown, replacer?: (key: string, value: unknown) => unknown): string {
  return `${withEscapes(JSON.stringify(data, replacer, 2)).replaceAll(LOG_COMMAND, "#\\u0023[")}\n`;
}

export function complain(line: string): void {
  process.stderr.write(`taintlint: ${printable(line)}\n`);
}
