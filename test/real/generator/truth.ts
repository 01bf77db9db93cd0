// What Helm and the API server make of a generated chart.
import { isDeepStrictEqual } from "node:util";
import { Folder } from "../../support/folder";
import { dryRunCreate, type Cluster } from "../support/cluster";
import { valueAt } from "../support/data";
import { helmTemplate } from "../support/helm";
import { markedList } from "../support/marked";
import { valuesWith, type GeneratedChart } from "./charts";
import { OWN_KEY } from "./idioms";

export interface Fault {
  readonly given: "the defaults" | "a list";
  readonly outcome: "Helm fails" | "the server refuses" | "entries are lost";
  readonly detail: string;
}

/** Undefined if the chart works with its defaults, and with a list at each of its inputs in turn. */
export async function faultOf(chart: GeneratedChart, cluster: Cluster): Promise<Fault | undefined> {
  const { files, workload, inputs, hasOwnEntry } = chart;
  const { root } = new Folder(files);
  for (const input of [undefined, ...inputs]) {
    const [given, supplied] = input ? (["a list", markedList(1)] as const) : (["the defaults", []] as const);
    const { output, failure } = await helmTemplate(root, input && valuesWith([input], supplied));
    if (output === undefined) return { given, outcome: "Helm fails", detail: failure };

    const { object, refusal } = await dryRunCreate(cluster, workload.collection, output);
    if (refusal !== undefined) return { given, outcome: "the server refuses", detail: refusal };

    const stored = valueAt(object, `${workload.podSpec}.tolerations`);
    const wanted = [...supplied, ...(hasOwnEntry ? [{ key: OWN_KEY, operator: "Exists" }] : [])];
    const arrives = (entry: unknown) => Array.isArray(stored) && stored.some((each) => isDeepStrictEqual(each, entry));
    if (!wanted.every(arrives))
      return { given, outcome: "entries are lost", detail: `the pod has ${JSON.stringify(stored ?? [])}` };
  }
  return undefined;
}
