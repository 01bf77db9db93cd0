import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { expect, test } from "vitest";
import { isDeepEqual } from "../../server/src/base/equal";
import { NotChecked, NotCheckedInput } from "../../server/src/base/limits";

const at = (start: number) => ({ file: "a", start, end: 9 });

const SAMPLES = () => [
  ...[undefined, null, NaN, 0, "", [], {}, [undefined], { a: undefined }, { b: undefined }, { a: [1] }, { a: [2] }],
  ...[new Set([1]), new Set([2]), new Set([1, 2]), new Map([[1, [1]]]), new Map([[1, [2]]]), new Map([[2, [1]]])],
  ...[Uint8Array.of(1), Uint8Array.of(2), Uint8Array.of(1, 2), /a/, /a/i],
  ...[new NotChecked("a", at(0)), new NotChecked("b", at(0)), new NotChecked("a", at(1))],
  new NotCheckedInput("a", at(0)),
];

test("each sample equals its copy and no other", () => {
  for (const [index, own] of SAMPLES().entries())
    expect(SAMPLES().flatMap((other, position) => (isDeepEqual(own, other) ? position : []))).toEqual([index]);
});

test("it agrees with Node on data", () => {
  const pairs = fc.oneof(fc.clone(fc.jsonValue(), 2), fc.tuple(fc.jsonValue(), fc.jsonValue()));
  fc.assert(fc.property(pairs, ([a, b]) => isDeepEqual(a, b) === isDeepStrictEqual(a, b)));
});

test("values that hold themselves count as different", () => {
  const loop = () => {
    const items: unknown[] = [];
    items.push(items, { items });
    return items;
  };
  expect(isDeepEqual(loop(), loop())).toBe(false);
});
