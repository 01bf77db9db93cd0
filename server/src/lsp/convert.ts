// Turns findings and changes into LSP's diagnostics and edits.
import { diffLines } from "diff";
import { DiagnosticSeverity, DiagnosticTag, type Diagnostic, type WorkspaceEdit } from "vscode-languageserver";
import { groupBy } from "../base/collections";
import type { Related, TextChange } from "../base/span";
import type { Finding } from "../lint/finding";
import type { Rewrites } from "../project/overlay";
import type { Client } from "./client";
import { DIAGNOSTIC_SOURCE } from "./protocol";

const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
};

/** Editors fade the text of these. */
const NEEDLESS = ["redundant-toleration", "unused-ignore"];

/** A diff takes time with the square of the changed lines. Past this many, the text is replaced whole. */
const MOST_DIFFED_LINES = 2000;

export function diagnosticOf({ at, rule, severity, message, related }: Finding, client: Client): Diagnostic {
  return {
    range: client.workspace.rangeOf(at),
    severity: SEVERITIES[severity],
    code: rule,
    source: DIAGNOSTIC_SOURCE,
    message,
    tags: NEEDLESS.includes(rule) ? [DiagnosticTag.Unnecessary] : undefined,
    relatedInformation: related.map(({ at, message }) => ({ location: client.locationOf(at), message })),
  };
}

export function diagnosticOfMistake({ at, message }: Related, { workspace }: Client): Diagnostic {
  return { range: workspace.rangeOf(at), severity: SEVERITIES.error, source: DIAGNOSTIC_SOURCE, message };
}

/** With the version of each document, if the client takes that. */
export function editFor(changes: readonly TextChange[], client: Client): WorkspaceEdit {
  const sorted = changes.toSorted((a, b) => a.start - b.start || a.end - b.end);
  const documentChanges = [...groupBy(sorted, ({ file }) => file)].map(([file, own]) => ({
    textDocument: { uri: client.uriOf(file), version: client.versionOf(file) ?? null },
    edits: own.map((change) => ({ range: client.workspace.rangeOf(change), newText: change.text })),
  }));
  if (client.capabilities.workspace?.workspaceEdit?.documentChanges) return { documentChanges };
  return { changes: Object.fromEntries(documentChanges.map(({ textDocument, edits }) => [textDocument.uri, edits])) };
}

/** Only the lines that differ are replaced, so the cursor and the folds stay where they are. */
export function editForRewrites(rewrites: Rewrites, client: Client): WorkspaceEdit {
  const changes = [...rewrites].flatMap(([file, { before, after }]) => changesBetween(file, before, after));
  return editFor(changes, client);
}

function changesBetween(file: string, before: string, after: string): TextChange[] {
  const parts = diffLines(before, after, { maxEditLength: MOST_DIFFED_LINES });
  if (!parts) return [{ file, start: 0, end: before.length, text: after }];
  const changes: TextChange[] = [];
  let offset = 0;
  for (const { value, added, removed } of parts) {
    const end = added ? offset : offset + value.length;
    if (added || removed) {
      const open = changes.at(-1)?.end === offset ? changes.pop() : undefined;
      changes.push({ file, start: open?.start ?? offset, end, text: (open?.text ?? "") + (added ? value : "") });
    }
    offset = end;
  }
  return changes;
}
