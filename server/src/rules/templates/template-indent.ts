import { either, quote } from "../../base/display";
import type { BrokenListSite } from "../../model/facts/templates";
import type { Rule } from "../rule";
import { chartExample } from "../shared/examples";
import { fixOf, wayOut } from "../shared/repairs";
import { capital } from "../shared/wording";

const KINDS = { text: "a string", list: "a list", map: "a map" };

const MOST_NAMES = 3;

/** For when none of the usual repairs works. */
const ADVICE = {
  misuse: "print the list with toYaml, or go through it with range",
  unencoded: "print it with jsonencode",
  syntax: "check the indentation and white-space trimming of this line, and of those around it",
  form: "print each entry as a map after a dash, directly below the key",
  enclosed: "print the list itself",
  astray: "put the key in the pod's spec, and the entries directly below it",
};

export const templateIndent: Rule = {
  id: "template-indent",
  severity: "error",
  summary: "A template prints a list in a form, or at an indentation, that breaks once it has entries.",
  explanation: `The default is nearly always \`[]\`, so \`helm lint\` and the chart's own tests never print the list. The first user
who needs a toleration gets a YAML error, or a manifest that the API server refuses.

The usual causes are a missing \`toYaml\`, \`indent\` where \`nindent\` is needed, a width that puts the entries left of
their key, and a \`-}}\` that eats a line break. The template is rendered with two sample entries to find the fault, and
again with each repair until one works.

In a Terraform template, \`yamlencode\` indents only its first line to where it stands. \`indent(N, yamlencode(…))\` after N spaces
is right, and so is \`jsonencode\` on the line of the key.`,
  example: chartExample(
    ["{{- with .Values.tolerations }}", "tolerations:", "  {{ toYaml . | indent 4 }}", "{{- end }}"],
    ["{{- with .Values.tolerations }}", "tolerations:", "  {{- toYaml . | nindent 4 }}", "{{- end }}"],
  ),
  *check(site) {
    if (site.kind === "margin") {
      const cause = `${quote(site.name)} is wrongly indented, so the template prints invalid YAML and Helm fails.`;
      yield { at: site.at, message: `${cause} ${wayOut(site.repair, "line it up")}`, fixes: [fixOf(site.repair)] };
    }
    if (site.kind === "rootless") {
      const cause = `Inside this ${site.block} block the dot has no Values, so Helm fails on ${quote(site.name)} whenever the block is entered.`;
      yield { at: site.at, message: `${cause} ${capital(site.repair.title)}.`, fixes: [fixOf(site.repair)] };
    }
    if (site.kind !== "broken-list") return;
    const usual = site.isEmpty ? "print the list only if it has entries" : ADVICE[site.damage.is];
    yield { at: site.at, message: `${causeOf(site)} ${wayOut(site.repair, usual)}`, fixes: [fixOf(site.repair)] };
  },
};

function causeOf({ names, damage, isEmpty, holds, tool, isRuinedNow }: BrokenListSite): string {
  const quoted = names.map(quote);
  const name = either(
    quoted.length > MOST_NAMES
      ? [...quoted.slice(0, MOST_NAMES - 1), `one of ${quoted.length - MOST_NAMES + 1} other lists`]
      : quoted,
  );
  const fails = tool ? "the apply fails" : "Helm fails";
  if (isEmpty)
    return `While ${name} is empty, this prints [] or null among other text, so ${fails} or the result is refused.`;
  if (isRuinedNow && damage.is === "syntax")
    return `The lines of ${name} that are printed here do not line up, so ${fails} or fields are lost.`;
  const when = `When ${name} has entries`;
  switch (damage.is) {
    case "misuse":
      if (damage.by.startsWith("."))
        return `${when}, Helm fails here: it looks for ${damage.by} in the list or in a part of it, which has no such field.`;
      return `${when}, Helm fails here: ${damage.by} needs ${KINDS[damage.wanted]}, and is given something else.`;
    case "unencoded":
      return `${name} is printed here as it is, and Terraform refuses anything but a string in a template.`;
    case "syntax":
      return `${when}, what is printed here is not valid YAML, so ${fails}.`;
    case "form":
      return `${when}, what is printed here is not a list of ${holds}, so the API server refuses it.`;
    case "enclosed":
      return `This prints a whole map, and not just ${name} in it, so the API server refuses the ${holds}.`;
    case "astray":
      return `${when}, they land outside the ${holds} field, where they are refused or dropped.`;
  }
}
