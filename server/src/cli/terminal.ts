export const EXIT = { clean: 0, findings: 1, failed: 2 } as const;

/** A mistake of the user's that stops the command. Each line is printed by itself. */
export class UsageError extends Error {
  readonly lines: readonly string[];

  constructor(...lines: readonly string[]) {
    super(lines.join("\n"));
    this.lines = lines;
  }
}

/** Text from a file must not move the cursor, set a colour or reverse the line. Each character keeps its column. */
export function printable(text: string): string {
  return text.replace(/(?!\t)[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu, "\uFFFD");
}

export function complain(line: string): void {
  process.stderr.write(`taintlint: ${printable(line)}\n`);
}
