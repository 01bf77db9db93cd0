import { expect, test } from "vitest";
import { allows, parseConstraint, raiseConstraint } from "../../server/src/lang/hcl/modules/versions";

const VERSIONS = ["1.13.4", "2.24.0", "2.24.1", "2.38.0", "3.0.0"];

test.each([
  ["~> 2.24", ["2.24.0", "2.24.1", "2.38.0"]],
  ["~> 2.24.0", ["2.24.0", "2.24.1"]],
  ["~> 2", ["2.24.0", "2.24.1", "2.38.0"]],
  ["2.24", ["2.24.0"]],
  [">=2.24, != 2.24.1,<3", ["2.24.0", "2.38.0"]],
  ["> 2.24.0, <= 2.38", ["2.24.1", "2.38.0"]],
])("%s", (text, allowed) => {
  const clauses = parseConstraint(text) ?? [];
  expect(VERSIONS.filter((version) => allows(clauses, version))).toEqual(allowed);
});

test.each(["", "^2.0", "2.x", "3.0.0-beta1"])("%j is not understood", (text) => {
  expect(parseConstraint(text)).toBeUndefined();
});

test.each([
  ["= 2.25.0", "2.38.0"],
  ["~> 2.24.0", "~> 2.38.0"],
  ["~> 2.24", "~> 2.38"],
  [">= 2.0, < 2.38", "~> 2.38"],
  [">= 2.0, < 4", ">= 2.38.0, < 4"],
])("%s is raised to %s", (text, raised) => {
  expect(raiseConstraint(parseConstraint(text) ?? [], "2.38.0")).toBe(raised);
});
