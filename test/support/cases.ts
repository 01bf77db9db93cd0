import { readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";

const FOLDER = join(import.meta.dirname, "../cases");

/** The format is described in test/cases/README.md. */
export const CASES = readdirSync(FOLDER, { recursive: true, encoding: "utf8" })
  .filter((path) => path.endsWith(".case"))
  .sort()
  .map((path) => {
    const [head = "", ...parts] = readFileSync(join(FOLDER, path), "utf8").split(/^-- (\S+) --\n/m);
    const values = (name: string) =>
      head.split("\n").flatMap((line) => (line.startsWith(`${name}:`) ? line.slice(name.length + 1).trim() : []));
    const files = Object.fromEntries(
      parts.flatMap((name, index) => (index % 2 === 0 ? [[name, parts[index + 1] ?? ""]] : [])),
    );
    const settings = values("setting").map((setting) => `${setting.replace("=", ': "')}"\n`);
    if (settings.length > 0) files[".taintlint.yaml"] = settings.join("");
    const expected = values("expect").map((line) => {
      const [, file, first, last = first, rule] = /^(.+):(\d+)(?:-(\d+))? +(\S+)$/.exec(line) ?? [];
      return { file, first: Number(first), last: Number(last), rule };
    });
    return {
      name: path.replaceAll(sep, "/").replace(/\.case$/, ""),
      files: files as Record<string, string>,
      verdict: values("verdict").join(),
      said: values("said"),
      expected,
      allowed: values("allow").flatMap((line) => line.split(/[\s,]+/)),
      isFixable: values("fix").includes("yes"),
    };
  });
