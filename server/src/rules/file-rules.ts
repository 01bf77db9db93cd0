// The rules about files, not lists. They have no check of their own: lint/ raises them.
import type { Rule } from "./rule";
import { podExample } from "./shared/examples";

export const unusedIgnore: Rule = {
  id: "unused-ignore",
  severity: "info",
  summary: "An ignore comment hides nothing.",
  explanation: `The fault was repaired, the comment is on the wrong line, or it names another rule. Left in place, it would hide the
next real fault there. A comment counts on a finding's first line, or on the line above it.`,
  example: podExample(
    ["tolerations:", "  # taintlint-ignore invalid-toleration", "  - key: spot"],
    ["tolerations:", "  - key: spot"],
  ),
};

export const notChecked: Rule = {
  id: "not-checked",
  severity: "warning",
  summary: "A file that holds or feeds a list has a syntax error, cannot be read, or is too large or complex to check.",
  explanation: `Nothing is guessed about text that cannot be read, so a fault in it would pass unseen. The other documents of the
file are still checked. A file feeds a list if a chart or root module that has one reads it. Other broken files, encrypted files and
other tools' templates are not mentioned.

A check of a folder exits with 1, and of a named file with 2. In the editor it is an info while the file has unsaved changes.
To let a folder pass with such files, set \`rules: { not-checked: info }\`.`,
  example: podExample(["tolerations: [{ key: spot }"], ["tolerations: [{ key: spot }]"]),
};
