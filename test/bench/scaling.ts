// What ten times the input costs `check`. The cost of one part, which is mostly Node's start, is taken off both.
import { rmSync } from "node:fs";
import { costOfCheck, folderWith } from "./cost";
import { printRatio } from "./report";
import { FLAT_SHAPES, SHAPES } from "./shapes";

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
  const folder = folderWith(files);
  const { status, stdout, time, memory } = await costOfCheck(folder);
  // A refusal would be quick, and prove nothing.
  if (status !== 1 || /not checked/i.test(stdout)) throw new Error(`The faults were not found: ${stdout.slice(-500)}`);
  rmSync(folder, { recursive: true });
  return { time, memory };
}
