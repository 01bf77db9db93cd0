// Reads ignore comments, and reports those that hide nothing.
import { getOrSet } from "../../base/collections";
import { quote } from "../../base/display";
import type { Patch } from "../../base/edit";
import { indentationAt, lineEnd, lineStart, nextLine, startsLine } from "../../base/lines";
import type { Source } from "../../base/source";
import type { Range } from "../../base/span";
import { nearest } from "../../base/spelling";
import { findRule, RULE_IDS } from "../../rules";
import { unusedIgnore } from "../../rules/file-rules";
import { safeFix, unsafeFix, type Fix, type Rule } from "../../rules/rule";
import { findingOf, type Finding } from "../finding";
import { continuedLines } from "./continued-lines";

export const IGNORE_MARKER = "taintlint-ignore";
const COMMENT =
  /(?<opener>\{\{-? ?\/\*|\$\{(?:~ )?\/\*|\/\*|\/\/|#)[ \t]*taintlint-ignore(?<file>-file)?(?![\w-]):?(?<rules>(?:[ \t]*,?[ \t]*[a-z][\w-]*)*)/g;
const QUOTED = /(?<![\w"'])(?:"(?:[^"\\]|\\.)*("|$)|'[^']*('|$))/g;

interface Comment extends Range {
  readonly wholeFile: boolean;
  readonly rules: readonly string[];
  /** Where the rule ids are written, with the space before them. */
  readonly list: Range;
  readonly hasReason: boolean;
  /** The rules whose findings it has hidden. */
  readonly hidden: Set<string>;
}

/** The ignore comments of one file. */
export class IgnoreComments {
  private readonly comments = new Set<Comment>();
  /** By the start of each line that they apply to. */
  private readonly byLine = new Map<number, Comment[]>();
  private readonly forFile: Comment[];
  /** The rules that have a finding which nothing hides. */
  private readonly shown = new Set<string>();
  private continued: Map<number, number> | undefined;

  constructor(private readonly source: Source) {
    const { text } = source;
    const matches = text.includes(IGNORE_MARKER) ? [...text.matchAll(COMMENT)] : [];
    for (const match of matches) {
      const comment = commentAt(text, match);
      // In a string it may be a comment of a patch, or just data. It hides what is beside it, and is never removed.
      const isInString = match.groups?.opener === "#" && this.lineOf(match.index) < lineStart(text, match.index);
      if (!comment || (isInString && comment.wholeFile)) continue;
      if (!isInString) this.comments.add(comment);
      for (const line of comment.wholeFile ? [] : [lineStart(text, comment.start), nextLine(text, comment.start)])
        getOrSet(this.byLine, line, () => []).push(comment);
    }
    this.forFile = [...this.comments].filter(({ wholeFile }) => wholeFile);
  }

  /** Also notes which comments did the hiding. */
  hides({ rule, at }: Finding): boolean {
    if (this.byLine.size + this.forFile.length === 0) return false;
    const lines = new Set([lineStart(this.source.text, at.start), this.lineOf(at.start)]);
    const near = [...lines].flatMap((line) => this.byLine.get(line) ?? []);
    const hiding = [...near, ...this.forFile].filter(
      ({ rules, wholeFile }) => rules.includes(rule) || (wholeFile && rules.length === 0),
    );
    for (const comment of hiding) comment.hidden.add(rule);
    if (hiding.length === 0) this.shown.add(rule);
    return hiding.length > 0;
  }

  /** To be asked after `hides` has seen every finding. A rule that did not run may well need its comment. */
  unused(hasRun: (rule: Rule) => boolean): Finding[] {
    const ran = (id: string): boolean => {
      const rule = findRule(id);
      return !rule || hasRun(rule);
    };
    return [...this.comments].flatMap((comment) => {
      const unusedIds = comment.rules.filter((rule) => ran(rule) && !comment.hidden.has(rule));
      if (comment.rules.length > 0 ? unusedIds.length === 0 : comment.hidden.size > 0) return [];
      const at = { span: this.source.locate(comment.start, comment.end) };
      const fixes = [this.respelling(comment), this.removal(comment, unusedIds)];
      return findingOf(unusedIgnore, { at, message: whyUnused(comment, unusedIds), fixes });
    });
  }

  /** The start of the line that a comment for this offset goes above. */
  lineOf(offset: number): number {
    const { text, locate } = this.source;
    this.continued ??= continuedLines(locate(0, 0).file, text);
    const line = lineStart(text, offset);
    return this.continued.get(line) ?? line;
  }

  /** The rule ids of a comment that counts for this line, or with no line for the whole file. */
  listFor(line: number | undefined): Range | undefined {
    if (line === undefined) return this.forFile[0]?.list;
    return this.byLine.get(line)?.findLast((comment) => this.comments.has(comment))?.list;
  }

  private respelling({ rules, list }: Comment): Fix | undefined {
    const unknownId = rules.find((rule) => !findRule(rule));
    const meant = unknownId && nearest(unknownId, RULE_IDS);
    if (!meant || !this.shown.has(meant)) return undefined;
    const ids = rules.map((rule) => (rule === unknownId ? meant : rule));
    return unsafeFix(`Change ${unknownId} to ${meant}`, this.patch(list, ` ${ids.join(", ")}`));
  }

  private removal(comment: Comment, unusedIds: readonly string[]): Fix | undefined {
    const { text } = this.source;
    const { start, end, rules, list } = comment;
    // A misspelt id, none, or that of a finding on another line was meant to hide something.
    const isStale =
      (rules.length > 0 || comment.wholeFile) && unusedIds.every((rule) => findRule(rule) && !this.shown.has(rule));
    const isAlone = startsLine(text, start) && text.slice(end, lineEnd(text, end)).trim() === "";
    const trimsWhatFollows = text.endsWith("-}}", end) && !(isAlone && trimsOnlyItsLine(text, comment));
    const isCertain = isStale && !comment.hasReason && !trimsWhatFollows;
    const fix = isCertain ? safeFix : unsafeFix;
    const kept = rules.filter((rule) => !unusedIds.includes(rule)).join(", ");
    if (kept) return fix(`Remove ${unusedIds.join(", ")} from the comment`, this.patch(list, ` ${kept}`));
    const before = text.slice(lineStart(text, start), start);
    const from = isAlone || before.trim() ? lineStart(text, start) + before.trimEnd().length : start;
    return fix("Remove the comment", this.patch({ start: from, end: isAlone ? nextLine(text, end) : end }, ""));
  }

  private patch({ start, end }: Range, text: string): Patch | undefined {
    const change = this.source.change(start, end, text);
    return change && { changes: [change] };
  }
}

/** For a Helm comment that stands alone and ends in `-}}`: whether the output is the same without its line. */
function trimsOnlyItsLine(text: string, { start, end }: Range): boolean {
  if (text.slice(0, start).trimEnd().endsWith("-}}")) return true;
  const [indent, next] = [indentationAt(text, start), text.slice(nextLine(text, end))];
  return !text.startsWith("{{-", start) && next.startsWith(indent) && /^(?!\{\{-)\S/.test(next.slice(indent.length));
}

function commentAt(text: string, { index: start, 0: whole, groups = {} }: RegExpExecArray): Comment | undefined {
  const { opener = "", file, rules = "" } = groups;
  const before = text.slice(lineStart(text, start), start);
  const isQuoted = [...before.matchAll(QUOTED)].some(([, double, single]) => (double ?? single) === "");
  if (isQuoted || (opener === "#" && /\S$/.test(before))) return undefined;

  const listEnd = start + whole.length;
  const rest = text.slice(listEnd, lineEnd(text, listEnd));
  const closer = opener.endsWith("/*") ? /\*\/( ?-?\}\}| "" ?~?\})?/.exec(rest) : null;
  return {
    start,
    end: listEnd + (closer ? closer.index + closer[0].length : rest.trimEnd().length),
    wholeFile: file !== undefined,
    rules: rules.match(/[\w-]+/g) ?? [],
    list: { start: listEnd - rules.length, end: listEnd },
    hasReason: rest.slice(0, closer?.index).trim() !== "",
    hidden: new Set(),
  };
}

function whyUnused({ rules, wholeFile }: Comment, unusedIds: readonly string[]): string {
  const unknownId = unusedIds.find((rule) => !RULE_IDS.includes(rule));
  if (unknownId !== undefined) {
    const meant = nearest(unknownId, RULE_IDS);
    return `There is no rule ${quote(unknownId)} to ignore. ${meant ? `Write ${meant}.` : 'Name a rule, and put any reason after "--".'}`;
  }
  if (rules.length === 0 && !wholeFile)
    return `This comment names no rule, so it hides nothing. Write ${IGNORE_MARKER} and a rule's id.`;
  const what = unusedIds.length > 0 ? `no ${unusedIds.join(" or ")} finding` : "no finding";
  return `There is ${what} to hide ${wholeFile ? "in this file" : "on this line or the next"}. Remove ${unusedIds.length < rules.length ? "that from the comment" : "the comment"}.`;
}
