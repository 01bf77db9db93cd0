// Which refusals the user hears of, and where: those of text that holds or feeds a list.
import { dirname, relative, sep } from "node:path";
import { attempt, NotChecked, NotCheckedInput, UnfilledTemplate } from "../base/limits";
import { isEncrypted } from "../base/secrets";
import type { Span } from "../base/span";
import { holdsList } from "../catalog/keywords";
import type { Scope } from "../project/scope";
import { notChecked } from "../rules/file-rules";
import { findingOf, type Finding } from "./finding";

/** A route knows what its lists are made from. For other text that cannot be parsed, only its words can tell. */
export function matters(refusal: NotChecked, scope: Scope, isNamed = false): boolean {
  if (refusal instanceof UnfilledTemplate) return false;
  const { at, unreadable } = refusal;
  const isInput = refusal instanceof NotCheckedInput;
  const source = attempt(() => scope.read(at.file));
  if (source instanceof NotChecked) {
    const gist = scope.gistOf(at.file);
    return !gist || (!gist.isEncrypted && (isInput || isNamed || gist.holdsList));
  }
  const text = source?.text ?? "";
  return !isEncrypted(text) && (isInput || holdsList(unreadable ? text.slice(unreadable.start, unreadable.end) : text));
}

/** For a file that the user is not shown. Its syntax error is left out too, since that may quote it. */
export function movedTo(user: Span, { at, message, unreadable }: NotChecked): NotChecked {
  const name = relative(dirname(user.file), at.file).replaceAll(sep, "/");
  return new NotCheckedInput(
    `this depends on ${name}, ${unreadable ? "which has a syntax error" : `but ${message}`}`,
    user,
  );
}

export function notCheckedFinding({ at, message }: NotChecked): Finding {
  return findingOf(notChecked, { at: { span: at }, message: `Not checked: ${message}.` });
}
