import { createHash } from "node:crypto";
import { withoutOccurrences } from "../../lint/occurrences";
import type { Remark } from "./remarks";

/**
 * For each finding, what a service knows it by from one commit to the next: no two are equal, and none changes when
 * lines move. They are made only of what is printed, and so give no secret away.
 */
export function fingerprintsOf(findings: readonly Pick<Remark, "file" | "rule" | "message">[]): string[] {
  const counts = new Map<string, number>();
  return findings.map(({ file, rule, message }) => {
    const key = JSON.stringify([file, rule, withoutOccurrences(message)]);
    const count = (counts.get(key) ?? 0) + 1;
    counts.set(key, count);
    return createHash("sha256").update(`${key}${count}`).digest("hex").slice(0, 32);
  });
}
