// The ways in which public charts write a tolerations block. All but a few are laid out correctly here.
import fc from "fast-check";

export interface Idiom {
  readonly lines: readonly string[];
  readonly defines: readonly string[];
  /** The paths of the values whose entries should reach the pod. */
  readonly inputs: readonly string[];
  /** Whether the template has an entry of its own, whose key is `OWN_KEY`. */
  readonly hasOwnEntry: boolean;
}

export const OWN_KEY = "example.com/own";

export const pad = (width: number) => " ".repeat(Math.max(width, 0));

const define = (name: string, lines: readonly string[]) =>
  [`{{- define "${name}" -}}`, ...lines, "{{- end -}}"].join("\n");

interface Source {
  readonly list: string;
  readonly inputs: readonly string[];
  readonly assignment?: string;
}

const PLAIN: Source = { list: ".Values.tolerations", inputs: ["tolerations"] };
const WITH_GLOBAL = ["tolerations", "global.tolerations"];

const sources = fc.oneof(
  { weight: 1, arbitrary: fc.constant(PLAIN) },
  fc.constantFrom<Source>(
    { list: ".Values.worker.tolerations", inputs: ["worker.tolerations"] },
    { list: "$list", inputs: ["tolerations"], assignment: "$list := .Values.tolerations" },
    { list: "$worker.tolerations", inputs: ["worker.tolerations"], assignment: "$worker := .Values.worker" },
    { list: "(.Values.tolerations | default .Values.global.tolerations)", inputs: WITH_GLOBAL },
    { list: "(or .Values.tolerations .Values.global.tolerations)", inputs: WITH_GLOBAL },
    { list: "$all", inputs: WITH_GLOBAL, assignment: "$all := concat .Values.global.tolerations .Values.tolerations" },
  ),
);

interface Printer {
  /** A pipeline that gives YAML at column 0. */
  readonly of: (value: string) => string;
  readonly define?: string;
}

const printers = fc.oneof(
  fc.constantFrom<Printer>({ of: (value) => `toYaml ${value}` }, { of: (value) => `${value} | toYaml` }),
  fc.constantFrom<Printer>(
    { of: (value) => `tpl (toYaml ${value}) $` },
    { of: (value) => `toJson ${value}` },
    { of: (value) => `include "app.dump" ${value}`, define: define("app.dump", ["{{- toYaml . }}"]) },
    {
      of: (value) => `include "app.render" (dict "value" ${value} "context" $)`,
      define: define("app.render", [
        '{{- if typeIs "string" .value }}',
        "{{- tpl .value .context }}",
        "{{- else }}",
        "{{- tpl (toYaml .value) .context }}",
        "{{- end }}",
      ]),
    },
  ),
);

/** Each gives a line whose output starts at `column`. */
const placements = fc.constantFrom<(pipeline: string, column: number) => string>(
  (pipeline, column) => `${pad(column)}{{- ${pipeline} | nindent ${column} }}`,
  (pipeline, column) => `{{- ${pipeline} | nindent ${column} }}`,
  (pipeline, column) => `{{ ${pipeline} | indent ${column} }}`,
  (pipeline, column) => `${pad(column)}{{ ${pipeline} | indent ${column} | trim }}`,
);

const choices = fc.record({
  source: sources,
  printer: printers,
  place: placements,
  guard: fc.constantFrom("with", "with", "if", "if", "none"),
  body: fc.constantFrom("whole", "whole", "whole", "on the key's line", "range of entries", "range of fields"),
  ownEntry: fc.constantFrom("none", "none", "none", "none", "first", "last"),
  /** How far the dashes are to the right of the key. */
  step: fc.constantFrom(2, 2, 0, 4),
  isInHelper: fc.constantFrom(false, false, false, true),
});

type Choices = typeof choices extends fc.Arbitrary<infer T> ? T : never;

/** For a pod spec whose fields start at this column. */
export function idiomsAt(column: number): fc.Arbitrary<Idiom> {
  return choices.map((chosen) => {
    const { source, printer, place, body, ownEntry, isInHelper } = chosen;
    const defines = printer.define && body !== "range of fields" ? [printer.define] : [];
    const about = { inputs: source.inputs, hasOwnEntry: ownEntry !== "none" };
    if (!isInHelper) return { ...about, defines, lines: block(chosen, column) };
    return {
      ...about,
      defines: [...defines, define("app.tolerations", block(chosen, 0))],
      lines: [place('include "app.tolerations" .', column)],
    };
  });
}

function block(chosen: Choices, column: number) {
  const { source, guard, body, ownEntry, step } = chosen;
  const action = (text: string) => `${pad(column)}{{- ${text} }}`;
  const guarded = (lines: readonly string[]) =>
    guard === "none" ? lines : [action(`${guard} ${source.list}`), ...lines, action("end")];
  const start = source.assignment ? [action(source.assignment)] : [];
  const key = `${pad(column)}tolerations:`;
  const printed = entries(chosen, guard === "with" ? "." : source.list, column + step);

  if (ownEntry === "none") {
    const isJoined = body === "on the key's line" && printed[0]?.includes("nindent");
    return [...start, ...guarded(isJoined ? [`${key} ${printed[0]?.trim()}`] : [key, ...printed])];
  }
  const own = [`- key: ${OWN_KEY}`, "  operator: Exists"].map((line) => pad(column + step) + line);
  return [...start, key, ...(ownEntry === "first" ? [...own, ...guarded(printed)] : [...guarded(printed), ...own])];
}

function entries({ printer, place, body }: Choices, list: string, column: number) {
  const ranged = (lines: readonly string[]) =>
    [`{{- range ${list} }}`, ...lines, "{{- end }}"].map((line) => pad(column) + line);
  if (body === "range of entries") return ranged([`- {{- ${printer.of(".")} | nindent ${column + 2} }}`]);
  if (body !== "range of fields") return [place(printer.of(list), column)];
  return ranged([
    "- key: {{ .key }}",
    "  operator: {{ .operator }}",
    "  value: {{ .value | quote }}",
    "  effect: {{ .effect }}",
  ]);
}
