import { execFile } from "node:child_process";
import { join } from "node:path";
import { DIST } from "../support/folder";
import { ROOT } from "./pages";

/** The two ways in which the docs start the command line. */
export const PROGRAM = String.raw`(?:taintlint|node dist/cli\.js)`;

/** Standard output and then standard error of the built command line, run in a folder of the repository. */
export function printedBy(args: readonly string[], folder = ".") {
  const options = { cwd: join(ROOT, folder), env: { ...process.env, FORCE_COLOR: "0", NO_COLOR: "1" } };
  return new Promise<string>((resolve, reject) => {
    const child = execFile(process.execPath, [join(DIST, "cli.js"), ...args], options, (error, stdout, stderr) =>
      // An exit code is no failure here: most samples have findings.
      error && typeof error.code !== "number" ? reject(error) : resolve(stdout + stderr),
    );
    child.stdin?.end();
  });
}
