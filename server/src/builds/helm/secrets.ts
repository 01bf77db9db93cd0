// What a chart's templates read from values files that git ignores.
import { secretTexts, type Secrets } from "../../base/secrets";
import { isString, type Value } from "../../base/value";
import { keyOf } from "../../lang/helm/values/input-path";
import type { Project } from "../project";
import type { ChartInstance } from "./release";

/** A template may join, cut or recase a value, and then the result no longer says where it is from. */
export function hiddenValues(
  instances: readonly ChartInstance[],
  reads: ReadonlySet<string>,
  project: Project,
): Secrets {
  const textsIn = (value: Value, path: readonly string[]): string[] => {
    if (value.kind === "map") return value.fields.flatMap((field) => textsIn(field.value, [...path, field.name]));
    return reads.has(keyOf(path)) ? stringsIn(value) : [];
  };
  const texts = instances.flatMap(({ layers, prefix }) =>
    layers.flatMap(({ written }) => (project.isHidden(written.origin.span.file) ? textsIn(written, prefix) : [])),
  );
  return { ...secretTexts(texts), mayBeCut: texts.length > 0 };
}

function stringsIn(value: Value): string[] {
  if (value.kind === "list") return value.items.flatMap(stringsIn);
  if (value.kind === "map") return value.fields.flatMap((field) => stringsIn(field.value));
  return isString(value) ? [value.text] : [];
}
