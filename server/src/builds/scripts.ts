// Scripts and pipelines are not followed. Their text still shows when one counts on how a list is written.
import { basename } from "node:path";
import { writesListAsMap } from "../catalog/keywords";
import type { Reliance } from "./build";
import { fileText, type Project } from "./project";

const SCRIPT = /\.(sh|bash|ps1|mk|ya?ml)$|^(Makefile|[Jj]ustfile|Jenkinsfile|Tiltfile)$/;

/** What leads up to a path: Helm's `--set`, Skaffold's `setValues`, or a command that edits or patches YAML. */
const SET = String.raw`--set[\w-]*[ =]+\S{0,500}|^\s*setValue\w*:[^]{0,2000}?`;
const EDIT = String.raw`\b(?:yq|jq|patch) (?:.|\\\r?\n){0,500}?`;
const LIST = "(?:[tT]olerations|[tT]aints)";
const BY_INDEX = new RegExp(String.raw`(?:${SET}|${EDIT})${LIST}(?:\\?\[|/)\d`, "m");
const BY_FIELD = new RegExp(String.raw`(?:${SET})${LIST}\.[a-z]`, "m");

/** With the lines that continue it. */
const HELM_COMMAND = /\bhelm\s(?:.*[\\`]\r?\n)*.*/g;

/** Of the scripts that name one of these files or chart folders. */
export function relianceOfScripts(paths: readonly string[], project: Project): Reliance {
  const { onIndexes, onMaps } = project.memoData("relying-scripts", () => relyingIn(project));
  const namesOne = (text: string): boolean =>
    paths.some((path) => path === project.root || text.includes(basename(path)));
  return { onIndexes: onIndexes.some(namesOne), onMaps: onMaps.some(namesOne) };
}

/** Those texts of scripts that rely on indexes, and those that rely on maps. */
function relyingIn(project: Project): Record<keyof Reliance, readonly string[]> {
  const files = project.findSaying("scripts", SCRIPT, mayRely);
  const texts = files.map((file) => fileText(file, project));
  const stacksMaps = (command: string): boolean =>
    project.findSaying("scripts-with-maps", SCRIPT, writesListAsMap).filter((file) => command.includes(basename(file)))
      .length > 1;
  const stacks = texts.flatMap((text) => text.match(HELM_COMMAND) ?? []).filter(stacksMaps);
  return {
    onIndexes: texts.filter((text) => relies(text, BY_INDEX)),
    onMaps: [...texts.filter((text) => relies(text, BY_FIELD)), ...stacks],
  };
}

function mayRely(text: string): boolean {
  return text.search(HELM_COMMAND) >= 0 || relies(text, BY_INDEX) || relies(text, BY_FIELD);
}

function relies(text: string, how: RegExp): boolean {
  return /olerations|aints/.test(text) && how.test(text);
}
