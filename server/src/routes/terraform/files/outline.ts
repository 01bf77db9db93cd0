// What the plain text of a module's folder shows, so that most folders are never parsed.
import { join } from "node:path";
import { mentionsMember } from "../../../catalog/member-keywords";
import { mentionsReceiver } from "../../../catalog/terraform";
import { HELM_RELEASE } from "../../../catalog/terraform-documents";
import { mentionsTerraformPool, mentionsUserData } from "../../../catalog/terraform-nodes";
import { configurationFiles, variableFiles } from "../../../terraform/modules/file-names";
import { attempt, NotChecked } from "../../../values/limits";
import type { Project } from "../../route";
import { calledFolder, fileNamesIn } from "./module-files";

export interface Outline {
  /** Whether it speaks of a list, a pool or a workload, and so is worth parsing. */
  readonly mention: boolean;
  /** Whether it may hold a block that we judge, and so is worth evaluating. */
  readonly receiver: boolean;
  /** Whether it reads other files, or installs a chart. */
  readonly reader: boolean;
  /** The folders that it seems to call. */
  readonly calls: readonly string[];
}

const LOCAL_SOURCE = /\bsource"?\s*[=:]\s*"(\.\.?[/\\][^"\n]*)"/g;
const OTHER_SOURCE = /\bsource"?\s*[=:]\s*"(?!\.\.?[/\\])/;
const READS_FILE = /\b(templatefile|file|filebase64)\s*\(/;

export function outlineOf(folder: string, project: Project): Outline {
  const read = (): Outline => {
    const sources = fileTextsIn(folder, project);
    const texts = sources.filter((text) => text !== undefined);
    const paths = texts.flatMap((text) => [...text.matchAll(LOCAL_SOURCE)].map(([, path = ""]) => path));
    const readsFile = texts.some((text) => READS_FILE.test(text));
    const callsRemote = (text: string): boolean => /\bmodule"?\s*[":]/.test(text) && OTHER_SOURCE.test(text);
    const matters = (text: string): boolean => mentionsMember(text, project.settings) || mentionsTerraformPool(text);
    return {
      mention: readsFile || texts.length < sources.length || texts.some(matters),
      receiver: [mentionsReceiver, mentionsTerraformPool, mentionsUserData, callsRemote].some((test) =>
        texts.some(test),
      ),
      reader: readsFile || texts.some((text) => text.includes(HELM_RELEASE)),
      calls: [...new Set(paths.map((path) => calledFolder(folder, path.replaceAll("\\\\", "/"), project)))],
    };
  };
  return project.memo(`terraform-outline:${folder}`, read, { comparable: true });
}

/** Those of the module's files and its variable files. Undefined stands for one that cannot be read. */
export function fileTextsIn(folder: string, project: Project): (string | undefined)[] {
  const names = fileNamesIn(folder, project);
  return [...configurationFiles(names), ...variableFiles(names)].flatMap((name) => {
    const source = attempt(() => project.read(join(folder, name)));
    return source instanceof NotChecked ? [undefined] : source ? [source.text] : [];
  });
}
