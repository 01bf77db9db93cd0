// Overrides that supply a list at a chart's tolerations values. Each list has keys of its own, so a mix-up shows.
import { join } from "node:path";
import { readData, subchartsOf } from "./charts";
import { isMap, merged } from "./data";

const MARK = "marked.example.com";

export const hasMark = (data: unknown) => JSON.stringify(data).includes(MARK);

/** Two entries of several fields: a fault of indentation can hide behind less. */
export const markedList = (id: number) => [
  { key: `${MARK}/first-${id}`, operator: "Equal", value: "batch", effect: "NoSchedule" },
  { key: `${MARK}/second-${id}`, operator: "Equal", value: "spot", effect: "NoExecute" },
];

export const isEmpty = (value: unknown) => Object.keys(value ?? {}).length === 0;

/** The override, or undefined if no tolerations value has a default that is `wanted`. */
export function markedValues(defaults: unknown, wanted: (byDefault: unknown) => boolean = () => true) {
  let count = 0;
  const marksIn = (value: unknown, name = ""): unknown => {
    // A map with fields of its own is a group of settings.
    if (/tolerations$/i.test(name) && typeof value !== "boolean" && (!isMap(value) || isEmpty(value)))
      return wanted(value) ? markedList(++count) : undefined;
    if (Array.isArray(value)) {
      // Helm replaces a list whole, so the rest of it has to be given again.
      const marks = value.map((item) => marksIn(item));
      return marks.some(Boolean) ? value.map((item, index) => merged(item, marks[index])) : undefined;
    }
    const fields = Object.entries(isMap(value) ? value : {}).map(([name, child]) => [name, marksIn(child, name)]);
    const marked = fields.filter(([, marks]) => marks);
    return marked.length > 0 ? Object.fromEntries(marked) : undefined;
  };
  return marksIn(defaults);
}

/** With those of its subcharts. */
export function defaultsOf(chart: string): unknown {
  const below = subchartsOf(chart).map(({ key, subchart }) => [key, defaultsOf(subchart)]);
  return merged(Object.fromEntries(below), readData(join(chart, "values.yaml")));
}
