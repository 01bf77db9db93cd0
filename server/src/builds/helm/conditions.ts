// The `condition` and `tags` by which a chart switches its dependencies off.
import { startsWith } from "../../base/collections";
import { isString, isTrue, itemsAt, stringAt } from "../../base/value";
import { layersOf, type Layer } from "../../lang/helm/values/merged";
import type { Project } from "../project";
import { declaredIn } from "./chart-files";
import type { ChartInstance } from "./release";

/** `instances` has the top chart first. */
export function enabledAmong(instances: readonly ChartInstance[], project: Project): ChartInstance[] {
  const tags = layersOf(instances[0]?.layers ?? [], "tags");
  const off = instances.flatMap(({ chart, prefix, layers }) =>
    declaredIn(chart.folder, project).flatMap((entry) => {
      const path = [...prefix, stringAt(entry, "alias") ?? stringAt(entry, "name") ?? ""];
      const own = instances.find((each) => each.prefix.length === path.length && startsWith(each.prefix, path));
      // The first path that holds a boolean decides. A dependency's own defaults count too.
      const conditions = (stringAt(entry, "condition") ?? "").split(",").map((condition) => {
        const [first, ...rest] = condition.trim().split(".");
        return own && first === path.at(-1) ? switchAt(own.layers, rest) : switchAt(layers, [first ?? "", ...rest]);
      });
      const byTags = itemsAt(entry, "tags").flatMap((tag) => (isString(tag) ? (switchAt(tags, [tag.text]) ?? []) : []));
      const isOn = conditions.find((each) => each !== undefined) ?? (byTags.length === 0 || byTags.includes(true));
      return isOn ? [] : [path];
    }),
  );
  return instances.filter(({ prefix }) => !off.some((path) => startsWith(prefix, path)));
}

function switchAt(layers: readonly Layer[], path: readonly string[]): boolean | undefined {
  const value = path.reduce((parents, name) => layersOf(parents, name), layers).at(-1)?.written;
  return value?.kind === "scalar" && value.type === "boolean" ? isTrue(value) : undefined;
}
