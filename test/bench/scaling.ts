// What ten times the input costs `check`. The cost of one part, which is mostly Node's start, is taken off both.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { run } from "../real/support/tools";
import { median, printRatio } from "./report";
import { CLI } from "./server";
import { FLAT_SHAPES, SHAPES } from "./shapes";

const ROUNDS = 3;
const REPORT_USAGE =
  'data:text/javascript,process.on("exit", () => console.error(JSON.stringify(process.resourceUsage())))';

export async function measureScaling() {
  for (const [name, [size, filesAt]] of Object.entries({ ...SHAPES, ...FLAT_SHAPES })) {
    const [one, small, large] = [await cost(filesAt(1)), await cost(filesAt(size)), await cost(filesAt(10 * size))];
    const work = `${10 * size} / ${size} ${name}`;
    printRatio(`${work}, processor time`, large.time - one.time, small.time - one.time, "ms", 12);
    if (name in FLAT_SHAPES) printRatio(`${work}, whole peak memory`, large.memory, small.memory, "MB", 2);
    else printRatio(`${work}, peak memory`, large.memory - one.memory, small.memory - one.memory, "MB", 12);
  }
}

async function cost(files: Record<string, string>) {
  const folder = mkdtempSync(join(tmpdir(), "scaling-"));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  const usages = [];
  for (let round = 0; round < ROUNDS; round++) {
    const { status, stdout, stderr } = await run(
      process.execPath,
      ["--import", REPORT_USAGE, CLI, "check"],
      "",
      folder,
    );
    // A refusal would be quick, and prove nothing.
    if (status !== 1 || /not checked/i.test(stdout))
      throw new Error(`The faults were not found: ${stdout.slice(-500)}${stderr}`);
    usages.push(JSON.parse(stderr));
  }
  rmSync(folder, { recursive: true });
  return {
    time: median(usages.map(({ userCPUTime, systemCPUTime }) => (userCPUTime + systemCPUTime) / 1000)),
    memory: median(usages.map(({ maxRSS }) => maxRSS / 1024)),
  };
}
