import { join } from "node:path";
import { isInside } from "../../base/paths";
import { chartAround, isOwnFile } from "../helm/chart-files";
import type { Project } from "../project";

/** The names of the files that may install a chart, or have values for one. */
export const LOOSE_FILE = /\.(ya?ml|gotmpl)$/;

/** Those in scope that are no part of a chart. The first call searches the scope. */
export function looseFiles(project: Project): readonly string[] {
  const isLoose = (file: string): boolean => {
    const chart = chartAround(file, project);
    return chart === undefined || !(isOwnFile(file, chart) || isInside(join(chart, "crds"), file));
  };
  return project.memo("loose-files", () => project.find(LOOSE_FILE).filter(isLoose), { comparable: true });
}
