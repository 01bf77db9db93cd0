// Keyword tests over all that a deployed build reads. They only spare work that cannot matter.
import { mentionsMutation, mentionsPool } from "../../catalog/placement-keywords";
import type { Build } from "../build";
import { chartSays } from "../helm/builds";
import { printsOnlyWorkloads } from "../helm/only-workloads";
import type { FileReference } from "../kustomize/read/references";
import { isOnlyCrds } from "../manifest/documents";
import { fileText, type Project } from "../project";
import type { ChildRef } from "./refs";
import { installSays, releaseOfInstall, sketchOf } from "./releases";
import type { Install } from "./request";
import { orderOf, referencesOfChild } from "./tree";

type Keywords = Pick<Build, "maySay" | "mayName" | "hasOnlyWorkloads">;

export function folderKeywords(ref: ChildRef, project: Project): Keywords {
  const shapes = (text: string): boolean => mentionsPool(text, project.settings) || mentionsMutation(text);
  return {
    maySay: (word) => folderSays(ref, `word ${word}`, (text) => hasWord(text, word), project, true),
    hasOnlyWorkloads: () => !folderSays(ref, "cluster", shapes, project),
  };
}

/** `key` names the test. A chart on disk may say anything, and so may a variable if the test is for a word. */
export function folderSays(
  ref: ChildRef,
  key: string,
  test: (text: string) => boolean,
  project: Project,
  isWord = false,
): boolean {
  const passes = ({ file, role }: FileReference): boolean =>
    role === "chart" ||
    project.memoData(`file-says:${key}:${file}`, () => {
      const text = fileText(file, project);
      return !isOnlyCrds(text) && test(text);
    });
  return project.memoData(`folder-says:${key}:${ref.id}`, () => {
    const { request, variables = [] } = orderOf(ref, project) ?? {};
    const options = request?.kind === "folder" ? Object.values(request.options ?? {}) : [];
    return (
      (isWord && variables.length > 0) ||
      options.map(sketchOf).some(test) ||
      referencesOfChild(ref, project).some(passes)
    );
  });
}

export function installKeywords(ref: ChildRef, project: Project): Keywords {
  const check = (test: (install: Install) => boolean): boolean => {
    const request = orderOf(ref, project)?.request;
    return request?.kind === "chart" && test(request);
  };
  const says = (word: string, install: Install): boolean =>
    installSays(install, (text) => hasWord(text, word), project) ||
    (install.folder !== undefined && chartSays(word, install.folder, [], project));
  const mayShape = (install: Install): boolean =>
    install.folder === undefined
      ? installSays(install, (text) => mentionsPool(text, project.settings), project)
      : !printsOnlyWorkloads(install.folder, releaseOfInstall(install, ref.id, [], project), project);
  const mayStartWith = (word: string, install: Install): boolean => {
    const { folder, releaseName, namespace = "", postRenderers = [] } = install;
    if (folder === undefined || releaseName === undefined || postRenderers.length > 0) return true;
    return hasWord(`${releaseName} ${namespace}`, word) || says(word, install);
  };
  return {
    // A template puts a name together from words.
    mayName: (name) => check((install) => mayStartWith(/^[a-z]*/i.exec(name)?.[0] ?? "", install)),
    maySay: (word) => check((install) => says(word, install)),
    hasOnlyWorkloads: () => project.memoData(`only-workloads:${ref.id}`, () => !check(mayShape)),
  };
}

function hasWord(text: string, word: string): boolean {
  return text.toLowerCase().includes(word.toLowerCase());
}
