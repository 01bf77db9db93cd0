// Small changes to one action that may repair how it prints a list. repair-search.ts renders each to see if it does.
import { uniqueBy } from "../../../base/collections";
import { lineStart, startsLine } from "../../../base/lines";
import type { Source } from "../../../base/source";
import type { Range, Span, TextChange } from "../../../base/span";
import { isTemplateCall } from "../../../lang/helm/edit/action-syntax";
import type { Text } from "../../../lang/helm/evaluate/datum";
import { withoutMust, type ArgumentError } from "../../../lang/helm/evaluate/functions/arguments";
import {
  fieldsNamed,
  functionOf,
  operandsIn,
  type Action,
  type Command,
  type Operand,
} from "../../../lang/helm/syntax/ast";
import type { PrintEdit } from "../../../model/facts/templates";

export interface CandidateEdit {
  readonly edit: PrintEdit;
  /** The action that it changes. */
  readonly at: Span;
  /** It is not tried if one of these could not be written. */
  readonly changes: readonly (TextChange | undefined)[];
  /** The template takes other forms of the value afterwards. */
  readonly changesForm?: boolean;
  /** It may change more than the list. */
  readonly isRisky?: boolean;
}

const MOST_GUARDS = 3;

/** For a list that was given to a function which wants something else. */
export function argumentEdits({
  actions: [action],
  command,
  before,
  by,
  index,
  wanted,
}: ArgumentError): CandidateEdit[] {
  if (!action || !command || index === undefined) return [];
  const { source, span: at } = action;
  const [head, ...args] = command.operands;
  const argument = args[index];
  if (wanted === "text") {
    const changes = argument
      ? [insert(source, argument.start, "(toYaml "), insert(source, argument.end, ")")]
      : before && addToYaml(action, before);
    return changes ? [{ edit: { kind: "add-toYaml" }, at, changes, changesForm: true }] : [];
  }
  const [list, item] = args;
  if (!head || index !== 1 || !/^(ap|pre)pend$/.test(withoutMust(by))) return [];
  const swap = (from: Range, to: Range): TextChange | undefined =>
    source.change(to.start, to.end, textAt(source, from));
  const swaps = withoutMust(by) === "prepend" && list && item ? [swap(list, item), swap(item, list)] : [];
  const changes = [source.change(head.start, head.end, "concat"), ...swaps];
  return [{ edit: { kind: "use-concat", callee: by }, at, changes, changesForm: true }];
}

/** For `.Values` and its like, written where a `with` or `range` has made the dot a list or an entry. */
export function rootEdits(argumentErrors: readonly ArgumentError[]): CandidateEdit[] {
  const lost = argumentErrors.filter(({ by }) => /^\.[A-Z]/.test(by));
  const places = lost.flatMap(({ actions: [action], by }) =>
    action
      ? fieldsNamed(action, by.slice(1))
          .filter(({ start }) => action.source.text.startsWith(by, start))
          .map(({ start }) => [`${action.span.file}:${start}`, insert(action.source, start, "$")] as const)
      : [],
  );
  const [first] = lost;
  const at = first?.actions[0]?.span;
  return at ? [{ edit: { kind: "add-root", field: first.by }, at, changes: [...new Map(places).values()] }] : [];
}

/** For a list that is printed in Go's own format, or as a string. */
export function formEdits(action: Action): CandidateEdit[] {
  const { source, span: at, pipeline } = action;
  const { commands } = pipeline;
  const quote = commands.findIndex((command) => /^(s?quote|toString)$/.test(functionOf(command) ?? ""));
  const [quoting, before] = [commands[quote], commands[quote - 1]];
  const unquote = quoting && before ? [source.change(before.end, quoting.end, "")] : [];
  if (commands.some((command) => /^(must)?to(Yaml|(Raw)?Json)/i.test(functionOf(command) ?? "")))
    return unquote.length > 0
      ? [{ edit: { kind: "remove-call", callee: functionOf(quoting) ?? "" }, at, changes: unquote }]
      : [];
  const last = before ?? commands.findLast((command) => !isIndent(command));
  return last
    ? [{ edit: { kind: "add-toYaml" }, at, changes: [...addToYaml(action, last), ...unquote], changesForm: true }]
    : [];
}

/** For an action that prints a map, such as `$`, in place of the list that the block around it tests. */
export function operandEdits(action: Action, guards: readonly Action[]): CandidateEdit[] {
  const { source, span: at } = action;
  const tested = guards
    .slice(0, MOST_GUARDS)
    .flatMap((guard) => operandsOf(guard).map((each) => textAt(guard.source, each)));
  return operandsOf(action).flatMap((operand) =>
    [".", ...tested].flatMap((to) => {
      const from = textAt(source, operand);
      const changes = [source.change(operand.start, operand.end, to)];
      return from === to ? [] : { edit: { kind: "replace-operand", from, to }, at, changes, isRisky: true };
    }),
  );
}

/** The values that an action's first command is given. */
function operandsOf({ pipeline }: Action): Operand[] {
  return (pipeline.commands[0]?.operands ?? []).filter(({ kind }) => kind === "field" || kind === "variable");
}

/** Each way to print at one of these widths, the smallest change first. */
export function layoutEdits(action: Action, widths: readonly number[]): CandidateEdit[] {
  const { source, span: at, start, pipeline } = action;
  if (isTemplateCall(action)) return [];
  const indenting = pipeline.commands.findLast(isIndent);
  const [name, width] = indenting?.operands ?? [];
  const trim = source.text.charAt(start + 2) === "-" ? [] : [insert(source, start + 2, trimMark(source, start + 2))];
  if (!name || !width)
    return widths.map((to) => ({
      edit: { kind: "add-nindent", width: to },
      at,
      changes: [...trim, insert(source, pipeline.end, ` | nindent ${to}`)],
    }));

  const own = numberIn(width);
  const resize = (to: number): TextChange | undefined => setIndent(action, to);
  const resized = widths
    .filter((to) => to !== own)
    .map((to): CandidateEdit => ({
      edit: { kind: "set-indent", callee: textAt(source, name), width: to },
      at,
      changes: [resize(to)],
    }));
  if (functionOf(indenting) === "nindent") return resized;
  const renamed = [...new Set([own ?? 0, ...widths])].map((to): CandidateEdit => ({
    edit: { kind: "set-indent", callee: "nindent", width: to },
    at,
    changes: [...trim, source.change(name.start, name.end, "nindent"), resize(to)],
  }));
  // Only an unindented action can do without a line break of its own.
  return trim.length > 0 && lineStart(source.text, start) === start
    ? [...resized, ...renamed]
    : [...renamed, ...resized];
}

/** Writes a key above an action that has a line to itself. */
export function keyEdit(action: Action, key: string, column: number): CandidateEdit | undefined {
  const { source, start, span: at } = action;
  const line = lineStart(source.text, start);
  const changes = [insert(source, line, `${" ".repeat(column)}${key}:\n`)];
  return startsLine(source.text, start) ? { edit: { kind: "add-key", key }, at, changes } : undefined;
}

/** For a dash before an action that prints the dashes itself. */
export function dashEdit({ source, start, span: at }: Action): CandidateEdit | undefined {
  const dash = /- +$/.exec(source.text.slice(lineStart(source.text, start), start))?.[0];
  return dash
    ? { edit: { kind: "remove-dash" }, at, changes: [source.change(start - dash.length, start, "")] }
    : undefined;
}

/** Each way to have an action that has a line to itself print nothing while one of its operands is empty. */
export function guardEdits({ source, start, end, span: at, pipeline }: Action): CandidateEdit[] {
  if (!startsLine(source.text, start)) return [];
  const line = lineStart(source.text, start);
  const margin = source.text.slice(line, start);
  const operands = operandsIn(pipeline).filter(
    (operand) => operand !== pipeline && operand.kind !== "function" && operand.kind !== "literal",
  );
  return operands.slice(0, MOST_GUARDS).map((operand) => ({
    edit: { kind: "add-guard" },
    at,
    changes: [
      insert(source, line, `${margin}{{- if ${textAt(source, operand)} }}\n`),
      insert(source, end, `\n${margin}{{- end }}`),
    ],
  }));
}

/** For text after an action that has lost its line break to a `-}}`, or has a leftover colon before that break. */
export function lineBreakEdits(pieces: Text): CandidateEdit[] {
  const edits = pieces.flatMap(({ written, text }): CandidateEdit[] => {
    if (!written) return [];
    const { source, offset } = written;
    let end = offset;
    while (/\s/.test(source.text.charAt(end - 1))) end--;
    if (!source.text.startsWith("}}", end - 2)) return [];
    const at = source.locate(source.text.lastIndexOf("{{", end), end);
    if (end === offset && /^:\s*$/.test(text))
      return [{ edit: { kind: "remove-colon" }, at, changes: [source.change(offset, offset + 1, "")] }];
    const isTrimmed = source.text.charAt(end - 3) === "-" && source.text.slice(end, offset).includes("\n");
    return isTrimmed
      ? [{ edit: { kind: "remove-right-trim" }, at, changes: [source.change(end - 3, end - 2, "")] }]
      : [];
  });
  return uniqueBy(edits, ({ at }) => `${at.file}:${at.start}`);
}

/** By how much an action indents what it prints, if it says so in a number. */
export function indentOf({ pipeline }: Action): number | undefined {
  const width = pipeline.commands.findLast(isIndent)?.operands[1];
  return width && numberIn(width);
}

export function setIndent({ source, pipeline }: Action, to: number): TextChange | undefined {
  const width = pipeline.commands.findLast(isIndent)?.operands[1];
  return width && source.change(width.start, width.end, String(to));
}

function isIndent(command: Command): boolean {
  return /^n?indent$/.test(functionOf(command) ?? "");
}

export function textAt({ text }: Source, { start, end }: Range): string {
  return text.slice(start, end);
}

function addToYaml({ source, pipeline }: Action, command: Command): (TextChange | undefined)[] {
  const isLone = command.start === pipeline.commands[0]?.start && command.operands.length === 1;
  return [isLone ? insert(source, command.start, "toYaml ") : insert(source, command.end, " | toYaml")];
}

function numberIn(operand: Operand): number | undefined {
  return operand.kind === "literal" && typeof operand.value === "number" ? operand.value : undefined;
}

/** A trim mark counts only with a space after it. */
function trimMark({ text }: Source, offset: number): string {
  return /\s/.test(text.charAt(offset)) ? "-" : "- ";
}

function insert(source: Source, offset: number, text: string): TextChange | undefined {
  return source.change(offset, offset, text);
}
