import { mentionsList } from "../../catalog/keywords";
import { OTHER_POD_FIELDS } from "../../catalog/kubernetes";
import { type InputPath, keyOf } from "../../helm/datum";
import { type Layer, layersOf } from "../../helm/values";
import type { InputSite, InputValue } from "../../scheduling/site";
import { groupBy } from "../../values/group";
import { isString, isTrue, type Value } from "../../values/value";
import { hasPlaceholder } from "../../yaml/placeholders";
import type { Project } from "../route";
import { isVendored } from "./chart";
import { schemaOf, wrongDeclarations } from "./declarations";
import { type Form, takes } from "./forms";
import type { Instance } from "./release";
import type { Landing } from "./stage";

/**
 * The inputs that a template copies to a list, where one is given or declared in a form that it does not take.
 * `releases` has the instances of the chart for each set of values.
 */
export function inputSites(
  landings: readonly Landing[],
  releases: readonly (readonly Instance[])[],
  isReadElsewhere: (input: InputPath, users: readonly string[]) => boolean,
  project: Project,
): InputSite[] {
  return [...groupBy(landings, ({ datum }) => keyOf(datum.input ?? [])).values()].flatMap((group) => {
    const [first] = group;
    const input = first?.datum.input;
    // A template that prints the affinity as the tolerations is at fault itself.
    if (!first || !input || OTHER_POD_FIELDS.has(input.at(-1) ?? "")) return [];

    const uses = [...groupBy(group, ({ stage }) => stage).values()].flatMap(([landing]) => landing ?? []);
    const isTaken = (form: Form): boolean => uses.some((landing) => takes(landing, input, form));
    const isOwn = ({ chart, prefix }: Instance): boolean => prefix.length === 0 || !isVendored(chart.folder, project);
    const layers = releases.flatMap((instances) =>
      instances.filter(isOwn).flatMap((instance) => layersAt(instance, input)),
    );
    const values = wrongValues(layers, group, isTaken);
    const declarations = (releases[0] ?? []).filter(isOwn).flatMap((instance) => {
      const [schema, path] = [schemaOf(instance.chart, project), localPath(instance, input)];
      return schema && path ? wrongDeclarations(schema, path, first.dialect, isTaken) : [];
    });
    if (values.length + declarations.length === 0 || !isTaken("entries")) return [];
    // A sample that could not be rendered proves nothing.
    if (uses.some(({ stage }) => stage.refusal)) return [];

    const shared =
      !mentionsList(input.at(-1) ?? "") ||
      isReadElsewhere(
        input,
        uses.map(({ stage }) => stage.file),
      );
    return [
      {
        kind: "input",
        dialect: first.dialect,
        name: input.join("."),
        trail: first.trail,
        values,
        declarations,
        shared,
      },
    ];
  });
}

/** The path of an input within an instance's own values. */
function localPath({ prefix }: Instance, input: InputPath): InputPath | undefined {
  if (input[0] === "global") return input;
  return prefix.every((name, index) => input[index] === name) ? input.slice(prefix.length) : undefined;
}

function layersAt(instance: Instance, input: InputPath): readonly Layer[] {
  return localPath(instance, input)?.reduce((layers, name) => layersOf(layers, name), instance.layers) ?? [];
}

function wrongValues(
  layers: readonly Layer[],
  landings: readonly Landing[],
  isTaken: (form: Form) => boolean,
): InputValue[] {
  const fields = new Set(layers.flatMap(({ field }) => field ?? []));
  return [...fields].flatMap((holder) => {
    const { value } = holder;
    if (value.kind === "list" || value.kind === "unknown" || (value.kind === "scalar" && value.type === "null"))
      return [];
    const latent = isBlank(value) && !landings.some(({ datum }) => datum.field === holder);
    if (value.kind === "map" && isTaken("map")) return [];
    if (isString(value) && (hasPlaceholder(value.text) || isTaken("string"))) return [];
    // `false` is a usual way to say "none".
    if (value.kind === "scalar" && !isString(value) && latent) return [];
    return [{ holder, latent }];
  });
}

/** Whether `if` and `with` skip it. */
function isBlank(value: Value): boolean {
  if (value.kind !== "scalar") return value.kind === "map" && value.fields.length === 0;
  return value.type === "boolean" ? !isTrue(value) : value.text === "" || value.number === 0;
}
