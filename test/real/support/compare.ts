import { fieldsBelow, parseDocuments } from "./data";
import type { Evaluator } from "./engine";
import { agrees, isFullyKnown, UNKNOWN } from "./unknown";

type OurList = ReturnType<Evaluator["renderedLists"]>[number];

/** Pairs each of our lists with one that Helm printed from the same template, in the same kind and order. */
export function compareLists(ours: readonly OurList[], output: string) {
  const documents = documentsIn(output);
  const names = new Set(["tolerations", "taints", ...ours.map(({ name }) => name)]);
  const unpaired = documents.flatMap(({ template, object }) =>
    fieldsBelow(object)
      .filter(([name]) => names.has(name))
      .map(([name, data]) => ({ template, kind: object.kind, name, data })),
  );

  const [compared, differences]: [OurList[], string[]] = [[], []];
  for (const list of switchedOn(ours, output)) {
    const { template, kind, name, data } = list;
    const index = unpaired.findIndex(
      (real) => real.template === template && real.name === name && (kind === undefined || real.kind === kind),
    );
    const [real] = index < 0 ? [] : unpaired.splice(index, 1);
    if (data === UNKNOWN) continue;
    compared.push(list);
    if (!real || !agrees(data, real.data))
      differences.push(`${template}: ours is ${show(data)}, Helm's is ${show(real?.data)}`);
  }
  return {
    compared: compared.length,
    fullyKnown: compared.filter(({ data }) => isFullyKnown(data)).length,
    differences,
    /** Lists with entries that Helm printed, and of which we saw nothing. */
    unseen: unpaired
      .filter(({ data }) => Array.isArray(data) && data.length > 0)
      .map(({ template, kind, name }) => `${template}: ${name} of a ${kind}`),
  };
}

/** We also judge a subchart that is switched off, of which Helm prints nothing. */
export const switchedOn = (ours: readonly OurList[], output: string) =>
  ours.filter(({ chart }) => !chart.includes("/") || output.includes(`# Source: ${chart}/`));

function documentsIn(output: string) {
  const [, ...parts] = output.split(/^---\n# Source: (.+)\n/m);
  return parts.flatMap((template, index) =>
    index % 2 === 0 ? parseDocuments(parts[index + 1] ?? "").map((object) => ({ template, object })) : [],
  );
}

const show = (data: unknown) => JSON.stringify(data) ?? "absent";
