import type { Source } from "../../../base/source";
import type { Expression } from "./ast";
import { parseHcl } from "./parse";

/**
 * Text that is a template from its first character to its last, as a file is to `templatefile`. The grammar has no
 * such start, so it is read as a heredoc. Throws `NotChecked`.
 */
export function parseTemplateFile(source: Source): Expression {
  let marker = "END_OF_TEMPLATE";
  while (source.text.includes(marker)) marker += "_";
  const padding = source.text.endsWith("\n") ? "" : "\n";
  const template = parseBetween(`<<${marker}\n`, source, `${padding}${marker}\n`);
  if (template.kind !== "template" || padding === "") return template;
  const parts = template.parts.flatMap((part, index): Expression[] => {
    if (index < template.parts.length - 1 || part.kind !== "literal") return [part];
    return part.end - part.start === 1 ? [] : [{ ...part, end: part.end - 1, text: part.text.replace(/\n$/, "") }];
  });
  // One interpolation and nothing else has that value's own type.
  const [only, ...others] = parts;
  const isBare = only && others.length === 0 && source.text.startsWith("${");
  return isBare ? { ...template, kind: "parentheses", inner: only } : { ...template, parts };
}

/** Text that is one expression, which comes back in parentheses. Throws `NotChecked`. */
export function parseExpression(source: Source): Expression {
  return parseBetween("(", source, "\n)\n");
}

function parseBetween(before: string, source: Source, after: string): Expression {
  const opening = `x = ${before}`;
  const outward = (offset: number): number => Math.min(Math.max(0, offset - opening.length), source.text.length);
  const [attribute] = parseHcl({
    text: opening + source.text + after,
    locate: (start, end) => source.locate(outward(start), outward(end)),
    // A change of the text around the source would copy that text into it.
    change: (start, end, text) =>
      outward(end) - outward(start) === end - start ? source.change(outward(start), outward(end), text) : undefined,
  }).items;
  if (attribute?.kind !== "attribute") throw new Error("The HCL grammar lost an attribute.");
  return attribute.value;
}
