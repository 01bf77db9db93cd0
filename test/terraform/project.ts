import { join, relative, resolve, sep } from "node:path";
import { expect } from "vitest";
import { align } from "../../server/src/terraform/edit/alignment";
import { applyChanges } from "../../server/src/values/span";
import type { FileSystem } from "../../server/src/workspace/files";
import type { Finding } from "../../server/src/workspace/finding";
import { Workspace } from "../../server/src/workspace/workspace";

export type Files = Readonly<Record<string, string>>;

const ROOT = resolve("/project");

const unmarked = (text: string): string => text.replace(/[«»]/g, "");

/** A project in memory. In its files, «» marks where findings are expected. */
export class Project {
  private readonly workspace: Workspace;
  private readonly paths: string[];

  private constructor(files: Files) {
    const texts = new Map(Object.entries(files).map(([name, text]) => [join(ROOT, name), unmarked(text)]));
    this.paths = [...texts.keys()];
    const disk: FileSystem = {
      read: (file) => texts.get(file),
      exists: (path) => texts.has(path),
      list: (folder) =>
        this.paths
          .filter((path) => path.startsWith(folder + sep))
          .map((path) => relative(folder, path).split(sep))
          .map(([name = "", ...below]) => ({ name, isDirectory: below.length > 0 })),
    };
    this.workspace = new Workspace(disk, [ROOT]);
  }

  static async open(files: Files): Promise<Project> {
    const project = new Project(files);
    await project.workspace.prepare(project.paths);
    return project;
  }

  /** Of the whole project, or of what checking one file of it reaches. */
  findings(name?: string): Finding[] {
    const paths = name === undefined ? this.paths : [join(ROOT, name)];
    const { files, failures } = this.workspace.check(paths, new Set(paths));
    expect(failures).toEqual([]);
    return [...files.values()].flatMap(({ findings }) => findings);
  }

  text(name: string): string {
    return this.workspace.textOf(join(ROOT, name));
  }

  edit(name: string, text: string): void {
    this.workspace.files.setBuffer(join(ROOT, name), text);
  }
}

/** Asserts the marked ranges, and that each fix ends a finding, causes none and keeps the alignment. */
export async function check(files: Files, ...rules: readonly string[]): Promise<Finding[]> {
  const project = await Project.open(files);
  const findings = project.findings();
  const marked = Object.keys(files).map((name) => {
    const marks = findings
      .filter(({ at }) => at.file === join(ROOT, name))
      .flatMap(({ at }) => [
        { ...at, end: at.start, text: "«" },
        { ...at, start: at.end, text: "»" },
      ]);
    return [name, applyChanges(project.text(name), marks)];
  });
  expect(Object.fromEntries(marked)).toEqual(files);
  expect(findings.map(({ rule }) => rule)).toEqual(rules);

  const loud = (some: readonly Finding[]): Finding[] => some.filter(({ severity }) => severity !== "info");
  for (const finding of findings) {
    for (const { title } of finding.fixes) {
      const after = fixed(files, finding, title);
      const left = (await Project.open(after)).findings();
      expect(
        left.filter(({ rule }) => rule === "not-checked"),
        title,
      ).toEqual([]);
      expect((finding.severity === "info" ? left : loud(left)).length, title).toBeLessThan(findings.length);
      for (const text of Object.values(after)) expect(align(text), title).toBe(text);
    }
  }
  return findings;
}

/** The files after the finding's first fix, or the one with this title. */
export function fixed(files: Files, finding: Finding | undefined, title?: string): Files {
  const fix = finding?.fixes.find((offered) => title === undefined || offered.title === title);
  if (!fix) throw new Error("There is no such fix.");
  const changesIn = (name: string) => fix.changes.filter(({ file }) => file === join(ROOT, name));
  return Object.fromEntries(
    Object.entries(files).map(([name, text]) => [name, applyChanges(unmarked(text), changesIn(name))]),
  );
}

/** A block as `terraform fmt` lays it out. The marks take no room. */
export function block(header: string, ...members: readonly string[]): string {
  const lines = members.flatMap((member) => member.replace(/\n$/, "").split("\n"));
  return `${header} {\n${lines.map((line) => (line ? `  ${line}\n` : "\n")).join("")}}\n`;
}

export function pod(...spec: readonly string[]): string {
  return block('resource "kubernetes_pod_v1" "web"', block("spec", ...spec));
}

export function templated(type: string, ...spec: readonly string[]): string {
  return block(`resource "${type}" "web"`, block("spec", block("template", block("spec", ...spec))));
}

/** Adds members at the end of a block. */
export function extend(text: string, ...members: readonly string[]): string {
  return text.slice(0, -2) + block("", ...members).slice(" {\n".length);
}

export function dynamic(type: string, collection: string, ...content: readonly string[]): string {
  return block(`dynamic "${type}"`, `for_each = ${collection}`, block("content", ...content));
}
