// YAML as plain data, read without any of the code under test.
import { parseAllDocuments, stringify, type Tags } from "yaml";

/** Kubernetes tools read YAML 1.1, but leave dates and `1:30` as text. */
const withoutTimes = (tags: Tags) =>
  tags.filter((tag) => typeof tag === "string" || !(tag.tag.endsWith(":timestamp") || tag.format === "TIME"));

export function parseDocuments(text: string) {
  const options = { version: "1.1", uniqueKeys: false, customTags: withoutTimes, logLevel: "error" } as const;
  return parseAllDocuments(text, options).map((document) => document.toJS({ maxAliasCount: -1 }));
}

export const toYaml = (data: unknown) => stringify(data, { version: "1.1", aliasDuplicateObjects: false });

export const isMap = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Every field at any depth, in the order of the text. */
export function fieldsBelow(value: unknown): [name: string, value: unknown][] {
  if (Array.isArray(value)) return value.flatMap(fieldsBelow);
  return isMap(value) ? Object.entries(value).flatMap((field) => [field, ...fieldsBelow(field[1])]) : [];
}

export function merged(weak: unknown, strong: unknown): unknown {
  if (!isMap(weak) || !isMap(strong)) return strong === undefined ? weak : strong;
  const names = Object.keys({ ...weak, ...strong });
  return Object.fromEntries(names.map((name) => [name, merged(weak[name], strong[name])]));
}

/** The maps that lead down a path such as `a.b` to a value. */
export const nested = (path: string, value: unknown) =>
  path.split(".").reduceRight((inner, name) => ({ [name]: inner }), value);

export const valueAt = (data: unknown, path: string) =>
  path.split(".").reduce((outer, name) => (isMap(outer) ? outer[name] : undefined), data);
