import {
  type CodeAction,
  CodeActionKind,
  type CodeActionParams,
  type Position,
  type Range,
} from "vscode-languageserver";
import type { Fix } from "../rules/rule";
import type { Finding } from "../workspace/finding";
import { fixUntilSettled } from "../workspace/fixing";
import type { Workspace } from "../workspace/workspace";
import type { Converter } from "./convert";
import { FIX_ALL_KIND } from "./protocol";

/** A selection of the whole file should not fill the menu with thousands of rows. */
const MOST_FINDINGS_IN_MENU = 20;

/** What the lightbulb and fix-on-save offer. Always computed from the text as it is now. */
export class Actions {
  constructor(
    private readonly workspace: Workspace,
    private readonly convert: Converter,
    private readonly explainCommand: string | undefined,
  ) {}

  at(file: string, { range, context: { only } }: CodeActionParams): CodeAction[] {
    const isWanted = (kind: string): boolean =>
      only?.some((each) => `${kind}.`.startsWith(each && `${each}.`)) ?? false;
    return [
      ...(!only || isWanted(CodeActionKind.QuickFix) ? this.quickFixes(file, range) : []),
      ...(isWanted(FIX_ALL_KIND) ? this.fixAll(file) : []),
    ];
  }

  /** Only the safe fixes that stay within the file, as saving it must touch no other. */
  private fixAll(file: string): CodeAction[] {
    const staysInFile = ({ safe, changes }: Fix): boolean => safe && changes.every((change) => change.file === file);
    const fixed = fixUntilSettled(this.workspace, [file], ({ fixes }) => fixes.find(staysInFile));
    if (fixed.rewrites.size === 0) return [];
    return [{ title: "Apply all safe taintlint fixes", kind: FIX_ALL_KIND, edit: this.convert.rewrite(fixed) }];
  }

  private quickFixes(file: string, range: Range): CodeAction[] {
    const all = this.workspace.check([file], new Set([file])).files.get(file)?.findings ?? [];
    const overlapping = (wanted: Range): Finding[] =>
      all.filter(({ at }) => overlap(this.workspace.rangeOf(at), wanted));
    // The cursor is often beside the squiggle, in the indentation or on the value.
    const lines = { start: { ...range.start, character: 0 }, end: { ...range.end, character: Infinity } };
    const exact = overlapping(range);
    const findings = (exact.length > 0 ? exact : overlapping(lines)).slice(0, MOST_FINDINGS_IN_MENU);
    const others = findings.flatMap((finding) => this.otherActions(finding));
    const distinct = others.filter(({ title }, index) => others.findIndex((other) => other.title === title) === index);
    return [...findings.flatMap((finding) => this.repairs(finding)), ...distinct];
  }

  private repairs(finding: Finding): CodeAction[] {
    return finding.fixes.map(({ title, changes }, index) => ({
      ...this.action(title, finding),
      isPreferred: index === 0,
      edit: this.convert.edit(changes),
    }));
  }

  private otherActions(finding: Finding): CodeAction[] {
    const { rule } = finding;
    const reaches = rule === "unused-ignore" ? [] : (["line", "file"] as const);
    const ignores = reaches.flatMap((reach) => {
      const change = this.workspace.ignoreEdit(finding, reach);
      const title = `Ignore ${rule} ${reach === "line" ? "here" : "in this file"}`;
      return change ? [{ ...this.action(title, finding), edit: this.convert.edit([change]) }] : [];
    });
    if (this.explainCommand === undefined) return ignores;
    const command = { title: `Explain ${rule}`, command: this.explainCommand, arguments: [rule] };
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
