import { isNull, type Origin, type Value } from "../../../base/value";
import { fingerprint } from "./collections";
import { isSameType, mentions, typeOf } from "./types";
import { asNumber, asTruth, boolean, integer, invalid, unknown, unlessInvalid } from "./values";

const ARITHMETIC: Readonly<Record<string, (a: number, b: number) => number | boolean>> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "%": (a, b) => a % b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};

export function applyUnary(operator: string, operand: Value, at: Origin): Value {
  if (operator === "!") return boolean(negate(asTruth(operand)), at);
  const number = asNumber(operand);
  // Terraform prints a negated zero with its sign.
  if (number === undefined || number === 0) return unknown(at);
  return { kind: "scalar", type: "number", text: String(-number), number: -number, origin: at };
}

export function applyBinary(operator: string, left: () => Value, right: () => Value, at: Origin): Value {
  if (operator === "&&" || operator === "||") return boolean(decide(operator === "||", left, right), at);
  const [a, b] = [left(), right()];
  if (operator === "==") return boolean(equals(a, b), at);
  if (operator === "!=") return boolean(negate(equals(a, b)), at);

  const [x, y] = [asNumber(a), asNumber(b)];
  if (x === undefined || y === undefined) return unknown(at);
  const result = ARITHMETIC[operator]?.(x, y) ?? invalid();
  if (typeof result === "boolean") return boolean(result, at);
  return Number.isInteger(x) && Number.isInteger(y) ? integer(result, at) : unknown(at);
}

/** Values of two types are never equal, so an empty list is not `[]`. Undefined where that cannot be computed. */
export function equals(a: Value, b: Value): boolean | undefined {
  if (a.kind === "unknown" || b.kind === "unknown") return undefined;
  if (isNull(a) || isNull(b)) return isNull(a) && isNull(b);
  if (a.kind !== b.kind) return false;
  const [left, right] = [fingerprint(a), fingerprint(b)];
  if (left === undefined || right === undefined) return undefined;
  if (left !== right) return false;
  const types = [typeOf(a), typeOf(b)] as const;
  // What a bare null inside a value equals has changed between releases.
  return types.some((type) => mentions(type, "any") && type.kind !== "list" && type.kind !== "map")
    ? undefined
    : isSameType(...types);
}

function negate(truth: boolean | undefined): boolean | undefined {
  return truth === undefined ? undefined : !truth;
}

/** `&&` and `||`. Whether an error on one side counts once the other has decided depends on Terraform's version. */
function decide(decisive: boolean, ...operands: readonly (() => Value)[]): boolean | undefined {
  const sides = operands.map((operand) => unlessInvalid(() => ({ truth: asTruth(operand()) })));
  const truths = sides.map((side) => side?.truth);
  if (sides.includes(undefined)) {
    return sides.some((side) => side && side.truth !== !decisive) ? undefined : invalid();
  }
  if (truths.includes(decisive)) return decisive;
  return truths.includes(undefined) ? undefined : !decisive;
}
