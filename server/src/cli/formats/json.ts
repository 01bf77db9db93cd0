import type { Outcome } from "../outcome";
import { printableJson, undefinedAsNull } from "../terminal";

export function json({ findings, summary }: Outcome): string {
  const listed = findings.map(({ file, rule, severity, message, start, end, related, fixes: all }) => {
    const fixes = all.map(({ title, safe }) => ({ title, safe }));
    return { file, rule, severity, message, start, end, related, fixes };
  });
  return printableJson({ findings: listed, summary }, undefinedAsNull);
}
