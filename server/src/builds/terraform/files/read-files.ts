import { join, resolve } from "node:path";
import { attempt, NotChecked } from "../../../base/limits";
import type { Source } from "../../../base/source";
import type { FileReader } from "../../../lang/hcl/evaluate/scope";
import type { Expression } from "../../../lang/hcl/syntax/ast";
import { parseTemplateFile } from "../../../lang/hcl/syntax/parse";
import type { Project } from "../../project";

/** What `file`, `fileset` and `templatefile` see from one root module: the scope, and nothing outside it. */
export class ReadFiles implements FileReader {
  readonly templates = new Set<string>();
  readonly skipped: NotChecked[] = [];

  constructor(
    private readonly root: string,
    private readonly project: Project,
  ) {}

  read(path: string): Source | undefined {
    const file = this.inScope(path);
    return file === undefined ? undefined : this.unlessSkipped(attempt(() => this.project.read(file)));
  }

  template(path: string): Expression | undefined {
    const [file, { project }] = [this.inScope(path), this];
    if (file === undefined) return undefined;
    this.templates.add(file);
    const parse = (): Expression | undefined => {
      const source = project.read(file);
      return source && parseTemplateFile(source);
    };
    return this.unlessSkipped(project.memo(`terraform-template:${file}`, () => attempt(parse)));
  }

  below(path: string, depth: number): string[] | undefined {
    const walk = (folder: string, levels: number): string[] =>
      this.project.list(folder).flatMap(({ name, isDirectory, isLink }) => {
        if (!isDirectory) return [name];
        return levels > 1 && !isLink ? walk(join(folder, name), levels - 1).map((inner) => `${name}/${inner}`) : [];
      });
    const folder = this.inScope(path);
    return folder === undefined || !this.project.exists(folder) ? undefined : walk(folder, depth);
  }

  private inScope(path: string): string | undefined {
    const file = resolve(this.root, path);
    return !path.startsWith("~") && this.project.owns(file) ? file : undefined;
  }

  private unlessSkipped<T>(result: T | NotChecked): T | undefined {
    if (!(result instanceof NotChecked)) return result;
    this.skipped.push(result);
    return undefined;
  }
}
