// Which places we evaluate to a known list, and whether Helm prints the same there.
import { join, relative } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { switchedOn } from "../support/compare";
import { fieldsBelow, merged, nested, parseDocuments, toYaml } from "../support/data";
import { Evaluator } from "../support/engine";
import { helmTemplate } from "../support/helm";
import { defaultsOf, markedValues } from "../support/marked";
import { isFullyKnown } from "../support/unknown";
import { templatesOf, type Place } from "./places";
import type { Repository } from "./repository";
import { switchesFor } from "./switches";

export interface Result {
  readonly place: Place;
  readonly status: "unknown" | "not rendered" | "differs" | "equal";
  readonly detail?: string;
}

type OurLists = ReturnType<Evaluator["exploredLists"]>;

export async function measureChart(chart: string, places: readonly Place[], { bare, supplied, tagged }: Repository) {
  const templates = templatesOf(join(bare, chart));
  const allText = templates.map(({ text }) => text).join("\n");
  const defaults = defaultsOf(join(bare, chart));
  // A template may read a list that values.yaml leaves out.
  const read = [...allText.matchAll(/\.Values\.([\w.]*tolerations)\b/gi)].map(([, path = ""]) => nested(path, []));
  const marks = markedValues([...read, defaults].reduce(merged)) ?? {};

  const explored = new Evaluator(bare).exploredLists(join(bare, chart), toYaml(marks));
  const results = new Map<Place, Result>();
  for (const place of places) {
    const lists = listsAt(place, explored, bare);
    const detail = lists.length === 0 ? "no list lands here" : `ours is ${show(lists[0])}`;
    results.set(
      place,
      lists.some(isFullyKnown) ? { place, status: "not rendered" } : { place, status: "unknown", detail },
    );
  }

  const evaluator = new Evaluator(supplied);
  const tried = new Set<string>();
  const compareWith = async (switches: unknown, wanted?: Place) => {
    const values = toYaml(merged(marks, switches));
    if (tried.size === tried.add(values).size) return;
    const { output, failure } = await helmTemplate(join(tagged, chart), values);
    if (output === undefined) {
      if (wanted) results.set(wanted, { place: wanted, status: "not rendered", detail: failure.replace(/\s+/g, " ") });
      return;
    }
    const printed = fieldsBelow(parseDocuments(output));
    const rendered = switchedOn(evaluator.renderedLists(join(supplied, chart), values, false), output);
    for (const { place, status } of results.values()) {
      const helms = printed.filter(([name]) => name === place.tag).map(([, data]) => data);
      if (helms.length === 0 || status === "unknown" || status === "differs") continue;
      const detail = differenceOf(helms, listsAt(place, rendered, supplied), listsAt(place, explored, bare));
      results.set(place, { place, status: detail ? "differs" : "equal", detail });
    }
  };

  for (const place of places) {
    const above = templates.find(({ file }) => relative(bare, file) === place.file)?.text.slice(0, place.offset) ?? "";
    for (const switches of [{}, ...switchesFor(above, allText, defaults)])
      if (results.get(place)?.status === "not rendered") await compareWith(switches, place);
  }
  return [...results.values()];
}

function listsAt({ file, offset }: Place, lists: OurLists, root: string) {
  return lists.filter(({ key }) => key.file === join(root, file) && key.start === offset).map(({ data }) => data);
}

/** Helm sorts its documents, so the order of the lists from one place says nothing. */
function differenceOf(helms: readonly unknown[], rendered: readonly unknown[], explored: readonly unknown[]) {
  const count = (list: unknown, among: readonly unknown[]) =>
    among.filter((other) => isDeepStrictEqual(other, list)).length;
  if ([...helms, ...rendered].some((list) => count(list, helms) !== count(list, rendered)))
    return `ours are ${show(rendered)}, Helm's are ${show(helms)}`;
  const missed = helms.find((list) => count(list, explored) === 0);
  return missed === undefined ? undefined : `in the bare checkout no branch of ours gives Helm's ${show(missed)}`;
}

const show = (data: unknown) => JSON.stringify(data);
