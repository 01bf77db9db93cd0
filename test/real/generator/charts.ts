// Whole charts: one workload, with a block in one of the idioms and up to two slips.
import fc from "fast-check";
import type { Files } from "../../support/project";
import { merged, nested, toYaml } from "../support/data";
import { idiomsAt, pad, type Idiom } from "./idioms";
import { slips, withSlip, type Slip } from "./slips";

export interface Workload {
  /** Where the API server takes it. */
  readonly collection: string;
  /** Down to the line that opens the pod spec. */
  readonly head: string;
  readonly podSpec: string;
}

export interface GeneratedChart extends Pick<Idiom, "inputs" | "hasOwnEntry"> {
  readonly files: Files;
  readonly workload: Workload;
  /** The names of the slips that changed something. */
  readonly slips: readonly string[];
}

const WORKLOADS: readonly Workload[] = [
  {
    collection: "/api/v1/namespaces/default/pods",
    head: "apiVersion: v1\nkind: Pod\nmetadata:\n  name: app\nspec:",
    podSpec: "spec",
  },
  {
    collection: "/apis/apps/v1/namespaces/default/deployments",
    head: `apiVersion: apps/v1
kind: Deployment
metadata:
  name: app
spec:
  selector:
    matchLabels: { app: app }
  template:
    metadata:
      labels: { app: app }
    spec:`,
    podSpec: "spec.template.spec",
  },
  {
    collection: "/apis/batch/v1/namespaces/default/cronjobs",
    head: `apiVersion: batch/v1
kind: CronJob
metadata:
  name: app
spec:
  schedule: "@daily"
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never`,
    podSpec: "spec.jobTemplate.spec.template.spec",
  },
];

const CONTAINERS = ["containers:", "  - name: app", "    image: app"];
const SELECTOR = ["nodeSelector:", "  disk: fast"];

/** The other fields of the pod spec. */
const neighbours = fc.constantFrom(
  { above: CONTAINERS, below: [] },
  { above: [], below: CONTAINERS },
  { above: ["hostNetwork: false"], below: CONTAINERS },
  { above: [...CONTAINERS, ...SELECTOR], below: ["hostNetwork: false"] },
);

/** Slips are made in the block and its helpers as one text. */
const SEAM = "\n<helpers>\n";

const charts = fc.constantFrom(...WORKLOADS).chain((workload) => {
  const column = workload.podSpec.split(".").length * 2;
  const indented = (lines: readonly string[]) => lines.map((line) => pad(column) + line);
  const made = fc.oneof(fc.tuple(), { weight: 3, arbitrary: fc.tuple(slips) }, fc.tuple(slips, slips));

  return fc.tuple(idiomsAt(column), neighbours, made).map(([idiom, { above, below }, made]): GeneratedChart => {
    const { lines, defines, inputs, hasOwnEntry } = idiom;
    const { text, names } = withSlips(lines.join("\n") + SEAM + defines.join("\n"), made);
    const [block, helpers] = text.split(SEAM);
    const files = {
      "Chart.yaml": "apiVersion: v2\nname: app\nversion: 0.1.0\n",
      "values.yaml": valuesWith(inputs, []),
      "templates/workload.yaml": [workload.head, ...indented(above), block, ...indented(below), ""].join("\n"),
      ...(helpers ? { "templates/_helpers.tpl": `${helpers}\n` } : {}),
    };
    return { files, workload, inputs, hasOwnEntry, slips: names };
  });
});

export const generateCharts = (seed: number, count: number) =>
  fc.sample(charts, { seed, numRuns: count, unbiased: true });

/** A values file with this list at each of the paths. */
export const valuesWith = (paths: readonly string[], list: readonly unknown[]) =>
  toYaml(paths.map((path) => nested(path, list)).reduce(merged));

function withSlips(text: string, made: readonly Slip[]) {
  const names: string[] = [];
  for (const slip of made) {
    const changed = withSlip(text, slip);
    if (changed !== text) names.push(slip.change.name);
    text = changed;
  }
  return { text, names };
}
