import type { Outcome } from "../outcome";
import { printableJson, undefinedAsNull } from "../terminal";

export function json({ findings, summary, since }: Outcome): string {
  const listed = findings.map(({ file, rule, severity, message, start, end, related, fixes: all }) => {
    const fixes = all.map(({ title, safe }) => ({ title, safe }));
    return { file, rule, severity, message, start, end, related, fixes };
  });
  const compared = since && {
    base: { commit: since.commit, oldFindings: since.oldFindings },
    changes: since.changes.map(({ at, ...change }) => ({ file: at?.file, start: at?.start, end: at?.end, ...change })),
  };
  return printableJson({ findings: listed, ...compared, summary }, undefinedAsNull);
}
