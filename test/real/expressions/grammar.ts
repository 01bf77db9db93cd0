// What generated expressions are made of. `‹sort›` is a hole, and `‹sort x›` one in which the loop variable x is bound.
// A `!` marks a hole whose refusal is caught.

export type Sort =
  | "string"
  | "number"
  | "bool"
  | "scalar"
  | "strings"
  | "list"
  | "map"
  | "entry"
  | "entries"
  | "any"
  | "document"
  | "pattern"
  | "path";

/** The sort of each loop variable. */
export const BOUND: Readonly<Record<string, Sort>> = { s: "string", k: "string", i: "number", v: "any", e: "entry" };

const quoted = (...texts: readonly string[]): string[] => texts.map((text) => JSON.stringify(text));

/** Plain scalars that YAML libraries type differently. */
export const PLAIN_SCALARS = [
  ..."a gpu yes No on OFF y N true True TRUE tRUE ~ null Null NULL 0 7 -3 +3 010 08 0o10 0x1F 0b11 1_000".split(" "),
  ..."1.50 1. .5 -0 1e3 1E+3 .inf -.Inf .nan 1:30 2024-01-01 2024-1-1 2024-01-01T10:00:00Z 1.2.3 300s = <<".split(" "),
  ..."_1 1_ +.5 0x 1e 12345678901234567890 0.1234567890123456789 -0x1F Yes YES yEs".split(" "),
  ...["a b", "'1'", '"true"', '"2024-01-01"', "!!str 1", '!!int "1"', "!!float 1", "!x a", "", "&a 1", "a # c", "é"],
];

/** Leaves are literals, so they may also stand in a variable's default or a variable file. */
export const LEAVES: Readonly<Record<Sort, readonly string[]>> = {
  string: [
    ...quoted("a", "b", "gpu", "key", "", "NoSchedule", "NO_EXECUTE", "true", "1", "0300", "a=b:NoSchedule", " a b "),
    ...quoted(
      "node.kubernetes.io/not-ready",
      "a\nb\n",
      "x\r\n",
      "é",
      "e\u0301",
      '<"a"> & \\',
      "$${a}",
      "a-b_c d.e",
      "😀",
    ),
    ...quoted("a few words that go on ".repeat(4), "\u00a0a\t"),
  ],
  number: ["0", "1", "1", "2", "2", "3", "-1", "10", "300", "1.50", "0.1", "2.0", "007", "1e3", "12345678901234567890"],
  bool: ["true", "false"],
  scalar: ["‹string›", "‹string›", "‹number›", "‹bool›", "null"],
  strings: ["[]", "[‹string›]", "[‹string›, ‹string›]", '["b", "a", "b"]', '["a", ‹scalar›, ‹string›]'],
  list: ["‹strings›", "‹entries›", "[‹number›, ‹number›]", "[‹scalar›, ‹scalar›]", "[‹strings›, ‹strings›]"],
  map: ["{}", "{ a = ‹scalar› }", "{ b = ‹string›, a = ‹scalar› }", "‹entry›", "{ a = ‹strings›, gpu = ‹strings› }"],
  entry: [
    "{ key = ‹string› }",
    "{ key = ‹string›, value = ‹scalar› }",
    "{ key = ‹string›, value = ‹scalar› }",
    '{ "key" : ‹string›, value = ‹bool›, seconds = ‹number› }',
  ],
  entries: ["[]", "[‹entry›]", "[‹entry›, ‹entry›]"],
  any: ["‹scalar›", "‹list›", "‹map›"],
  document: quoted(
    ...PLAIN_SCALARS.flatMap((scalar) => [`a: ${scalar}\n`, `- ${scalar}`, `${scalar}: a`]),
    ...["a: &x {b: 1}\nc: *x", "a: &x {b: 1}\nc: {<<: *x, d: 2}", "a: 1\na: 2", "---\na: 1\n...\n", "a: 1\n---\nb: 2"],
    ...[
      "a: |\n  x\n  y\n",
      "a: >-\n  x\n  y\n",
      "a: [1",
      "a: '{{ x }}'",
      "a: 1\n---\n",
      "- [a, {b: c}]",
      "? [a]\n: 1",
      '{"<<": {"a": 1}}',
    ],
  ),
  pattern: quoted(
    ...["a", "[a-z]+", "^(.*)=(.*):(.*)$", "(?P<name>[a-z]+)", "a*", "\\d+", "^No|e$", "(a)|(b)", "[^/]*$", "\\s+", ""],
    ...[
      "^[a-z0-9]([-a-z0-9]*[a-z0-9])?$",
      "(a*)?",
      "(a+)+",
      "\\bb",
      ".{2,3}?",
      "(?i)no",
      "[[:upper:]]",
      "\\.",
      "(",
      "$",
    ],
    ...["(?:a|a=)(b)?", "[\\w.-]+", "\\S\\W", "(?P<a>.)(.)", "a{,2}", "[]a]"],
  ),
  path: quoted("a/b.yaml", "/a/b/", "a", "", "/", "./a/../b//c", "../a", "a/.", "//a"),
};

/** These give a value of whatever sort is asked for, which `‹›` stands for. */
export const ANY_SORT = [
  "(‹bool› ? ‹› : ‹›)",
  "(‹bool› ? ‹› : ‹›)",
  "(‹bool› ? ‹› : null)",
  "(‹bool› ? ‹› : ‹bool› ? ‹› : ‹›)",
  "(true ? ‹› : {}.missing)",
  "try(‹!›, ‹›)",
  "try(‹map›.missing, ‹›)",
  "coalesce(‹›, ‹›)",
  "coalesce(null, ‹›)",
  "lookup({ a = ‹› }, ‹string›, ‹›)",
  "element([‹›, ‹›], ‹number›)",
  "one([‹›])",
  "[‹›, ‹›][1]",
  "{ a = ‹› }.a",
  "tolist([‹›, ‹›])[0]",
  "jsondecode(jsonencode(‹›))",
  "yamldecode(yamlencode(‹›))",
  "nonsensitive(sensitive(‹›))",
  '"${‹›}"',
];

const FOR_ANY_LIST = [
  ...["concat(‹›, ‹›)", "core::concat(‹›, ‹›, ‹›)", "concat(tolist(‹›), tolist(‹›))", "concat([‹›, ‹›]...)"],
  ...["distinct(‹›)", "reverse(‹›)", "slice(‹›, 0, ‹number›)", "flatten([‹›, [‹›]])", "coalescelist(‹›, ‹›)"],
  ...["tolist(‹›)", "toset(‹›)", "setunion(‹›, ‹›)", "setintersection(‹›, ‹›)", "setsubtract(‹›, ‹›)", "‹›[*]"],
  ...["[for v in ‹› : v if ‹bool v›]", "matchkeys(‹›, [‹scalar›, ‹string›], ‹strings›)", "chunklist(‹›, 2)[0]"],
];

export const FORMS: Readonly<Record<Sort, readonly string[]>> = {
  string: [
    ...["lower", "upper", "title", "trimspace", "chomp", "strrev", "base64encode"].map((name) => `${name}(‹string›)`),
    ...["trim", "trimprefix", "trimsuffix"].map((name) => `${name}(‹string›, ‹string›)`),
    ...["basename(‹path›)", "dirname(‹path›)", "tostring(‹scalar›)", "substr(‹string›, ‹number›, ‹number›)"],
    ...["join(‹string›, ‹strings›)", 'join(",", ‹strings›, ‹strings›)', "indent(‹number›, ‹string›)", "‹entry›.key"],
    ...["replace(‹string›, ‹string›, ‹string›)", 'replace(‹string›, "/${‹pattern›}/", ‹string›)'],
    ...['replace(‹string›, "/${‹pattern›}/", "<$1|$${2}x|$name|$0a|$$ $>")', "base64decode(base64encode(‹scalar›))"],
    ...['base64decode("Z3B1")', "jsonencode(‹any›)", "yamlencode(‹any›)", "yamlencode(‹entries›)", "yamlencode(‹map›)"],
    ...[
      'format("%s=%v:%q%%", ‹scalar›, ‹scalar›, ‹string›)',
      'format("%-5s|%5.2s|%05s", ‹string›, ‹string›, ‹string›)',
    ],
    ...['format("%03d %[1]x %+5[1]d %-4[1]b|% [1]o", ‹number›)', 'format("%[2]s%[1]t%s", ‹bool›, ‹string›)'],
    ...['format("%f %.1[1]f %08.2[1]f %4[1]v", ‹number›)', 'format("%s", ‹string›, ‹string›)', "format(‹string›)"],
    ...['"a${‹scalar›}-${‹string›}"', '" a ${~ ‹string› ~} b "', '"%{ if ‹bool› }${‹scalar›}%{ else } b%{ endif }"'],
    ...['"%{ for i, s in ‹strings› ~} ${i}=${‹string s›}, %{~ endfor }"', '"\\u00e9\\t%%{ $$ ${‹number›}"'],
    ...["‹heredoc›", "‹heredoc›", "‹heredoc›", "‹template file›", "‹template file›", "‹template string›"],
    ...['file("${path.module}/files/a.yaml")', 'file("files/b/c.txt")', 'base64decode(filebase64("files/a.yaml"))'],
  ],
  number: [
    ...["+", "-", "*", "/", "%"].map((operator) => `(‹number› ${operator} ‹number›)`),
    ...["abs", "ceil", "floor"].map((name) => `${name}(‹number›)`),
    ...["(‹number› - ‹number› * ‹number› + 1)", "(- ‹number›)", "length(‹list›)", "length(‹map›)", "length(‹string›)"],
    ...["min(‹number›, ‹number›)", "max([‹number›, ‹number›]...)", "sum([‹number›, ‹number›])", "tonumber(‹scalar›)"],
    ...[
      "parseint(‹string›, 10)",
      "parseint(‹string›, 16)",
      "index(‹strings›, ‹string›)",
      'index(["a", 1, "1"], ‹scalar›)',
    ],
  ],
  bool: [
    ...["<", "<=", ">", ">=", "=="].map((operator) => `(‹number› ${operator} ‹number›)`),
    ...["startswith", "endswith", "strcontains"].map((name) => `${name}(‹string›, ‹string›)`),
    ...["(‹bool› && ‹bool›)", "(‹bool› || ‹bool› && !‹bool›)", "(‹scalar› == ‹scalar›)", "(‹any› != null)"],
    ...["(‹list› == [])", "(‹map› != {})", "(‹strings› == ‹strings›)", "(‹entry› == ‹entry›)", "tobool(‹scalar›)"],
    ...[
      "contains(‹strings›, ‹scalar›)",
      "contains(‹entries›, ‹entry›)",
      "can(‹any!›)",
      "can(regex(‹pattern›, ‹string›))",
    ],
    ...["alltrue([‹bool›, ‹bool›])", "anytrue([for s in ‹strings› : ‹bool s›])", 'fileexists("files/a.yaml")'],
  ],
  scalar: [
    ...["‹string›", "‹string›", "‹number›", "‹bool›", "(‹bool› ? ‹number› : ‹string›)", "try(‹entry›.value, null)"],
    ...['lookup(‹entry›, "value", ‹scalar›)', 'lookup(tomap(‹entry›), "seconds", ‹scalar›)', "one(‹strings›)"],
  ],
  strings: [
    ...FOR_ANY_LIST,
    ...["compact(‹strings›)", "sort(‹strings›)", "split(‹string›, ‹string›)", 'split("=", ‹string›)', "keys(‹map›)"],
    ...["‹entries›[*].key", "‹entries›.*.key", "[for k, v in ‹map› : ‹string k›]", "[for e in ‹entries› : ‹string e›]"],
    ...['formatlist("%s:%s", ‹strings›, ‹scalar›)', 'formatlist("%s=%s", ‹strings›, ‹strings›)', "‹scalar›[*]"],
    ...["*", "**", "**/*.{txt,yaml}", "b/?.txt", "[a-b].*", "*/*"].map((glob) => `fileset("files", "${glob}")`),
  ],
  list: [
    ...FOR_ANY_LIST,
    ...["‹strings›", "‹entries›", "values(‹map›)", "range(‹number›)", "range(‹number›, ‹number›, ‹number›)"],
    ...["setproduct(‹strings›, ‹list›)", "chunklist(‹list›, ‹number›)", "regexall(‹pattern›, ‹string›)"],
    ...["[for k, v in ‹list› : [k, ‹any v›]]", "[‹any›, ‹any›]", "range(‹number›, ‹number›)"],
    'provider::kubernetes::manifest_decode_multi("apiVersion: v1\\nkind: A\\nmetadata: {}\\n${‹document›}")',
  ],
  map: [
    ...["merge(‹map›, ‹map›)", "merge(tomap(‹map›), tomap(‹map›))", "merge(‹entries›...)", "merge(null, ‹map›)"],
    ...["tomap(‹map›)", 'zipmap(["a", ‹string›], ‹list›)', "transpose({ a = ‹strings›, b = ‹strings› })"],
    ...["{ for s in ‹strings› : s => ‹any s› }", "{ for e in ‹entries› : e.key => e... }", "‹entry›"],
    ...["{ for k, v in ‹map› : k => v if ‹bool k v› }", "{ (‹scalar›) = ‹any›, a = ‹any› }"],
    'yamldecode(provider::kubernetes::manifest_encode({ apiVersion = "v1", kind = "A", metadata = {}, spec = ‹any› }))',
    'provider::kubernetes::manifest_decode("apiVersion: v1\\nkind: A\\nmetadata: {}\\n${‹document›}")',
  ],
  entry: ["merge(‹entry›, { value = ‹scalar› })", "merge(‹map›, ‹entry›)", "tomap(‹entry›)", "‹entries›[0]"],
  entries: [...FOR_ANY_LIST, "[for s in ‹strings› : ‹entry s›]", "[for e in ‹entries› : merge(e, ‹entry e›)]"],
  any: [
    ...[
      "‹scalar›",
      "‹list›",
      "‹map›",
      "‹entries›",
      "regex(‹pattern›, ‹string›)",
      "‹map›[‹string›]",
      "‹list›[‹number›]",
    ],
    ...["yamldecode(‹document›)", "yamldecode(‹document›)", "yamldecode(‹document›)", 'yamldecode("a: ${‹scalar›}")'],
    ...[
      'yamldecode(file("files/a.yaml"))',
      "jsondecode(‹string›)",
      "jsondecode(‹document›)",
      'yamldecode("a:\\n  ${indent(2, yamlencode(‹any›))}")',
    ],
    'jsondecode("{\\"a\\": [1e3, -0.50, \\"\\\\u00e9\\\\/\\", \\"2024-01-01\\", null], \\"on\\": {\\"b\\": ${‹number›}}}")',
  ],
  document: [],
  pattern: [],
  path: [],
};

/** The lines of a heredoc or template file, without their indentation. */
export const TEMPLATE_LINES = [
  ...[
    "a: b",
    "",
    "- ${‹string›}",
    "${‹scalar›}",
    "x ${~ ‹string› } y",
    "${‹string› ~}",
    "${~ ‹number›}",
    "\\n $${a} %%{b}",
  ],
  ...["%{ if ‹bool› }\n  on\n%{ endif }", "%{~ if ‹bool› ~}\n  on\n\n  %{~ else ~}\n off\n%{~ endif ~}", "é: \t"],
  ...[
    "%{ for s in ‹strings› ~}\n  - ${‹string s›}\n  %{ endfor ~}",
    "%{~ for k, v in ‹entry› }\n   ${k}\n%{~ endfor }",
  ],
];

const ENTRY_TYPES = [
  "object({ key = string })",
  "object({ key = string, value = optional(string), seconds = optional(number, 30) })",
  'object({ value = optional(any, "x"), key = any })',
  'object({ key = string, more = optional(object({ a = optional(list(string), ["b"]) }), {}) })',
  "map(string)",
  "map(any)",
  "any",
];

/** The types with which a variable of each sort may be declared. */
export const TYPES: Partial<Readonly<Record<Sort, readonly string[]>>> = {
  string: ["string", "any"],
  number: ["number", "string"],
  bool: ["bool", "string"],
  scalar: ["string", "number", "bool", "any"],
  strings: ["list(string)", "set(string)", "list(any)", "set(any)", "tuple([string, any])", "list"],
  list: ["list(any)", "any", "list(list(string))", "list(number)"],
  map: ["map(any)", "map(string)", "any", "map(set(string))", "map"],
  entry: ENTRY_TYPES,
  entries: ENTRY_TYPES.flatMap((type) => [`list(${type})`, `set(${type})`]),
};

/** What `file` and `fileset` find. */
export const DATA_FILES = {
  "files/a.yaml": "# é\r\ntolerations:\r\n- key: a\r\n  value: yes\r\n",
  "files/.hidden": "",
  "files/b/c.txt": "c\n",
  "files/b/d/e.txt": "e",
};
