// Evaluates strings and heredocs, to their text and the pieces that it is made of.
import { causeIn, isString, withCauseOf, type Value } from "../../../base/value";
import type { Expression, Literal, StringTemplate } from "../syntax/ast";
import { originalOf, spanOf, textOf } from "../syntax/walk";
import { hasPieces, piecesOf, withPieces, WORD, type HclPiece, type HclText } from "../text/pieces";
import { isDirective, isTemplateText, tagAround } from "../text/template-edits";
import { builtFrom, isPlaceholder } from "./placeholders";
import { computedAt, type HclScope } from "./scope";
import { asText, string, unknown } from "./values";

/** `values` are those of the template's parts. */
export function fillTemplate(node: StringTemplate, values: readonly Value[], scope: HclScope): Value {
  const pieces = node.parts.flatMap((part, index) => piecesOfPart(originalOf(part), values[index]));
  return joined(node, values, pieces, scope);
}

/** The output of a `%{ for }`. If it is `partial`, it has further iterations, which are unknown. */
export function joinIterations(node: Expression, known: readonly Value[], partial: boolean, scope: HclScope): Value {
  const values = partial ? [...known, withPieces(unknown({ span: spanOf(node) }), [gapFor(node)])] : known;
  return joined(node, values, values.flatMap(piecesOf), scope);
}

function joined(node: Expression, values: readonly Value[], pieces: HclText, scope: HclScope): Value {
  // Terraform refuses a collection here. In a document that may be the fault that we are after, so it is kept.
  const texts = values.map((value) => (isCollection(value) && textOf(node).includes(":") ? undefined : asText(value)));
  const length = pieces.reduce((sum, { text }) => sum + text.length, 0);
  scope.budget.reserve(pieces.length, length, node);
  const at = computedAt(node, scope);
  const whole = texts.includes(undefined)
    ? withCauseOf(unknown(at), values)
    : builtFrom(values, string(texts.join(""), at));
  const result = withPieces(whole, pieces);
  scope.sensitive.derive(values, result);
  return result;
}

function piecesOfPart(part: Expression, value: Value | undefined): HclText {
  if (part.kind === "literal" && isTemplateText(part)) return [lineOf(part)];
  if (isDirective(part) || !value) return value && hasPieces(value) ? value.pieces : [gapFor(part)];

  const printed = { at: spanOf(part, tagAround(part)), printedBy: [part] };
  if (isCollection(value)) {
    const dump = { format: "none", value, padding: 0 } as const;
    return [
      { ...printed, text: "", dump },
      { ...printed, text: WORD, hole: "word" },
    ];
  }
  const inner = isString(value) || value.kind === "unknown" ? piecesOf(value) : [];
  if (inner.some(({ text, dump }) => dump ?? text.includes("\n")))
    return inner.map((piece) => ({ ...piece, printedBy: [...(piece.printedBy ?? []), part] }));
  const text = isPlaceholder(value) ? undefined : asText(value);
  if (text === undefined) return [{ ...printed, text: WORD, hole: "word", cause: causeIn(value) }];
  return [{ ...printed, text, of: value }];
}

/** A line of a template, less its indentation and what a `~` trims. One with an escape is not `written` anywhere. */
function lineOf(literal: Literal): HclPiece {
  const offset = textOf(literal).lastIndexOf(literal.text);
  const written = offset < 0 ? undefined : { source: literal.file.source, offset: literal.start + offset };
  return { text: literal.text, at: spanOf(literal), literal, written };
}

/** A directive of several lines ends the line before it, whichever of its line breaks a `~` eats. */
function gapFor(directive: Expression): HclPiece {
  return { text: textOf(directive).includes("\n") ? "\n" : "", at: spanOf(directive), hole: "gap" };
}

function isCollection({ kind }: Value): boolean {
  return kind === "list" || kind === "map";
}
