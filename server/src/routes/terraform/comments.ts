import { basename } from "node:path";
import { isTerraformFile } from "../../terraform/modules/file-names";

const HEREDOC = /<<-?([\w-]+)\r?\n/g;
const JSON_START = /^\s*(\{|\[\s*[{"])/;

/** JSON has no comments, so in a template of JSON the comment goes inside an interpolation that prints nothing. */
export function commentInJson(file: string, text: string, above: string, whole: string): string | undefined {
  const template = isTerraformFile(basename(file)) ? openHeredoc(above, whole) : /[$%]\{/.test(whole) ? whole : "";
  return JSON_START.test(template) ? `\${/* ${text} */ ""}` : undefined;
}

/** The text from the start of the heredoc that `above` ends in; empty if it ends in none. */
function openHeredoc(above: string, whole: string): string {
  const opening = [...above.matchAll(HEREDOC)].at(-1);
  if (!opening) return "";
  const start = opening.index + opening[0].length;
  const lines = above.slice(start).split("\n");
  return lines.some((line) => line.trim() === opening[1]) ? "" : whole.slice(start);
}
