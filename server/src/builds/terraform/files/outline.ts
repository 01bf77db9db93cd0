// What the plain text of a module's folder shows, so that most folders are never parsed.
import { dirname, join } from "node:path";
import { attempt, NotChecked } from "../../../base/limits";
import { mentionsClusterObject } from "../../../catalog/placement-keywords";
import { HELM_RELEASE } from "../../../catalog/terraform/documents";
import { mentionsTerraformPool, mentionsUserData } from "../../../catalog/terraform/nodes";
import { mentionsReceiver } from "../../../catalog/terraform/resources";
import { configurationFiles, variableFiles } from "../../../lang/hcl/modules/module";
import type { Project } from "../../project";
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

export function moduleOutlineOf(folder: string, project: Project): Outline {
  const combine = (): Outline => {
    const parts = filesOfModule(folder, project).map((file) => outlineOfFile(file, project));
    return {
      mention: parts.some(({ mention }) => mention),
      receiver: parts.some(({ receiver }) => receiver),
      reader: parts.some(({ reader }) => reader),
      calls: [...new Set(parts.flatMap(({ calls }) => calls))],
    };
  };
  return project.memo(`terraform-outline:${folder}`, combine, { comparable: true });
}

/** Kept for each file, so that an edit has only its own text searched again. */
function outlineOfFile(file: string, project: Project): Outline {
  const read = (): Outline => {
    const text = textIn(file, project);
    if (text === undefined) return { mention: true, receiver: false, reader: false, calls: [] };
    const paths = [...text.matchAll(LOCAL_SOURCE)].map(([, path = ""]) => path.replaceAll("\\\\", "/"));
    const readsFile = READS_FILE.test(text);
    return {
      mention: readsFile || mentionsClusterObject(text, project.settings) || mentionsTerraformPool(text),
      receiver: mayReceiveList(text),
      reader: readsFile || text.includes(HELM_RELEASE),
      calls: paths.map((path) => calledFolder(dirname(file), path, project)),
    };
  };
  return project.memo(`terraform-file-outline:${file}`, read, { comparable: true });
}

/** Whether a file, or a block, may hand a list to something that we know. */
export function mayReceiveList(text: string): boolean {
  const callsRemote = (): boolean => /\bmodule"?\s*[":]/.test(text) && OTHER_SOURCE.test(text);
  return mentionsReceiver(text) || mentionsTerraformPool(text) || mentionsUserData(text) || callsRemote();
}

/** Those of the module's files and its variable files. Undefined stands for one that cannot be read. */
export function fileTextsIn(folder: string, project: Project): (string | undefined)[] {
  return filesOfModule(folder, project).map((file) => textIn(file, project));
}

function filesOfModule(folder: string, project: Project): string[] {
  const names = fileNamesIn(folder, project);
  return [...configurationFiles(names), ...variableFiles(names)].map((name) => join(folder, name));
}

function textIn(file: string, project: Project): string | undefined {
  const source = attempt(() => project.read(file));
  return source instanceof NotChecked ? undefined : (source?.text ?? "");
}
