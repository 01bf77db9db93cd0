import { showPath } from "../catalog/resource";
import { readEntry } from "../scheduling/entry";
import { type Home, isListSite, type ListSite } from "../scheduling/site";
import { quote } from "../values/spelling";
import { type Field, itemsAt, type Value, write } from "../values/value";
import { podExample } from "./examples";
import { fixOf } from "./repairs";
import { type Fix, type Problem, type Rule, safeFix, unsafeFix } from "./rule";
import { capital, entryNoun, fateIn, withArticle } from "./wording";

const ELSEWHERE = {
  taints: "Taints belong on nodes, and pods answer them with tolerations.",
  tolerations: "Tolerations belong in the spec of a pod.",
};

export const misplacedField: Rule = {
  id: "misplaced-field",
  severity: "error",
  summary: "A list of taints or tolerations is at a level, or in a kind of object, that has none.",
  explanation: `Tolerations belong in the pod's spec, beside \`containers\`: at \`spec.tolerations\` in a Pod, at
\`spec.template.spec.tolerations\` in a Deployment, and at \`spec.jobTemplate.spec.template.spec.tolerations\` in a CronJob.
Taints belong on nodes.

\`kubectl apply\` refuses a list anywhere else. Helm 3 drops it with a warning, and the pods stay Pending.

The last field of a list, indented too little, leaves its entry and stands beside the list. That is reported too.`,
  example: podExample(["    tolerations:", "      - key: dedicated"], ["tolerations:", "  - key: dedicated"]),
  *check(site) {
    if (isListSite(site)) yield* slipsAround(site);
    if (site.kind !== "misplaced") return;
    const { field, home, owner, holds, advice, repair } = site;
    const subject = `${capital(withArticle(owner))} has no ${quote(field.name)}`;
    yield {
      at: field.origin,
      message: home
        ? `${subject} at this level, so ${fateIn(home.dialect)}. Move it to ${showPath(home.path)}.`
        : `${subject}, so ${advice === undefined ? `it is refused. ${ELSEWHERE[holds]}` : `${advice}.`}`,
      fixes: [home ? moveHome(field, home) : fixOf(repair)],
    };
  },
};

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
    message: `${quote(field.name)} stands beside ${quote(holder.name)}, so the last ${noun} goes without it. Indent it as far as that entry's other fields.`,
    fixes: [into && unsafeFix(`Move into the last ${noun}`, write(field, { op: "move", into, path: [] }))],
  };
}

export function moveHome(field: Field, { parent, missing, occupant, path, dialect }: Home): Fix | undefined {
  // A list that has slid to the left takes the fields below it into its last entry, and they must not move with it.
  const last = itemsAt(field.value).at(-1);
  if (last && readEntry(last, dialect).extras.some(({ meant }) => meant === undefined)) return undefined;
  if (occupant) return mergeInto(field, occupant);
  const into = parent?.origin.syntax;
  return into && safeFix(`Move to ${showPath(path)}`, write(field, { op: "move", into, path: missing }));
}

export function mergeInto(field: Field, list: Value): Fix | undefined {
  const into = list.origin.syntax;
  return into && unsafeFix("Merge the two lists", write(field, { op: "merge", into }));
}
