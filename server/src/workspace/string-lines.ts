import { closesHeredoc, HEREDOC_TAG } from "../terraform/syntax/heredocs";
import { lineEnd, nextLine } from "../values/lines";

const BLOCK_SCALAR = /^([ -]*?)(?:[^\s#-][^#]*:|-) +(?:[&!]\S+ +)*[|>][-+\d]*(?: +#.*)? *$/;
const HEREDOC = new RegExp(`${HEREDOC_TAG}$`);

/** The starts of the lines inside YAML's block scalars and HCL's heredocs. It goes by the text, which may not parse. */
export function linesInStrings(text: string): Set<number> {
  const inside = new Set<number>();
  let continues: ((line: string) => boolean) | undefined;
  for (let start = 0; start < text.length; start = nextLine(text, start)) {
    const line = text.slice(start, lineEnd(text, start));
    if (continues?.(line)) {
      inside.add(start);
      continue;
    }
    const [indent, marker] = [/[|>]/.test(line) ? BLOCK_SCALAR.exec(line)?.[1] : undefined, HEREDOC.exec(line)?.[1]];
    if (indent !== undefined) continues = (next) => next.trim() === "" || next.search(/\S/) > indent.length;
    else continues = marker === undefined ? undefined : (next) => !closesHeredoc(next, marker);
  }
  return inside;
}
