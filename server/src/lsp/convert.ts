import { diffLines } from "diff";
import { DiagnosticSeverity, DiagnosticTag, type Diagnostic, type WorkspaceEdit } from "vscode-languageserver";
import { groupBy } from "../base/collections";
import type { Related, TextChange } from "../base/span";
import type { Finding } from "../lint/finding";
import type { Fixed } from "../lint/fixes/apply";
import type { Workspace } from "../project/workspace";
import type { OpenDocuments } from "./documents";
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

/** Turns the workspace's offsets and paths into LSP's positions and URIs. */
export class Converter {
  constructor(
    private readonly workspace: Workspace,
    private readonly documents: OpenDocuments,
    /** Whether the client takes edits that carry the version of their document. */
    private readonly versionsEdits: boolean,
  ) {}

  diagnostic({ at, rule, severity, message, related }: Finding): Diagnostic {
    return {
      range: this.workspace.rangeOf(at),
      severity: SEVERITIES[severity],
      code: rule,
      source: DIAGNOSTIC_SOURCE,
      message,
      tags: NEEDLESS.includes(rule) ? [DiagnosticTag.Unnecessary] : undefined,
      relatedInformation: related.map(({ at, message }) => ({ location: this.documents.locationOf(at), message })),
    };
  }

  mistake({ at, message }: Related): Diagnostic {
    return { range: this.workspace.rangeOf(at), severity: SEVERITIES.error, source: DIAGNOSTIC_SOURCE, message };
  }

  edit(changes: readonly TextChange[]): WorkspaceEdit {
    const byFile = groupBy(
      changes.toSorted((a, b) => a.start - b.start || a.end - b.end),
      ({ file }) => file,
    );
    const documentChanges = [...byFile].map(([file, own]) => ({
      textDocument: { uri: this.documents.uriOf(file), version: this.documents.versionOf(file) ?? null },
      edits: own.map((change) => ({ range: this.workspace.rangeOf(change), newText: change.text })),
    }));
    if (this.versionsEdits) return { documentChanges };
    return { changes: Object.fromEntries(documentChanges.map(({ textDocument, edits }) => [textDocument.uri, edits])) };
  }

  /** Only the lines that differ are replaced, so the cursor and the folds stay where they are. */
  rewrite({ rewrites }: Fixed): WorkspaceEdit {
    return this.edit([...rewrites].flatMap(([file, { before, after }]) => changesBetween(file, before, after)));
  }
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
