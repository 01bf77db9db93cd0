import { join } from "node:path";
import { mentionsList } from "../../catalog/keywords";
import { OTHER_POD_FIELDS } from "../../catalog/kubernetes";
import { type InputPath, keyOf } from "../../helm/datum";
import { Schema } from "../../helm/schema";
import { type Layer, layersOf } from "../../helm/values";
import type { Declaration, InputSite, InputValue } from "../../scheduling/site";
import { groupBy } from "../../values/group";
import { either } from "../../values/spelling";
import { type Value, isTrue } from "../../values/value";
import { hasPlaceholder } from "../../yaml/placeholders";
import type { Project } from "../route";
import { sourceOf } from "./chart";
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
    const layers = releases.flatMap((instances) => instances.flatMap((instance) => layersAt(instance, input)));
    const values = wrongValues(layers, group, isTaken);
    const declarations = (releases[0] ?? []).flatMap((instance) =>
      wrongDeclarations(instance, input, isTaken, project),
    );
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
    if (
      value.kind === "map"
        ? isTaken("map")
        : value.type === "string"
          ? hasPlaceholder(value.text) || isTaken("string")
          : latent
    )
      return [];
    return [{ holder, latent }];
  });
}

/** Whether `if` and `with` skip it. */
function isBlank(value: Value): boolean {
  if (value.kind !== "scalar") return value.kind === "map" && value.fields.length === 0;
  return value.type === "boolean" ? !isTrue(value) : value.text === "" || value.number === 0;
}

function wrongDeclarations(
  instance: Instance,
  input: InputPath,
  isTaken: (form: Form) => boolean,
  project: Project,
): Declaration[] {
  const file = join(instance.chart.folder, "values.schema.json");
  const schema = project.memo(`schema:${file}`, () => {
    const source = sourceOf(file, project);
    return source && Schema.read(source);
  });
  const path = localPath(instance, input);
  const [list, entries] = [path && schema?.declared(path, "list"), path && schema?.declared(path, "entries")];
  const allowsList = list?.types.includes("array") ?? true;
  const isOtherTaken = (): boolean =>
    list?.types.some((type) => (type === "object" && isTaken("map")) || (type === "string" && isTaken("string"))) ??
    false;

  const wrong = allowsList ? entries : list;
  if (!wrong || (allowsList && (wrong.types.includes("object") || isTaken("keys"))) || isOtherTaken()) return [];
  const blamed = schema?.blame(wrong, allowsList ? "object" : "array");
  const says = either(wrong.types.map((type) => JSON.stringify(type)));
  return blamed ? [{ ...blamed, of: allowsList ? "entries" : "list", says, enforcer: "Helm" }] : [];
}
