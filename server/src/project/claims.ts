// Which route reads a file.
import { attempt } from "../base/limits";
import { ROUTES } from "../builds";
import type { Project, Route, Subject } from "../builds/build";

export function claim(file: string, project: Project): { route: Route; subjects: readonly Subject[] } | undefined {
  for (const route of ROUTES) {
    const subjects = route.subjectsOf(file, project);
    if (subjects) return { route, subjects };
  }
  return undefined;
}

export async function loadParsers(files: readonly string[], projectOf: (file: string) => Project): Promise<void> {
  // A file that cannot be looked at is refused again when it is checked.
  const loads = files.flatMap((file) => ROUTES.map((route) => attempt(() => route.prepare?.(file, projectOf(file)))));
  await Promise.all(new Set(loads.filter((load) => load instanceof Promise)));
}
