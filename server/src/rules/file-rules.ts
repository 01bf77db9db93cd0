// The rules that are about files, not lists. The workspace raises them itself.
import { podExample } from "./examples";
import type { Rule } from "./rule";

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
  severity: "info",
  summary: "A file that mentions taints or tolerations has a syntax error, or is too large or complex to check.",
  explanation: `Nothing is guessed about text that cannot be read. The other documents of the file are still checked.

The finding is shown for a file that is open in the editor or named on the command line, where the exit code is then 2.
A check of a folder counts such files in its summary.`,
  example: podExample(["tolerations: [{ key: spot }"], ["tolerations: [{ key: spot }]"]),
};
