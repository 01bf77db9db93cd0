import { typed, typeOf } from "../types";
import { integer, invalid, list, undecided } from "../values";
import { allItems, number, taking, text, wholeNumber, type BuiltIn } from "./arguments";

/** Terraform refuses a longer `range`. */
const LONGEST_RANGE = 1024;

export const NUMBER_FUNCTIONS: Readonly<Record<string, BuiltIn>> = {
  abs: fromNumber(Math.abs),
  // Adding zero takes the sign off a negative one.
  ceil: fromNumber((value) => Math.ceil(value) + 0),
  floor: fromNumber((value) => Math.floor(value) + 0),
  min: (args, { origin }) => integer(fold(args.map(number), Math.min), origin),
  max: (args, { origin }) => integer(fold(args.map(number), Math.max), origin),

  sum: taking(1, 1, ([collection], { origin }) => {
    const add = (a: number, b: number): number => (Number.isSafeInteger(a + b) ? a + b : undecided());
    return integer(fold(allItems(collection).map(wholeNumber), add), origin);
  }),

  parseint: taking(2, 2, ([subject, radix], { origin }) => {
    const [written, base] = [text(subject), wholeNumber(radix)];
    if (!subject || typeOf(subject).kind !== "string" || base < 2 || base > 62) return invalid();
    // Above 36, the case of a letter counts.
    if (base > 36) return undecided();
    const digits = /^[-+]?([a-z\d]+)$/i.exec(written)?.[1] ?? invalid();
    const fits = digits.split("").every((digit) => parseInt(digit, 36) < base);
    return fits ? integer(parseInt(written, base) + 0, origin) : invalid();
  }),

  range: taking(1, 3, (args, { origin, reserve }) => {
    const numbers = args.map(wholeNumber);
    const [start = 0, end = 0, step = end < start ? -1 : 1] = numbers.length === 1 ? [0, ...numbers] : numbers;
    const length = Math.ceil((end - start) / step);
    if (step === 0) return undecided();
    if ((end - start) * step < 0 || length > LONGEST_RANGE) return invalid();
    reserve(length);
    const items = Array.from({ length }, (_, index) => integer(start + index * step, origin));
    return typed(list(items, origin), { kind: "list", of: { kind: "number" } });
  }),
};

function fromNumber(compute: (value: number) => number): BuiltIn {
  return taking(1, 1, ([value], { origin }) => integer(compute(number(value)), origin));
}

function fold(numbers: readonly number[], step: (a: number, b: number) => number): number {
  return numbers.length === 0 ? invalid() : numbers.reduce((a, b) => step(a, b));
}
