// How the fixes of rules are written into a template, for values that were read from its output.
import type { Edit, Patch, Syntax } from "../../../base/edit";
import type { Origin } from "../../../base/value";
import { functionOf, type Action } from "../syntax/ast";

/** An action as the place that decides a scalar's type. A `set` edit adds `quote` for a string, and else drops it. */
export function actionOrigin(action: Action, isQuotedByText: boolean): Origin {
  const write = (edit: Edit): Patch | undefined => {
    if (edit.op !== "set") return undefined;
    const { source, pipeline, start, end } = action;
    const [last, before] = [pipeline.commands.at(-1), pipeline.commands.at(-2)];
    if (!last) return undefined;

    const isQuote = /^s?quote$/.test(functionOf(last) ?? "");
    const keywordEnd = last.start + (/^s?quote\s+/.exec(source.text.slice(last.start, last.end))?.[0].length ?? 0);
    const isInQuotes = isQuotedByText && /^["']{2}$/.test(source.text.charAt(start - 1) + source.text.charAt(end));
    let changes;
    if (typeof edit.to === "string") {
      changes = isTemplateCall(action)
        ? [source.change(start, start, '"'), source.change(end, end, '"')]
        : [source.change(last.end, last.end, " | quote")];
    } else if (isQuote)
      changes = [before ? source.change(before.end, last.end, "") : source.change(last.start, keywordEnd, "")];
    else if (isInQuotes) changes = [source.change(start - 1, start, ""), source.change(end, end + 1, "")];
    return changes?.every((change) => change !== undefined) ? { changes } : undefined;
  };
  return { span: action.span, syntax: { write } };
}

/**
 * YAML that is written in a template. An edit is worked out on one rendering, so only those are offered that stay
 * right in every other.
 */
export function templateSyntax(rendered: Syntax | undefined, isOneStretch: boolean): Syntax | undefined {
  const write = (edit: Edit): Patch | undefined => {
    if (edit.op === "move" || edit.op === "merge" || edit.op === "hoist") return undefined;
    const patch = isOneStretch || edit.op === "rename" ? rendered?.write(edit) : undefined;
    if (!patch || edit.op === "set" || edit.op === "rename") return patch;
    // `[]` in place of the last entry would clash with the entries of another branch.
    const empties = edit.op === "remove" && patch.changes.some(({ text }) => text !== "");
    return empties ? undefined : { ...patch, risky: true };
  };
  return rendered && { write };
}

/** A value that is printed by itself may be printed elsewhere too, even in a branch that is off, so an edit is risky. */
export function sharedSyntax(syntax: Syntax | undefined): Syntax | undefined {
  const write = (edit: Edit): Patch | undefined => {
    const patch = edit.op === "set" ? syntax?.write(edit) : undefined;
    return patch && { ...patch, risky: true };
  };
  return syntax && { write };
}

/** `template` and `block` are read as `include`, but cannot be piped. */
export function isTemplateCall({ source, start, end }: Action): boolean {
  return /^\{\{-?\s*(template|block)\s/.test(source.text.slice(start, end));
}
