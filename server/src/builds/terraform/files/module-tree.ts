// The modules below one root, and which of them are not the user's to edit.
import { dirname, join, relative, sep } from "node:path";
import { isInside } from "../../../base/paths";
import { downloadsFolderOf, isCurrent, moduleKeyOf, type Download } from "../../../lang/hcl/modules/downloads";
import { localSourceOf, type Module } from "../../../lang/hcl/modules/module";
import type { Block } from "../../../lang/hcl/syntax/ast";
import { attributeOf, labelOf, spanOf } from "../../../lang/hcl/syntax/walk";
import type { Site } from "../../../model/site";
import type { Importer } from "../../build";
import type { Project } from "../../project";
import { calledFolder, downloadsOf, type ModuleFiles, type ReadModule } from "./module-files";
import { isDownloaded } from "./module-graph";

interface Visit {
  readonly folder: string;
  readonly key: string;
  /** For a module that is not the user's, the user's call that leads to it. */
  readonly via?: Block;
}

export class ModuleTree {
  /** The root's first, and those that are not the user's last. */
  readonly folders: readonly string[];
  readonly files: readonly ModuleFiles[];
  private readonly downloads: readonly Download[];
  private readonly imports: readonly Visit[];

  constructor(
    private readonly root: string,
    private readonly project: Project,
    private readonly readModule: ReadModule,
  ) {
    this.downloads = downloadsOf(root, project);
    const visits = this.walk();
    this.imports = visits.filter(({ via }) => via);
    const folders = [...visits.filter(({ via }) => !via), ...this.imports].map(({ folder }) => folder);
    this.folders = [...new Set(folders)];
    this.files = this.folders.map((folder) => readModule(folder));
  }

  moduleOf(call: Block, key: string): Module | undefined {
    const folder = this.folderOf(call, key);
    return folder === undefined ? undefined : this.readModule(folder).module;
  }

  /** Undefined for a file of the user's own. */
  importerOf(file: string): Importer | undefined {
    const call = this.callBringing(file);
    if (!call) return undefined;
    const at = spanOf(call, call.labels[0]);
    return { at, extent: spanOf(call), module: labelOf(call), isDownloaded: isDownloaded(file) };
  }

  /** A wrong type in someone else's module does no harm until the user gives that variable a value. */
  concernsUser(site: Site): boolean {
    if (site.kind !== "input") return true;
    const calls = site.declarations.flatMap(({ origin }) => this.callBringing(origin.span.file) ?? []);
    return calls.every((call) => attributeOf(call, site.name));
  }

  /** Undefined for a remote module that is not downloaded as it is called. */
  private folderOf(call: Block, key: string): string | undefined {
    const source = localSourceOf(call);
    if (source !== undefined) return calledFolder(dirname(spanOf(call).file), source, this.project);
    return this.downloads.find((download) => download.key === key && isCurrent(download, call))?.folder;
  }

  private callBringing(file: string): Block | undefined {
    if (this.imports.length === 0 || this.isOwn(dirname(file))) return undefined;
    const exact = this.imports.find(({ folder }) => folder === dirname(file));
    return (exact ?? this.imports.find(({ folder }) => isInside(this.packageOf(folder), file)))?.via;
  }

  /** A module may read any file that was downloaded with it. */
  private packageOf(folder: string): string {
    const downloads = downloadsFolderOf(this.root);
    return isInside(downloads, folder) ? join(downloads, relative(downloads, folder).split(sep)[0] ?? "") : folder;
  }

  private walk(): Visit[] {
    const visits: Visit[] = [{ folder: this.root, key: "" }];
    const seen = new Set([this.root]);
    for (const caller of visits) {
      for (const call of this.readModule(caller.folder).module?.blocks("module") ?? []) {
        const key = moduleKeyOf(caller.key, call);
        const folder = this.folderOf(call, key);
        // Each call of one local module has downloads of its own.
        const hasDownloads = this.downloads.some((download) => download.key.startsWith(`${key}.`));
        if (folder === undefined || (seen.has(folder) && !hasDownloads)) continue;
        seen.add(folder);
        visits.push({ folder, key, via: this.isOwn(folder) ? undefined : (caller.via ?? call) });
      }
    }
    return visits;
  }

  private isOwn(folder: string): boolean {
    return this.project.owns(folder) && !isDownloaded(join(folder, sep));
  }
}
