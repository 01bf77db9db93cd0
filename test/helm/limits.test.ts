import { expect, test } from "vitest";
import { asInput, attempt, NotChecked } from "../../server/src/base/limits";
import { gapOfNotChecked } from "../../server/src/model/gap";
import { evaluate } from "./evaluate";

test.each([
  ["{{ range 100000000 }}a{{ end }}", "steps", "limit"],
  ['{{ define "a" }}{{ include "a" . }}{{ end }}{{ include "a" . }}', "size", "limit"],
  ["{{ if true }}", undefined, "syntax-error"],
])("the refusal of %s keeps its code when it becomes an input's", (template, limit, reason) => {
  const refusal = asInput(attempt(() => evaluate(template)) as NotChecked);
  expect([refusal.limit, gapOfNotChecked(refusal).reason]).toEqual([limit, reason]);
});

test("a message that only reads like a limit is none", () => {
  const refusal = new NotChecked("too deep/values.yaml: the file cannot be read", { file: "a", start: 0, end: 0 });
  expect(gapOfNotChecked(refusal).reason).toBe("unreadable");
});
