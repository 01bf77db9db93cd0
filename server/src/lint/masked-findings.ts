// Every finding passes through here, whichever rule made it and whichever shell shows it.
import type { Secrets } from "../base/secrets";
import type { Span } from "../base/span";
import type { Project } from "../builds/project";
import { maskOf, type Mask } from "../project/secrets/mask";
import type { Fix } from "../rules/rule";
import type { Finding } from "./finding";

/** The finding with no secret in its words, and with no fix that would copy one. */
export function withoutSecrets(finding: Finding, secrets: Secrets, project: Project): Finding {
  const textAt = ({ file, start, end }: Span): string => project.read(file)?.text.slice(start, end) ?? "";
  const mask = maskOf(secrets);
  return {
    ...finding,
    message: mask.prose(finding.message),
    related: finding.related.map(({ at, message }) => ({ at, message: mask.prose(message) })),
    fixes: finding.fixes
      .filter((fix) => !copiesSecret(fix, mask, textAt))
      .map((fix) => ({ ...fix, title: mask.prose(fix.title) })),
  };
}

/** It may write a secret only in place of itself, as when it adds quotes or puts an entry in a list. */
function copiesSecret({ changes }: Fix, mask: Mask, textAt: (span: Span) => string): boolean {
  const removedFrom = (file: string): string[] =>
    changes.filter((change) => change.file === file).flatMap((change) => mask.secretsIn(textAt(change)));
  return changes.some(({ file, text }) => mask.secretsIn(text).some((word) => !removedFrom(file).includes(word)));
}
