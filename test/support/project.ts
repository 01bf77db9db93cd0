import { join, relative, resolve, sep } from "node:path";
import { expect } from "vitest";
import { applyChanges } from "../../server/src/base/span";
import { unpackChart } from "../../server/src/host/archive";
import { checkFiles } from "../../server/src/lint/check";
import type { Finding } from "../../server/src/lint/finding";
import type { FileSystem } from "../../server/src/project/files";
import type { Rewrites } from "../../server/src/project/overlay";
import { fixUntilSettled } from "../../server/src/lint/fixes/apply";
import { safeAmong } from "../../server/src/lint/fixes/verify";
import { ignoreAll } from "../../server/src/lint/ignores/add-comments";
import type { Retention } from "../../server/src/project/retention";
import { Workspace } from "../../server/src/project/workspace";

export type Files = Readonly<Record<string, string>>;

export const ROOT = resolve("/project");

export const nameOf = (path: string) => relative(ROOT, path).replaceAll(sep, "/");

export const mapTexts = (files: Files, change: (text: string, name: string) => string): Files =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [name, change(text, name)]));

export const unmarked = (files: Files) =>
  mapTexts(files, (text, name) => (name.endsWith(".tgz") ? text : text.replace(/[«»]/g, "")));

/** The same findings, with each fix marked as safe or not. */
export function withVerifiedFixes(workspace: Workspace, findings: readonly Finding[]) {
  const safe = safeAmong(
    workspace,
    findings.flatMap(({ fixes }) => fixes),
  );
  return findings.map((finding) => ({
    ...finding,
    fixes: finding.fixes.map((fix) => ({ ...fix, safe: safe.has(fix) })),
  }));
}

/** A project in memory. In its files, «» marks where findings are expected. */
export class Project {
  readonly workspace: Workspace;
  readonly fileSystem: FileSystem;
  readonly disk: Map<string, string>;
  private readonly links = new Map<string, string>();
  /** Every read that reached the disk. */
  readonly reads: string[] = [];

  /** `links` are symbolic links to files, each with its target as `ln -s` takes it. */
  constructor(files: Files, links: Files = {}, retention?: Retention) {
    this.disk = new Map(Object.entries(unmarked(files)).map(([name, text]) => [join(ROOT, name), text]));
    for (const [name, target] of Object.entries(links))
      this.links.set(join(ROOT, name), join(ROOT, name, "..", target));
    const real = (path: string) => this.links.get(path) ?? path;
    const below = (folder: string) => this.paths.filter((path) => path.startsWith(folder + sep));
    this.fileSystem = {
      read: (file) => (this.reads.push(nameOf(file)), this.disk.get(real(file))),
      realPath: real,
      // An archive's text stands for its bytes, one character each.
      readPacked: (file) => (this.disk.has(file) ? Buffer.from(this.disk.get(file) ?? "", "latin1") : undefined),
      unpack: unpackChart,
      exists: (path) => this.disk.has(real(path)) || below(path).length > 0,
      list: (folder) =>
        below(folder)
          .map((path) => relative(folder, path).split(sep))
          .map(([name = "", ...rest]) => ({
            name,
            isDirectory: rest.length > 0,
            isLink: this.links.has(join(folder, name)),
          })),
    };
    this.workspace = new Workspace(this.fileSystem, [ROOT], retention);
  }

  static async open(files: Files, links?: Files) {
    const project = new Project(files, links);
    await project.workspace.prepare(project.paths);
    return project;
  }

  get paths() {
    return [...this.disk.keys(), ...this.links.keys()];
  }

  /** Of the whole project, or of what checking one file of it reaches. */
  findings(name?: string) {
    const paths = name === undefined ? this.paths : [join(ROOT, name)];
    const { files, failures, mistakes } = checkFiles(this.workspace, paths, new Set(paths));
    expect([...failures, ...mistakes]).toEqual([]);
    return [...files.values()].flatMap(({ findings }) => findings);
  }

  /** The same, with only those fixes called safe that are verified. */
  verifiedFindings(name?: string) {
    return withVerifiedFixes(this.workspace, this.findings(name));
  }

  /** One line for each finding, such as `pod.yaml:3 unknown-field`. */
  summary(name?: string) {
    return this.findings(name).map((finding) => `${nameOf(finding.at.file)}:${this.lines(finding)[0]} ${finding.rule}`);
  }

  lines({ at }: Finding) {
    const { start, end } = this.workspace.rangeOf(at);
    return [start.line + 1, end.line + 1] as const;
  }

  text(name: string) {
    return this.workspace.textOf(join(ROOT, name));
  }

  edit(name: string, text: string) {
    this.workspace.files.setBuffer(join(ROOT, name), text);
  }

  /** All files, as `--fix` or `--unsafe-fixes` would leave them. */
  settled(which: "safe" | "all"): Files {
    return this.after(fixUntilSettled(this.workspace, this.paths, which).rewrites);
  }

  /** All files, as `--add-ignores` would leave them. */
  ignored(): Files {
    return this.after(ignoreAll(this.workspace, this.paths).rewrites);
  }

  private after(rewrites: Rewrites): Files {
    const before = (path: string) => this.workspace.files.bufferOf(path) ?? this.disk.get(path) ?? "";
    const written = new Map([...rewrites].map(([path, { after }]) => [this.links.get(path) ?? path, after]));
    return Object.fromEntries([...this.disk.keys()].map((path) => [nameOf(path), written.get(path) ?? before(path)]));
  }
}

/** The files after the finding's first fix, or the one with this title. */
export function fixed(files: Files, finding: Finding | undefined, title?: string): Files {
  const fix = finding?.fixes.find((offered) => title === undefined || offered.title === title);
  if (!fix) throw new Error("There is no such fix.");
  return mapTexts(unmarked(files), (text, name) =>
    applyChanges(
      text,
      fix.changes.filter(({ file }) => nameOf(file) === name),
    ),
  );
}
