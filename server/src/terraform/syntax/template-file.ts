import type { Source } from "../../values/source";
import type { Expression } from "./ast";
import { parseHcl } from "./parse";

/**
 * Text that is a template from its first character to its last, as a file is to `templatefile`. The grammar has no
 * such start, so it is read as a heredoc. Throws `NotChecked`.
 */
export function parseTemplate(source: Source): Expression {
  let marker = "END_OF_TEMPLATE";
  while (source.text.includes(marker)) marker += "_";
  const opening = `x = <<${marker}\n`;
  const padding = source.text.endsWith("\n") ? "" : "\n";
  const outward = (offset: number): number => Math.min(Math.max(0, offset - opening.length), source.text.length);
  const [attribute] = parseHcl({
    text: `${opening}${source.text}${padding}${marker}\n`,
    locate: (start, end) => source.locate(outward(start), outward(end)),
    change: (start, end, text) => source.change(outward(start), outward(end), text),
  }).items;
  if (attribute?.kind !== "attribute") throw new Error("The HCL grammar lost a heredoc.");

  const template = attribute.value;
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
