import { quote } from "../../base/display";
import { write, type Field } from "../../base/value";
import type { ListSite } from "../../model/lists/list-site";
import { isListSite, type RetiredListEdit } from "../../model/site";
import { unsafeFix, type Problem, type Rule } from "../rule";
import { podExample } from "../shared/examples";
import { moveToExpected } from "../shared/fixes";
import { capital, entryNoun, fateIn, showLocation, withArticle } from "../shared/wording";

const ELSEWHERE = {
  taints: "Put taints on nodes, and tolerations on pods.",
  tolerations: "Put tolerations in the spec of a pod.",
};

export const misplacedField: Rule = {
  id: "misplaced-field",
  severity: "error",
  summary: "A list of taints or tolerations is at the wrong level, or in a kind of object that takes none.",
  explanation: `Tolerations belong in the pod's spec, beside \`containers\`: at \`spec.tolerations\` in a Pod, at
\`spec.template.spec.tolerations\` in a Deployment, and at \`spec.jobTemplate.spec.template.spec.tolerations\` in a CronJob.
Taints belong on nodes.

\`kubectl apply\` refuses a list anywhere else. Helm 3 drops it with a warning, and the pods stay Pending.

The last field of a list, indented too little, leaves its entry and stands beside the list. That is reported too.`,
  example: podExample(["    tolerations:", "      - key: dedicated"], ["tolerations:", "  - key: dedicated"]),
  *check(site) {
    if (isListSite(site)) yield* slipsAround(site);
    if (site.kind !== "misplaced") return;
    const { field, expected, resourceKind, holds, advice, repair } = site;
    const subject = `${capital(withArticle(resourceKind))} has no field ${quote(field.name)}`;
    yield {
      at: field.origin,
      message: expected
        ? `${subject} at this level, so ${fateIn(expected.dialect)}. Move it to ${showLocation(expected.path)}.`
        : `${subject}, so ${advice === undefined ? `it is refused. ${ELSEWHERE[holds]}` : `${advice}.`}`,
      fixes: [
        expected ? moveToExpected(field, expected) : repair && unsafeFix(titleOf(repair.edit, field), repair.patch),
      ],
    };
  },
};

function titleOf(edit: RetiredListEdit, { name }: Field): string {
  if (edit.kind === "remove-list") return `Remove ${name}`;
  const upgrade = edit.providerVersion === undefined ? "" : `, and require provider ${edit.providerVersion}`;
  return `Replace ${name} with ${edit.name} = true${upgrade}`;
}

function* slipsAround({ stranded, slidInto, holder, dialect }: ListSite): Iterable<Problem> {
  if (slidInto !== undefined) {
    yield {
      at: holder.origin,
      message: `${quote(holder.name)} is inside ${quote(slidInto)}, where no pod gets it. Check its indentation.`,
    };
  }
  if (!stranded) return;
  const { field, entry } = stranded;
  const [into, noun] = [entry.origin.syntax, entryNoun(dialect)];
  yield {
    at: field.origin,
    message: `${quote(field.name)} is indented too little, so it is not part of the last ${noun}. Line it up with that entry's other fields.`,
    fixes: [
      into &&
        unsafeFix(`Move ${quote(field.name)} into the last ${noun}`, write(field, { op: "move", into, path: [] })),
    ],
  };
}
