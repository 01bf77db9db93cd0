import type { Build, BuildFinder } from "../build";
import { isKustomization, MANIFEST_FILE } from "../kustomize/kustomization";
import type { Project } from "../project";
import { evaluateManifest, MANIFEST_TEMPLATE } from "./objects";

export const manifestFinder: BuildFinder = {
  buildsOf: (file, project) =>
    MANIFEST_FILE.test(file) || MANIFEST_TEMPLATE.test(file) || isKustomization(file)
      ? [manifestBuild(file, project)]
      : undefined,
};

export function manifestBuild(file: string, project: Project): Build {
  return {
    id: `manifest:${file}`,
    evaluate: (interest) => evaluateManifest(file, interest, project),
    isUnplaced: MANIFEST_TEMPLATE.test(file),
  };
}
