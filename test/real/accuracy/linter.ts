// The only file of this program that knows the code under test.
import { realDisk } from "../../../server/src/host/disk";
import { checkFiles } from "../../../server/src/lint/check";
import type { Finding } from "../../../server/src/lint/finding";
import { fixUntilSettled } from "../../../server/src/lint/fixes/apply";
import { Workspace } from "../../../server/src/project/workspace";
import type { Injection } from "./injections";
import { lineAt, spliced } from "./slip";

export interface Outcome {
  /** `syntax` is a file that no longer parses, and is reported as not checked on the right line. */
  readonly status: "found" | "syntax" | "elsewhere" | "missed";
  readonly detail: string;
}

/** One repository, with each fault laid over its file as an unsaved buffer. */
export class Linter {
  private readonly workspace: Workspace;
  /** What is said of each file as it is. */
  private readonly known = new Map<string, readonly string[]>();

  constructor(root: string) {
    const disk = realDisk((folder, cause) => {
      throw new Error(`${folder}: ${cause}`);
    });
    this.workspace = new Workspace(disk, [root]);
  }

  async judge(injection: Injection): Promise<Outcome> {
    const { file, original, text, start, blamed, fault } = injection;
    await this.workspace.prepare([file]);
    const known = [...this.messagesAbout(injection)];
    const faulty = spliced(original, injection, text);
    const fresh = this.findingsWith(file, faulty).filter(({ message }) => {
      const index = known.indexOf(message);
      return index < 0 || known.splice(index, 1).length === 0;
    });

    const [first, last] = blamed.map((line) => lineAt(original, start) + line) as [number, number];
    const lineOf = ({ at }: Finding) => (at.file === file ? lineAt(faulty, at.start) : NaN);
    const isOn = (finding: Finding, end: number) => lineOf(finding) >= first && lineOf(finding) <= end;
    const found = fresh.find(
      (finding) => finding.severity !== "info" && finding.rule !== "not-checked" && isOn(finding, last),
    );
    if (found) return { status: "found", detail: found.rule };
    // Any parser notices a broken indent only at the next line that holds something.
    const next = faulty.split("\n").findIndex((line, index) => index > last && !/^\s*(#|\{\{|$)/.test(line));
    const isSyntax = (finding: Finding) => finding.rule === "not-checked" && isOn(finding, Math.max(last, next));
    if (fault === "indent" && fresh.some(isSyntax)) return { status: "syntax", detail: "not-checked" };
    const others = fresh.filter(({ severity, rule }) => severity !== "info" || rule === "not-checked");
    const detail = others.map((each) => `${each.rule} at ${each.at.file === file ? lineOf(each) + 1 : each.at.file}`);
    return { status: others.length > 0 ? "elsewhere" : "missed", detail: detail.slice(0, 3).join(", ") };
  }

  /** What `--fix` or `--unsafe-fixes` makes of the fault: the new text of each file. Older findings are left alone. */
  fix(injection: Injection, isUnsafe: boolean): Map<string, string> {
    const { file, original, text } = injection;
    const known = new Set(this.messagesAbout(injection));
    const { rewrites } = this.withBuffer(file, spliced(original, injection, text), () =>
      fixUntilSettled(this.workspace, [file], isUnsafe ? "all" : "safe", (_, { message }) => !known.has(message)),
    );
    return new Map([...rewrites].map(([path, { after }]) => [path, after]));
  }

  private messagesAbout({ file, original }: Injection): readonly string[] {
    const messages = this.known.get(file) ?? this.findingsWith(file, original).map(({ message }) => message);
    this.known.set(file, messages);
    return messages;
  }

  private findingsWith(file: string, text: string): Finding[] {
    const { files, failures } = this.withBuffer(file, text, () => checkFiles(this.workspace, [file], new Set([file])));
    if (failures[0]) throw new Error(`The check of ${file} failed.`, { cause: failures[0].error });
    return [...files.values()].flatMap(({ findings }) => findings);
  }

  private withBuffer<T>(file: string, text: string, work: () => T): T {
    this.workspace.files.setBuffer(file, text);
    try {
      return work();
    } finally {
      this.workspace.files.setBuffer(file, undefined);
    }
  }
}
