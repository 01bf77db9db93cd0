import { innermost } from "../../base/edit";
import { indexAt, lineEnd, nextLine } from "../../base/lines";
import { opaqueSource, sliceSource, type Source } from "../../base/source";
import type { Value } from "../../base/value";
import { YamlSyntax } from "./edit/syntax";
import type { ScalarNode } from "./tree";

/**
 * The content of a string as text to be read in its own right, such as a patch in a kustomization. It is found even
 * where a placeholder in it has made the value unknown.
 */
export function embeddedSource({ origin }: Value): Source | undefined {
  const syntax = origin.syntax && innermost(origin.syntax);
  if (!(syntax instanceof YamlSyntax)) return undefined;
  const { document, node: written } = syntax;
  const node = written.kind === "alias" ? written.target : written;
  if (node.kind !== "scalar") return undefined;
  const traced = node.style === "literal" ? literalBlock(document.source, node) : oneLine(document.source, node);
  return traced ?? opaqueSource(node.text, origin.span);
}

/** The lines of a `|` block without their indentation. */
function literalBlock(outer: Source, node: ScalarNode): Source {
  const { text } = outer;
  const body = nextLine(text, node.start);
  const [, indent = ""] = /^(?: *\r?\n)*( *)/.exec(text.slice(body, node.end)) ?? [];
  const [innerStarts, outerStarts]: [number[], number[]] = [[], []];
  let content = "";
  for (let line = body; line < node.end; line = nextLine(text, line)) {
    const end = lineEnd(text, line);
    const start = Math.min(line + indent.length, end);
    if (line > body) content += "\n";
    innerStarts.push(content.length);
    outerStarts.push(start);
    content += text.slice(start, end);
  }
  const outward = (offset: number): number => {
    const line = indexAt(innerStarts, offset);
    return (outerStarts[line] ?? node.end) + offset - (innerStarts[line] ?? 0);
  };
  return {
    text: content,
    locate: (start, end) => outer.locate(outward(start), outward(end)),
    change: (start, end, inserted) =>
      outer.change(outward(start), outward(end), inserted.replace(/\n(?!\n)/g, `\n${indent}`)),
  };
}

/** The inside of a quoted string, if it has no escape and no line break. */
function oneLine(outer: Source, { start, end, style, text }: ScalarNode): Source | undefined {
  const inner = sliceSource(outer, start + 1, end - 1);
  if ((style !== "single" && style !== "double") || inner.text !== text) return undefined;
  const escape = (inserted: string): string =>
    style === "single" ? inserted.replaceAll("'", "''") : JSON.stringify(inserted).slice(1, -1);
  return {
    ...inner,
    change: (from, to, inserted) => (inserted.includes("\n") ? undefined : inner.change(from, to, escape(inserted))),
  };
}
