import { describe, expect, test } from "vitest";
import { check, checkMarks } from "../support/check";
import { chart, checkEdit, heredoc, kubectl, lines, podLines, release, remoteRelease } from "./documents";
import { block, Project } from "./project";

const UNKNOWN = "data.x.y.z";

/** A template file that gives a release its values. */
const values = (variables: string, ...template: readonly string[]) => ({
  "main.tf": remoteRelease(`values = [templatefile("web.tftpl", { ${variables} })]`),
  "web.tftpl": lines(...template),
});
const body = (...spec: readonly string[]) => ({ "main.tf": kubectl(heredoc(...podLines(...spec))) });

describe("a finding lies on the text to edit", () => {
  test("in a heredoc, with accents before it", () =>
    checkEdit(
      body("# é 🚀", "tolerations:", "  - {key: a, effect: «NoSchedul»}"),
      "invalid-toleration",
      "main.tf",
      "NoSchedul",
      "NoSchedule",
      true,
    ));

  test("on the value that is interpolated, quoted or not", async () => {
    for (const effect of ["${e}", '"${e}"', "'${~ e ~}'"]) {
      const files = values('e = «"NO_SCHEDULE"»', "tolerations:", `  - {key: a, effect: ${effect}}`);
      await checkEdit(files, "invalid-toleration", "main.tf", "NO_SCHEDULE", "NoSchedule");
    }
  });

  test("on the whole scalar, with no fix, if it is put together", async () => {
    const [finding] = await check(
      values('e = "Schedul"', "tolerations:", "  - key: a", "    effect: «No${e}»"),
      "invalid-toleration",
    );
    expect(finding?.fixes).toEqual([]);
  });

  test("in a heredoc that another one takes in", async () => {
    const extra = block("locals", `extra = ${heredoc("- key: b", "  operator: «Equals»")}`);
    const files = { "main.tf": extra + kubectl(heredoc(...podLines("tolerations:", "  ${indent(4, local.extra)}"))) };
    await checkEdit(files, "invalid-toleration", "main.tf", "Equals", "Equal");
  });

  test.each([
    'trimspace(file("web.yaml"))',
    'chomp(file("web.yaml"))',
    'join("\\n", ["replicas: 1", file("web.yaml")])',
    'split("---", file("web.yaml"))[0]',
    'replace(file("web.yaml"), "KEY", "a")',
    'base64decode(filebase64("web.yaml"))',
    'yamlencode(yamldecode(file("web.yaml")))',
    'jsonencode(merge({ a = 1 }, yamldecode(templatefile("web.yaml", {}))))',
    'try(file("web.yaml"), "")',
  ])("in a file read through %s", (expression) => {
    const files = {
      "main.tf": remoteRelease(`values = [${expression}]`),
      "web.yaml": lines("", "tolerations:", "  - key: KEY", "    «efect»: NoSchedule"),
    };
    return checkEdit(files, "unknown-field", "web.yaml", "efect", "effect", true);
  });

  test("in a template with no final line break", async () => {
    const files = { ...values("a = 1"), "web.tftpl": "tolerations:\n  - key: a\n    effect: «NoSchedul»" };
    await checkEdit(files, "invalid-toleration", "web.tftpl", "NoSchedul", "NoSchedule");
  });

  test("in a block of text inside the document", async () => {
    const application = [
      "apiVersion: argoproj.io/v1alpha1",
      "kind: Application",
      "spec:",
      "  source:",
      "    helm:",
      "      values: |",
    ];
    const files = {
      "main.tf": kubectl(
        heredoc(
          ...application,
          `        \${indent(8, templatefile("web.yaml", { a = ${UNKNOWN} }))}`,
          "      releaseName: a",
        ),
      ),
      "web.yaml": lines("name: ${a}", "tolerations:", "  - {key: a, operator: «exists»}"),
    };
    await checkEdit(files, "invalid-toleration", "web.yaml", "exists", "Exists");
  });
});

describe("the printed text decides the type", () => {
  const entry = (variables: string, field: string) =>
    values(variables, "tolerations:", "  - key: a", "    effect: NoExecute", `    ${field}`);

  test("a bare string turns into a boolean", () =>
    checkEdit(entry('v = "true"', "value: «${v}»"), "toleration-type", "web.tftpl", "${v}", '"${v}"', true));

  test("so does text that is put together", () =>
    checkEdit(entry("v = 2", "value: «1.${v}»"), "toleration-type", "web.tftpl", "1.${v}", '"1.${v}"'));

  test("quotes turn a number into a string", () =>
    checkEdit(entry("v = 30", "tolerationSeconds: «'${v}'»"), "toleration-type", "web.tftpl", "'${v}'", "${v}"));

  test.each([
    ["v = true", 'value: "${v}"'],
    ['v = "30"', "tolerationSeconds: ${v}"],
    ['v = "true"', "value: ${jsonencode(v)}"],
    ['v = ""', "value: ${v}"],
    ["v = 1", "value: $${v}"],
  ])("%s in %s is sound", (variables, field) => check(entry(variables, field)));
});

describe("what is unknown", () => {
  test.each([
    ["a field", ["tolerations:", "  - key: ${u}", "    effect: ${u}", "    tolerationSeconds: ${u}"]],
    ["part of a field", ["tolerations:", "  - key: /${u}", "    effect: No${u}"]],
    ["a name", ["tolerations:", "  - effect: NoSchedule", "    ${u}: a"]],
    ["a line of an entry", ["tolerations:", "  - effect: NoSchedule", "    ${u}"]],
    ["a branch of an entry", ["tolerations:", "  - effect: NoSchedule", "%{ if u ~}", "    key: a", "%{ endif ~}"]],
    [
      "a branch that eats line breaks",
      ["tolerations:", "  - effect: NoSchedule", "%{~ if u }", "    key: a", "%{~ endif ~}", "a: b"],
    ],
    [
      "a branch of a scalar",
      ["tolerations:", "  - key: a", "    effect: No%{ if u }Schedule%{ else }Execute%{ endif }"],
    ],
    ["the list", ["tolerations:", "  ${indent(2, yamlencode(u))}"]],
    ["what makes the text valid", ["tolerations: ${u}", "  - key: a", " b: c"]],
  ])("is silent as %s", (_, template) => check(values(`u = ${UNKNOWN}`, ...template)));

  test.each([
    ["a word", ["name: ${u}-x"]],
    ["a line", ["${u}"]],
    ["a branch", ["%{ if u ~}", "a: b", "%{ else ~}", "c: d", "%{ endif ~}"]],
    ["an indented loop", ["hosts:", "  %{ for h in u ~}", "  - ${h}", "  %{ endfor ~}"]],
    ["encoded values", ["tags:", "  ${indent(2, yamlencode({ a = u }))}"]],
  ])("hides no fault when it is %s elsewhere", (_, other) =>
    checkEdit(
      values(`u = ${UNKNOWN}`, ...other, "tolerations:", "  - {key: a, effect: «NoExecut»}"),
      "invalid-toleration",
      "web.tftpl",
      "NoExecut",
      "NoExecute",
    ),
  );

  test("is silent as an empty default, and as a placeholder in a plain file", async () => {
    const variable = block('variable "key"', 'default = ""');
    await check({ "main.tf": variable + kubectl(heredoc(...podLines("tolerations:", '  - key: "a/${var.key}"'))) });
    await check({
      "main.tf": variable + remoteRelease("values = [yamlencode({ tolerations = [{ key = var.key }] })]"),
    });
    await check({
      "main.tf": kubectl('file("a.yaml")'),
      "a.yaml": lines(...podLines("tolerations:", "  - key: ${key}")),
    });
  });
});

describe("a fix", () => {
  test("moves interpolations along", () =>
    checkEdit(
      {
        "main.tf": kubectl(
          heredoc(...podLines("containers:", "  - name: a", "    «tolerations»:", `      - key: \${${UNKNOWN}}`)),
        ),
      },
      "misplaced-field",
      "main.tf",
      "      tolerations:\n            - key",
      "  tolerations:\n        - key",
    ));

  test("moves a list that is decoded from a file and passed on", async () => {
    const files = {
      "main.tf": block("locals", 'pod = file("a.yaml")') + kubectl("local.pod"),
      "a.yaml": lines(...podLines("containers:", "  - name: a", "    «tolerations»:", "      - key: a")),
    };
    await checkEdit(
      files,
      "misplaced-field",
      "a.yaml",
      "      tolerations:\n        - key",
      "  tolerations:\n    - key",
      true,
    );
  });

  test("never takes the entry out of a loop, nor cuts through a directive", async () => {
    const node = ["apiVersion: v1", "kind: Node", "spec:", "  taints:"];
    const looped = [
      ...node,
      '%{ for v in ["a", "b"] ~}',
      "    - «{key: a, value: '${v}', effect: NoSchedule}»",
      "%{ endfor ~}",
    ];
    const [repeat] = await check(
      { "main.tf": kubectl('templatefile("a", {})'), a: lines(...looped) },
      "duplicate-taint",
    );
    expect(repeat?.fixes).toEqual([]);

    const map = values("v = true", "«tolerations»:", "  key: a", "%{ if v ~}", "  operator: Exists", "%{ endif ~}");
    expect((await check(map, "toleration-type"))[0]?.fixes).toEqual([]);
  });

  test("that reshapes text beside a tag waits for a click", async () => {
    const files = values("a = 1", "«tolerations»:", "  key: a${a}", "  operator: Exists");
    await checkEdit(files, "toleration-type", "web.tftpl", "  key: a${a}\n  op", "  - key: a${a}\n    op", false);
  });
});

describe("template-indent", () => {
  const FILLED = 't = [{ key = "a", operator = "Exists" }]';

  test.each([
    [["tolerations:", "  «${yamlencode(t)}»"], "${yamlencode(t)}", "${indent(2, yamlencode(t))}"],
    [["tolerations:", "  «${indent(4, yamlencode(t))}»"], "indent(4", "indent(2"],
    [["a:", "  tolerations:", "«${indent(4, yamlencode(t))}»"], "${indent", "    ${indent"],
    [["a:", "  tolerations:", "«${yamlencode(t)}»"], "${yamlencode(t)}", "    ${indent(4, yamlencode(t))}"],
    [["tolerations: «${yamlencode(t)}»"], "yamlencode", "jsonencode"],
    [["tolerations: «${indent(2, yamlencode(t))}»"], ": ${", ":\n  ${"],
    [["tolerations: «${t}»"], "${t}", "${jsonencode(t)}"],
    [["tolerations:", "«${jsonencode(t)}»"], "${json", "  ${json"],
  ])("%j, whether the list has entries yet or not", async (template, from, to) => {
    for (const list of [FILLED, "t = []"])
      await checkEdit(values(list, ...template), "template-indent", "web.tftpl", from, to, true);
  });

  test("entries that follow fixed ones", async () => {
    const fixed = ["tolerations:", "  - key: b", "    operator: Exists"];
    const files = values(FILLED, ...fixed, "«${yamlencode(t)}»");
    await checkEdit(files, "template-indent", "web.tftpl", "${yamlencode(t)}", "  ${indent(2, yamlencode(t))}");
    await check(values(FILLED, ...fixed, "  ${indent(2, yamlencode(t))}"));
    await check(values("t = []", ...fixed, "  «${indent(2, yamlencode(t))}»"), "template-indent");
    await check(values("t = []", ...fixed, "%{ if length(t) > 0 ~}", "  ${indent(2, yamlencode(t))}", "%{ endif ~}"));
  });

  test("an entry after its dash, whose second field would be lost", () =>
    checkEdit(
      values(FILLED, "tolerations:", "  - «${yamlencode(t[0])}»"),
      "template-indent",
      "web.tftpl",
      "yamlencode(t[0])",
      "indent(4, yamlencode(t[0]))",
    ));

  test("an empty list level with its key", () =>
    checkEdit(
      values("t = []", "tolerations:", "«${yamlencode(t)}»"),
      "template-indent",
      "web.tftpl",
      "${yamlencode(t)}",
      "  ${indent(2, yamlencode(t))}",
    ));

  test("a directive whose own indentation is printed", () =>
    check(
      values(
        FILLED,
        "tolerations:",
        "  «%{ for each in t ~}»",
        "  - key: ${each.key}",
        "    operator: Exists",
        "  %{ endfor ~}",
      ),
      "template-indent",
    ));

  test("a directive after which a heredoc keeps its margin", () => {
    const loop = ['%{ for key in ["a"] ~}', "  - key: ${key}", "«%{ endfor ~}»"];
    return check(
      { "main.tf": remoteRelease(`values = [${heredoc("tolerations:", ...loop, "a: b")}\n]`) },
      "template-indent",
    );
  });

  test("a map that holds the list", () =>
    checkEdit(
      values(FILLED, "agent:", "  «${yamlencode({ tolerations = t })}»"),
      "template-indent",
      "web.tftpl",
      "${yamlencode({ tolerations = t })}",
      "${indent(2, yamlencode({ tolerations = t }))}",
    ));

  test("counts columns as printed, in an indented heredoc", () =>
    checkEdit(
      body("tolerations:", `  «\${yamlencode(${UNKNOWN})}»`),
      "template-indent",
      "main.tf",
      `yamlencode(${UNKNOWN})`,
      `indent(4, yamlencode(${UNKNOWN}))`,
    ));

  test.each([
    [["tolerations:", "${yamlencode(t)}"]],
    [["a:", "  tolerations:", "  ${indent(2, chomp(yamlencode(t)))}", "  b: c"]],
    [["tolerations:", "  ${jsonencode(t)}"]],
    [["tolerations:", '  ${replace(yamlencode(t), "\\n", "\\n  ")}']],
    [["tolerations:", "%{ for each in t ~}", "  - ${indent(4, yamlencode(each))}", "%{ endfor ~}"]],
    [["tolerations:", "%{ for each in t ~}", "  - ${jsonencode(each)}", "%{ endfor ~}"]],
    [["tolerations:", '${yamlencode({ a = "b", c = "d" })}']],
    [["tolerations:", "${yamlencode(u)}"]],
    [["script: |", "  tolerations:", "    ${indent(2, yamlencode(t))}"]],
    [["tolerations: []", "${yamlencode({ a = t })}"]],
    [["tolerations:", "  - key: a", "other:", "  ${indent(2, yamlencode(t))}"]],
    [["tolerations:", "  - key: a", '${yamlencode({ a = "b" })}']],
  ])("%j is sound", (template) => check(values(FILLED, ...template)));
});

describe("a file that Terraform reads", () => {
  test("has the same findings when it is checked alone, and follows an edit of the module", async () => {
    const project = await Project.open({
      "live/main.tf":
        remoteRelease('values = [templatefile("../values/${local.name}.tpl", { v = "a" })]') +
        block("locals", 'name = "web"'),
      "values/web.tpl": lines("tolerations:", "  - key: a", "    value: ${v}"),
    });
    expect(project.summary("values/web.tpl")).toEqual([]);
    project.edit("live/main.tf", project.text("live/main.tf").replace('v = "a"', 'v = "1"'));
    expect(project.summary("values/web.tpl")).toEqual(["values/web.tpl:3 toleration-type"]);
  });

  test("is not also taken for a manifest", async () => {
    const content = [
      "key                = toleration.value.key",
      "effect             = toleration.value.effect",
      "toleration_seconds = toleration.value.toleration_seconds",
    ];
    const loop = block(
      'dynamic "toleration"',
      'for_each = yamldecode(file("pod.yaml")).tolerations',
      block("content", ...content),
    );
    await check({
      "main.tf": block('resource "kubernetes_pod_v1" "web"', block("spec", loop)),
      "pod.yaml": lines("tolerations:", "  - {key: a, effect: NoExecute, toleration_seconds: '30'}"),
    });
  });

  test("keeps the findings of each object that is not seen to land", () =>
    check(
      {
        "main.tf": kubectl('file("pods.yaml")'),
        "pods.yaml": lines(
          ...podLines("tolerations: []"),
          "---",
          ...podLines("tolerations: [{key: a, value: 1, effect: «Never»}]"),
        ),
      },
      "invalid-toleration",
    ));

  test("need not be YAML as a template, even if it prints no list", () =>
    check({
      "main.tf": remoteRelease('values = [templatefile("a.yaml", { on = false })]'),
      "a.yaml": lines("%{ if on ~}", "tolerations: []", "%{ endif ~}"),
    }));

  test("is still a manifest if it reaches nothing that we read", () =>
    check(
      {
        "main.tf": block('resource "local_file" "copy"', 'content = file("pod.yaml")'),
        "pod.yaml": lines(...podLines("tolerations:", "  - {key: a, value: «yes»}")),
      },
      "toleration-type",
    ));

  test("is not checked if it is no template, or gives no YAML", async () => {
    const open = await Project.open(values("a = 1", "tolerations:", "  - key: ${a"));
    expect(open.summary().map((line) => line.replace(/:\d+/, ""))).toEqual(["web.tftpl not-checked"]);
    await checkMarks(values("a = 1", "tolerations:", "  - key: ${a}", " «effect: NoSchedule»"), "not-checked");
  });

  test("is unknown if it is missing, or outside the scope", async () => {
    const project = await Project.open({
      "main.tf": remoteRelease('values = [file("gone.yaml"), file("../secret.yaml"), file("/secret.yaml")]'),
      "../secret.yaml": lines("tolerations:", "  - {key: a, value: yes}"),
    });
    expect(project.summary("main.tf")).toEqual([]);
    expect(project.reads).not.toContain("../secret.yaml");
  });

  test("may be a template that takes itself in", async () => {
    const project = await Project.open(values("a = 1", "tolerations: []", '${templatefile("web.tftpl", {})}'));
    expect(project.summary()).toEqual(["web.tftpl:2 not-checked"]);
  });
});

describe("an added ignore comment hides the finding, and leaves the document readable", () => {
  const JSON_LINES = ["{", '  "name": "${var.name}",', '  "tolerations": [{ "key": "a", "value": 1 }]', "}"];
  const decoded = (text: string) => remoteRelease(`values = [yamlencode(jsondecode(${text}\n))]`);

  test.each([
    ["a heredoc of YAML", body("tolerations:", "  - {key: a, value: 1}"), "# taintlint-ignore"],
    ["a heredoc of JSON", { "main.tf": decoded(heredoc(...JSON_LINES)) }, "# taintlint-ignore"],
    [
      "a template of JSON",
      { "main.tf": decoded('templatefile("a.tpl", {})'), "a.tpl": lines(...JSON_LINES) },
      "${/* taintlint-ignore",
    ],
    [
      "a chart that a release installs",
      {
        ...chart("tolerations: [{key: a, value: 1}]", "priority: {{ len .Values.tolerations }}"),
        "main.tf": release("values = [yamlencode({ tolerations = [] })]"),
      },
      "{{- /* taintlint-ignore",
    ],
  ])("in %s", async (_, files, comment) => {
    const project = await Project.open(files);
    const [[name, text] = ["", ""]] = Object.entries(project.ignored()).filter(([, each]) => each.includes(comment));
    project.edit(name, text);
    // An unreadable document would leave the comment with nothing to hide, or be not checked.
    expect(project.summary()).toEqual([]);
  });
});
