import { describe, expect, test } from "vitest";
import { evaluate } from "./evaluate";
import RENDERED from "./rendered.json";

describe("prints what Helm prints", () => {
  test.each(RENDERED.templates)("%s", (template, output) => expect(evaluate(template, RENDERED.values)).toBe(output));
});

test("values merge map by map, lists replace, and null removes", () => {
  const merged = evaluate("{{ toJson .Values }}", "a: {b: 1, c: [1], d: 1}\ne: {}", "a: {c: [2], d: null}\ne: [3]");
  expect(merged).toBe('{"a":{"b":1,"c":[2]},"e":[3]}');
});

test.each([
  "{{ now }}",
  '{{ include "absent" . }}',
  "{{ concat (dict) (list) }}",
  '{{ required "say" .Values.a }}',
  '{{ default "a" (randAlpha 3) }}',
  '{{ mustRegexMatch "(" "a" }}',
  '{{ regexReplaceAll "(?=a)" "a" "b" }}',
  '{{ regexMatch "a" (randAlpha 3) }}',
  '{{ regexFindAll "a*[bc]|a" (repeat 50000 "a") -1 }}',
])("%s is unknown", (template) => expect(evaluate(template, "{}")).toBe("?"));

test.each([
  ["{{ if .a }}", "has no end"],
  ["{{ end }}", "closes nothing"],
  ["{{ .a ", "not closed"],
  ["{{ (a }}", '")" is missing'],
  ["{{ }}", "value is missing"],
  ['{{ define "a" }}{{ include "a" . }}{{ end }}{{ include "a" . }}', "more than 100 deep"],
  ["{{ range until 100000 }}{{ range until 100000 }}{{ end }}{{ end }}", "5,000,000 steps"],
  ['{{ $a := "aa" }}{{ range until 60 }}{{ $a = replace "a" "aa" $a }}{{ end }}', "5,000,000 steps"],
  ['{{ range until 100 }}{{ regexMatch "(a|aa)*[bc]" (repeat 200000 "a") }}{{ end }}', "5,000,000 steps"],
  ['{{ $a := dict }}{{ $_ := set $a "a" $a }}{{ toYaml $a }}', "nested more than 200"],
])("%s is refused", (template, reason) => expect(() => evaluate(template)).toThrow(reason));
