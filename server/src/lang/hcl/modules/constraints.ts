// Terraform's version constraints, which are not npm's: `~> 2.24` allows 2.38.
import compare from "semver/functions/compare";

export interface Clause {
  readonly operator: string;
  /** With all three parts. */
  readonly version: string;
  /** How many parts are written. */
  readonly parts: number;
}

/** Undefined if Terraform refuses it, or it names a pre-release. */
export function parseConstraint(text: string): Clause[] | undefined {
  const clauses = text.split(",").map((clause) => {
    const [, operator = "=", digits] = /^\s*(~>|[<>!]=|[<>=])?\s*v?(\d{1,9}(?:\.\d{1,9}){0,2})\s*$/.exec(clause) ?? [];
    const parts = digits?.split(".").map(Number);
    return parts && { operator, version: [...parts, 0, 0].slice(0, 3).join("."), parts: parts.length };
  });
  return clauses.every((clause) => clause !== undefined) ? clauses : undefined;
}

export function allows(clauses: readonly Clause[], candidate: string): boolean {
  return clauses.every(({ operator, version, parts }) => {
    const order = compare(candidate, version);
    if (operator === "~>") return order >= 0 && prefix(candidate, parts - 1) === prefix(version, parts - 1);
    if (operator === "!=") return order !== 0;
    return operator.includes(order === 0 ? "=" : order < 0 ? "<" : ">");
  });
}

/** The constraint, in its own style, with `floor` as the oldest version that it allows. */
export function raiseConstraint(clauses: readonly Clause[], floor: string): string {
  const pessimistic = clauses.find(({ operator }) => operator === "~>");
  if (clauses.some(({ operator }) => operator === "=")) return floor;
  if (pessimistic) return `~> ${pessimistic.parts === 3 || !floor.endsWith(".0") ? floor : prefix(floor, 2)}`;
  const caps = clauses.filter(({ operator }) => operator.startsWith("<"));
  // A cap that has to go still says that a new major version is not wanted.
  if (!allows(caps, floor)) return `~> ${prefix(floor, 2)}`;
  return [`>= ${floor}`, ...caps.map(({ operator, version, parts }) => `${operator} ${prefix(version, parts)}`)].join(
    ", ",
  );
}

function prefix(version: string, parts: number): string {
  return version.split(".").slice(0, Math.max(1, parts)).join(".");
}
