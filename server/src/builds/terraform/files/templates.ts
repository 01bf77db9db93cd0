// Tells HCL with a syntax error from another tool's template, as Cookiecutter, Backstage and Terraspace have them.
import { attempt, NotChecked } from "../../../base/limits";
import { fileSource } from "../../../base/source";
import { VARIABLE_FILE } from "../../../lang/hcl/modules/module";
import { parseHcl } from "../../../lang/hcl/syntax/parse";
import { asTemplate, withPlaceholdersFilled } from "../../../lang/yaml/unfilled-templates";

const TAGS = /\$?\{\{[^\n]{0,500}?\}\}|<%[^\n]{0,500}?%>/g;
const LINE_WITH_TAG = /^[ \t]*(?:\{[{%]|<%)/m;
/** One that is never closed runs to the end of the file. */
const HEREDOCS = /<<-?([\w-]+)\r?\n[^]*?(?:^[ \t]*\1\r?$|(?![^]))/gm;

/** The refusal of this text, marked as that of a template if it is one. */
export function markHclTemplate(refusal: NotChecked, text: string): NotChecked {
  if (!refusal.unreadable) return refusal;
  if (LINE_WITH_TAG.test(text.replace(HEREDOCS, ""))) return asTemplate(refusal);
  const { file } = refusal.at;
  const untagged = text.replace(TAGS, "x");
  // In a module, `key = ${name}` is a slip. In a variable file it waits for envsubst.
  const filled = VARIABLE_FILE.test(file) ? withPlaceholdersFilled(untagged) : untagged;
  const parses = filled !== text && !(attempt(() => parseHcl(fileSource(file, filled))) instanceof NotChecked);
  return parses ? asTemplate(refusal) : refusal;
}
