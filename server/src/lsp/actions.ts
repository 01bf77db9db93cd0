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
import { prepareReaders } from "../lint/fixes/readers";
import { ignoreCommentEdits } from "../lint/ignores/add-comments";
import { inTurns } from "../project/slices";
import type { Workspace } from "../project/workspace";
import { preferredOf, type Fix } from "../rules/rule";
import type { Client } from "./client";
import { diagnosticOf, editFor, editForRewrites } from "./convert";
import { FIX_ALL_KIND } from "./protocol";

/** A selection of the whole file should not fill the menu with thousands of rows. */
const MOST_FINDINGS_IN_MENU = 20;

/** An edit, and a digest of the text of each file that it was made for. */
interface DeferredEdit {
  readonly edit: WorkspaceEdit;
  readonly digests: Readonly<Record<string, string>>;
}

/** What the lightbulb and fix-on-save offer. Always computed from the text as it is now. */
export async function codeActions(params: CodeActionParams, client: Client): Promise<CodeAction[]> {
  const { only } = params.context;
  const file = client.fileOf(params.textDocument.uri);
  if (file === undefined) return [];
  await client.workspace.prepare([file]);
  // The lightbulb asks for every kind, at each move of the cursor, and verifies nothing.
  if (!only) return inTurns(() => quickFixes(file, params.range, client));
  await prepareReaders([file], client.workspace);
  const isWanted = (kind: string): boolean => only.some((each) => `${kind}.`.startsWith(each && `${each}.`));
  return [
    ...(isWanted(CodeActionKind.QuickFix) ? quickFixes(file, params.range, client) : []),
    ...(isWanted(FIX_ALL_KIND) ? fixAll(file, client) : []),
  ];
}

/** The action with its edit, or undefined if a file that it edits has changed since it was offered. */
export function resolveAction(action: CodeAction, workspace: Workspace): CodeAction | undefined {
  const { edit, digests } = (action.data ?? {}) as Partial<DeferredEdit>;
  if (!digests) return action;
  // The watcher may not have told of a change yet.
  workspace.files.contentChanged(Object.keys(digests));
  const isCurrent = Object.entries(digests).every(([file, digest]) => digestOf(file, workspace) === digest);
  return isCurrent ? { ...action, edit } : undefined;
}

/** VS Code drops the versions from an action's edit, and a closed file has none. So the edit is held back. */
function offer(changes: readonly TextChange[], client: Client): { edit: WorkspaceEdit } | { data: DeferredEdit } {
  const { dataSupport, resolveSupport } = client.capabilities.textDocument?.codeAction ?? {};
  const edit = editFor(changes, client);
  if (dataSupport !== true || !resolveSupport?.properties.includes("edit")) return { edit };
  const digests = Object.fromEntries(changes.map(({ file }) => [file, digestOf(file, client.workspace)]));
  return { data: { edit, digests } };
}

function digestOf(file: string, workspace: Workspace): string {
  const digest = (): string => createHash("sha256").update(workspace.textOf(file)).digest("base64url");
  return workspace.scopes.of(file).memo(`digest:${file}`, digest);
}

/** Only the safe fixes that stay within the file, as saving it must touch no other. */
function fixAll(file: string, client: Client): CodeAction[] {
  const staysInFile = ({ changes }: Fix): boolean => changes.every((change) => change.file === file);
  const { rewrites } = fixUntilSettled(client.workspace, [file], "safe", staysInFile);
  if (rewrites.size === 0) return [];
  return [{ title: "Apply all safe taintlint fixes", kind: FIX_ALL_KIND, edit: editForRewrites(rewrites, client) }];
}

function quickFixes(file: string, range: Range, client: Client): CodeAction[] {
  const { workspace, options } = client;
  const all = checkFiles(workspace, [file], new Set([file])).files.get(file)?.findings ?? [];
  const overlapping = (wanted: Range): Finding[] => all.filter(({ at }) => overlap(workspace.rangeOf(at), wanted));
  // The cursor is often beside the squiggle, in the indentation or on the value.
  const lines = { start: { ...range.start, character: 0 }, end: { ...range.end, character: Infinity } };
  const exact = overlapping(range);
  const [repairs, others]: [CodeAction[], CodeAction[]] = [[], []];
  for (const finding of (exact.length > 0 ? exact : overlapping(lines)).slice(0, MOST_FINDINGS_IN_MENU)) {
    const { rule, fixes } = finding;
    const action = { kind: CodeActionKind.QuickFix, diagnostics: [diagnosticOf(finding, client)] };
    const preferred = preferredOf(fixes);
    for (const fix of fixes)
      repairs.push({ title: fix.title, ...action, isPreferred: fix === preferred, ...offer(fix.changes, client) });

    for (const extent of rule === "unused-ignore" ? [] : (["line", "file"] as const)) {
      const changes = ignoreCommentEdits(workspace, finding.at.file, [finding], extent);
      const title = `Ignore ${rule} ${extent === "line" ? "here" : "in this file"}`;
      if (changes.length > 0) others.push({ title, ...action, ...offer(changes, client) });
    }
    const [title, command] = [`Explain ${rule}`, options.explainCommand];
    if (command !== undefined) others.push({ title, ...action, command: { title, command, arguments: [rule] } });
  }
  return [...repairs, ...uniqueBy(others, ({ title }) => title)];
}

function overlap(a: Range, b: Range): boolean {
  return !isBefore(a.end, b.start) && !isBefore(b.end, a.start);
}

function isBefore(a: Position, b: Position): boolean {
  return a.line < b.line || (a.line === b.line && a.character < b.character);
}
