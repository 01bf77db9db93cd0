import { quote } from "../../base/display";
import { unsafeFix, type Rule } from "../rule";
import { chartExample } from "../shared/examples";

const BODY = ["tolerations:", "  {{- toYaml .Values.job.tolerations | nindent 4 }}", "{{- end }}"];

export const guardMismatch: Rule = {
  id: "guard-mismatch",
  severity: "warning",
  summary: "A template tests one list and prints only another.",
  explanation: `This is what is left when a block is copied from one workload to the next and only half renamed. A user who fills in the
printed list gets no error and no tolerations, until the tested list has entries too.

A switch such as \`enabled\` is not a list, and is never reported.`,
  example: chartExample(
    ["{{- if .Values.tolerations }}", ...BODY],
    ["{{- if .Values.job.tolerations }}", ...BODY],
    "job:\n  tolerations: []\n",
  ),
  *check(site) {
    if (site.kind !== "guard-mismatch") return;
    const [tested, printed] = [quote(site.tested), quote(site.printed)];
    const test = unsafeFix(`Test ${site.printed} instead`, site.testPatch);
    const print = unsafeFix(`Print ${site.tested} instead`, site.printPatch);
    // If only the tested list has no place of its own, it is the body that was copied.
    const isBodyCopied = site.isPrintedElsewhere && !site.isTestedPrinted;
    yield {
      at: site.at,
      message: `This tests ${tested} but prints ${printed}, which is silently left out while ${tested} is empty. Test the list that is printed.`,
      fixes: isBodyCopied ? [print, test] : [test, print],
    };
  },
};
