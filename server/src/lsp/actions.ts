import { createHash } from "node:crypto";
import {
  CodeActionKind,
  type CodeAction,
  type CodeActionParams,
  type Position,
  type Range,
  type WorkspaceEdit,
} from "vscode-languageserver";
import { uniqueBy } from "../base/collections";
import type { TextChange } from "../base/span";
import { checkFiles } from "../lint/check";
import type { Finding } from "../lint/finding";
import { fixUntilSettled } from "../lint/fixes/apply";
import { ignoreCommentEdits } from "../lint/ignores/add-comments";
import type { Workspace } from "../project/workspace";
import { preferredOf, type Fix } from "../rules/rule";
import type { Converter } from "./convert";
import { FIX_ALL_KIND } from "./protocol";

/** A selection of the whole file should not fill the menu with thousands of rows. */
const MOST_FINDINGS_IN_MENU = 20;

/** An edit, and the text of each file that it was made for. */
interface DeferredEdit {
  readonly edit: WorkspaceEdit;
  readonly digests: Readonly<Record<string, string>>;
}

/** What the lightbulb and fix-on-save offer. Always computed from the text as it is now. */
export class Actions {
  constructor(
    private readonly workspace: Workspace,
    private readonly convert: Converter,
    private readonly client: { readonly explainCommand?: string; readonly resolvesEdits: boolean },
  ) {}

  at(file: string, { range, context: { only } }: CodeActionParams): CodeAction[] {
    const isWanted = (kind: string): boolean =>
      only?.some((each) => `${kind}.`.startsWith(each && `${each}.`)) ?? false;
    return [
      ...(!only || isWanted(CodeActionKind.QuickFix) ? this.quickFixes(file, range) : []),
      ...(isWanted(FIX_ALL_KIND) ? this.fixAll(file) : []),
    ];
  }

  /** The action with its edit, or undefined if a file that it edits has changed since it was offered. */
  resolve(action: CodeAction): CodeAction | undefined {
    const { edit, digests } = (action.data ?? {}) as Partial<DeferredEdit>;
    if (!digests) return action;
    // The watcher may not have told of a change yet.
    this.workspace.files.contentChanged(Object.keys(digests));
    const isCurrent = Object.entries(digests).every(([file, digest]) => this.digestOf(file) === digest);
    return isCurrent ? { ...action, edit } : undefined;
  }

  /** VS Code drops the versions from an action's edit, and a closed file has none. So the edit is held back. */
  private offer(changes: readonly TextChange[]): Pick<CodeAction, "edit" | "data"> {
    const edit = this.convert.edit(changes);
    if (!this.client.resolvesEdits) return { edit };
    const data: DeferredEdit = {
      edit,
      digests: Object.fromEntries(changes.map(({ file }) => [file, this.digestOf(file)])),
    };
    return { data };
  }

  private digestOf(file: string): string {
    const digest = (): string => createHash("sha256").update(this.workspace.textOf(file)).digest("base64url");
    return this.workspace.scopes.of(file).memo(`digest:${file}`, digest);
  }

  /** Only the safe fixes that stay within the file, as saving it must touch no other. */
  private fixAll(file: string): CodeAction[] {
    const staysInFile = ({ changes }: Fix): boolean => changes.every((change) => change.file === file);
    const fixed = fixUntilSettled(this.workspace, [file], "safe", staysInFile);
    if (fixed.rewrites.size === 0) return [];
    return [{ title: "Apply all safe taintlint fixes", kind: FIX_ALL_KIND, edit: this.convert.rewrite(fixed) }];
  }

  private quickFixes(file: string, range: Range): CodeAction[] {
    const all = checkFiles(this.workspace, [file], new Set([file])).files.get(file)?.findings ?? [];
    const overlapping = (wanted: Range): Finding[] =>
      all.filter(({ at }) => overlap(this.workspace.rangeOf(at), wanted));
    // The cursor is often beside the squiggle, in the indentation or on the value.
    const lines = { start: { ...range.start, character: 0 }, end: { ...range.end, character: Infinity } };
    const exact = overlapping(range);
    const findings = (exact.length > 0 ? exact : overlapping(lines)).slice(0, MOST_FINDINGS_IN_MENU);
    const others = findings.flatMap((finding) => this.otherActions(finding));
    return [...findings.flatMap((finding) => this.repairs(finding)), ...uniqueBy(others, ({ title }) => title)];
  }

  private repairs(finding: Finding): CodeAction[] {
    return finding.fixes.map((fix) => ({
      ...this.action(fix.title, finding),
      isPreferred: fix === preferredOf(finding.fixes),
      ...this.offer(fix.changes),
    }));
  }

  private otherActions(finding: Finding): CodeAction[] {
    const { rule } = finding;
    const extents = rule === "unused-ignore" ? [] : (["line", "file"] as const);
    const ignores = extents.flatMap((extent) => {
      const changes = ignoreCommentEdits(this.workspace, finding.at.file, [finding], extent);
      const title = `Ignore ${rule} ${extent === "line" ? "here" : "in this file"}`;
      return changes.length > 0 ? [{ ...this.action(title, finding), ...this.offer(changes) }] : [];
    });
    const { explainCommand } = this.client;
    if (explainCommand === undefined) return ignores;
    const command = { title: `Explain ${rule}`, command: explainCommand, arguments: [rule] };
    return [...ignores, { ...this.action(command.title, finding), command }];
  }

  private action(title: string, finding: Finding): CodeAction {
    return { title, kind: CodeActionKind.QuickFix, diagnostics: [this.convert.diagnostic(finding)] };
  }
}

function overlap(a: Range, b: Range): boolean {
  return !isBefore(a.end, b.start) && !isBefore(b.end, a.start);
}

function isBefore(a: Position, b: Position): boolean {
  return a.line < b.line || (a.line === b.line && a.character < b.character);
}
