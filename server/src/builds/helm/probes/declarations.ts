import { join } from "node:path";
import { either } from "../../../base/display";
import type { Dialect } from "../../../catalog/dialects";
import type { InputPath } from "../../../lang/helm/values/input-path";
import { Schema, type Declared } from "../../../lang/helm/values/schema";
import { fieldNames } from "../../../model/lists/entry";
import type { Declaration } from "../../../model/site";
import { sourceOf, type Project } from "../../project";
import type { Chart } from "../chart/chart";
import type { SampleForm } from "./forms";

export function schemaOf({ folder }: Chart, project: Project): Schema | undefined {
  const file = join(folder, "values.schema.json");
  return project.memo(`schema:${file}`, () => {
    const source = sourceOf(file, project);
    return source && Schema.read(source);
  });
}

/** The types in a schema that let nothing through which the template takes at this path. */
export function wrongDeclarations(
  schema: Schema,
  path: InputPath,
  dialect: Dialect,
  isTaken: (form: SampleForm) => boolean,
): Declaration[] {
  const wrong = (declared: Declared, wanted: string, part: Pick<Declaration, "of" | "field">): Declaration[] => {
    const blamed = schema.blame(declared, wanted);
    const says = either(declared.types.map((type) => JSON.stringify(type)));
    return blamed ? [{ ...blamed, ...part, says, enforcer: "Helm" }] : [];
  };
  const [list, entries] = [schema.declared(path), schema.declared(path, ["items"])];
  const takesOther = (): boolean =>
    list?.types.some((type) => (type === "object" && isTaken("map")) || (type === "string" && isTaken("string"))) ??
    false;

  if (list && !list.types.includes("array")) return takesOther() ? [] : wrong(list, "array", { of: "list" });
  if (entries && !entries.types.includes("object")) {
    return takesOther() || isTaken("keys") ? [] : wrong(entries, "object", { of: "entries" });
  }
  return fieldNames(dialect).flatMap((name) => {
    const fitting = name === dialect.fields.seconds ? ["integer", "number"] : ["string"];
    const declared = schema.declared(path, ["items"], ["properties", name]);
    const [wanted = ""] = fitting;
    if (!declared || declared.types.some((type) => fitting.includes(type))) return [];
    return wrong(declared, wanted, { of: "entries", field: { name, wanted } });
  });
}
