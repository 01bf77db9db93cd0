import type { Outcome, Place, PrintedFinding } from "../outcome";

/** What a service shows beside a line. */
export type Remark = Pick<PrintedFinding, keyof Place | "rule" | "severity" | "message">;

const TOP: Place = { file: ".", start: { line: 1, column: 1 }, end: { line: 1, column: 1 } };

/** The findings, after each change to placement as an info. A service may show only the first few. */
export function remarksOf({ findings, since }: Outcome): Remark[] {
  const changes = (since?.changes ?? []).map(({ at = TOP, message }): Remark => ({
    ...at,
    rule: "placement-change",
    severity: "info",
    message,
  }));
  return [...changes, ...findings];
}
