import { expect, test } from "vitest";
import { giveWay } from "../../server/src/project/slices";

test("two pieces of long work that take turns leave room for input", async () => {
  const turns: number[] = [];
  let [rounds, isOver] = [0, false];
  // It runs once in each round of the event loop, as reading does.
  const count = () => isOver || setImmediate(() => (rounds++, count()));
  count();
  const work = async () => {
    for (let turn = 0; turn < 5; turn++) {
      await giveWay();
      turns.push(rounds);
      // Long enough for the other's timer to be due.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
    }
  };
  await Promise.all([work(), work()]);
  isOver = true;
  expect(new Set(turns).size).toBe(turns.length);
});
