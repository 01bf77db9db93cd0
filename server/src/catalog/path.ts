/** Field names, and `EACH` for every entry of a list. */
export type Path = readonly string[];

export const EACH = "[]";

/** Reads a path written as `spec.devices[].taints`. */
export function pathOf(text: string): Path {
  return text.match(/\[\]|[^.[\]]+/g) ?? [];
}

export function showPath(path: Path): string {
  return path.join(".").replaceAll(`.${EACH}`, EACH);
}
