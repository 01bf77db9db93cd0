import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { run } from "../real/support/tools";
import { median } from "./report";
import { CLI } from "./server";

const ROUNDS = 3;
const REPORT_USAGE =
  'data:text/javascript,process.on("exit", () => console.error(JSON.stringify(process.resourceUsage())))';

/** A new folder with these files. */
export function folderWith(files: Record<string, string>) {
  const folder = mkdtempSync(join(tmpdir(), "bench-"));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

/** The medians for `check` in a folder: time on the clock and on the processor in ms, and peak memory in MB. */
export async function costOfCheck(folder: string) {
  const runs = [];
  for (let round = 0; round < ROUNDS; round++) {
    const start = performance.now();
    const { status, stdout, stderr } = await run(
      process.execPath,
      ["--import", REPORT_USAGE, CLI, "check"],
      "",
      folder,
    );
    if (status > 1) throw new Error(`The check of ${folder} failed: ${stderr}`);
    runs.push({ clock: performance.now() - start, status, stdout, ...JSON.parse(stderr) });
  }
  return {
    clock: median(runs.map(({ clock }) => clock)),
    time: median(runs.map(({ userCPUTime, systemCPUTime }) => (userCPUTime + systemCPUTime) / 1000)),
    memory: median(runs.map(({ maxRSS }) => maxRSS / 1024)),
    status: runs[0].status as number,
    stdout: runs[0].stdout as string,
  };
}
