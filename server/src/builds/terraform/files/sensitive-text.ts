// Where the modules below a root, and its variable files, spell out sensitive values.
import type { Span } from "../../../base/span";
import { moduleKeyOf } from "../../../lang/hcl/modules/downloads";
import { localSourceOf, type Module } from "../../../lang/hcl/modules/module";
import { literalsIn, sensitiveTextIn, sensitiveVariables } from "../../../lang/hcl/modules/sensitive-text";
import type { Block } from "../../../lang/hcl/syntax/ast";
import { attributeOf, type Body } from "../../../lang/hcl/syntax/walk";
import type { Project } from "../../project";
import { calledFolder, downloadsOf, isRead, parsedFile, readModule, variableFilesBelow } from "./module-files";

/** From the text of modules and variable files, since evaluation meets only the values that lead to a list or a pool. */
export function sensitiveTextBelow(root: string, project: Project): Span[] {
  const seen = new Set([root]);
  const inModule = (module: Module, key: string): Span[] => [
    ...sensitiveTextIn(module),
    ...module.blocks("module").flatMap((call) => inCall(call, module, moduleKeyOf(key, call))),
  ];
  const inCall = (call: Block, caller: Module, key: string): Span[] => {
    const source = localSourceOf(call);
    const folder =
      source === undefined
        ? downloadsOf(root, project).find((download) => download.key === key)?.folder
        : calledFolder(caller.folder, source, project);
    const module = folder === undefined ? undefined : readModule(folder, project).module;
    if (!module) return [];
    const isNew = !seen.has(module.folder);
    seen.add(module.folder);
    return [...inputsIn(call, module), ...(isNew ? inModule(module, key) : [])];
  };
  const { module } = readModule(root, project);
  return module ? [...inModule(module, ""), ...inVariableFiles(module, project)] : [];
}

/** Also in the files that only `-var-file` loads, and values that a later file overrides. */
function inVariableFiles(root: Module, project: Project): Span[] {
  if (sensitiveVariables(root).length === 0) return [];
  return variableFilesBelow(root.folder, project).flatMap((file) => {
    const parsed = parsedFile(file, project);
    return isRead(parsed) ? inputsIn(parsed, root) : [];
  });
}

function inputsIn(body: Body, module: Module): Span[] {
  return sensitiveVariables(module).flatMap((name) => literalsIn(attributeOf(body, name)));
}
