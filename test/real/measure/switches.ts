// Values that may make Helm print a place, guessed from the text of the conditions around it.
import { merged, nested, valueAt } from "../support/data";

const CONTROL = /\{\{-?\s*(if|with|range|define|block|else|end)\b([^]*?)-?\}\}/g;
const TEST = /(\bnot \(?|\beq \(?)?\$?\.Values\.([\w.]+)(?: "([^"]+)")?/g;

/** The plainest guess first. `above` is the template down to the place; `helpers` has the chart's defines. */
export function switchesFor(above: string, helpers: string, defaults: unknown): unknown[] {
  const conditions = conditionsOpenAt(above).join("\n");
  const called = [...conditions.matchAll(/include "([^"]+)"/g)].map(([, name]) => bodyOf(name, helpers));
  return [conditions, [...called, conditions].join("\n")].flatMap((text) => [
    switchesIn(text, defaults, false),
    switchesIn(text, defaults, true),
  ]);
}

function conditionsOpenAt(above: string) {
  const open: string[] = [];
  for (const [, keyword, condition = ""] of above.matchAll(CONTROL)) {
    if (keyword === "end" || keyword === "else") open.pop();
    if (keyword !== "end") open.push(condition);
  }
  return open;
}

function bodyOf(name: string | undefined, helpers: string) {
  return helpers.split(/\{\{-?\s*define\s+/).find((part) => part.startsWith(`"${name}"`)) ?? "";
}

/** With `andCounts`, a count of zero is raised and each component that a condition names is enabled. */
function switchesIn(conditions: string, defaults: unknown, andCounts: boolean) {
  const settings = [...conditions.matchAll(TEST)].flatMap(([, test = "", path = "", compared]) => {
    const byDefault = valueAt(defaults, path);
    if (test.startsWith("not")) return typeof byDefault === "boolean" ? [nested(path, false)] : [];
    const components = andCounts ? parentsOf(path).map((parent) => `${parent}.enabled`) : [];
    return [
      ...components.filter((flag) => valueAt(defaults, flag) === false).map((flag) => nested(flag, true)),
      ...(test.startsWith("eq") && compared ? [nested(path, compared)] : []),
      ...(byDefault === false ? [nested(path, true)] : []),
      ...(byDefault === 0 && andCounts ? [nested(path, 1)] : []),
    ];
  });
  return settings.reduce(merged, {});
}

const parentsOf = (path: string) => [...path.matchAll(/\./g)].map(({ index }) => path.slice(0, index));
