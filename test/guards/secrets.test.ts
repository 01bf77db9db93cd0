// Nothing secret is shown. Each secret here has the word "wombat" in it.
import { spawnSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Editor, eventually, uriOf } from "../support/editor";
import { Folder, posixTest } from "../support/folder";
import { outputsOf, showing } from "../support/outputs";
import { Project, ROOT, type Files } from "../support/project";

const variable = (name: string, rest = "") => `variable "${name}" {\n  sensitive = true\n${rest}}\n`;
const hclPod = (toleration: string) =>
  `resource "kubernetes_pod_v1" "job" {\n  spec {\n    toleration {\n      ${toleration}\n    }\n  }\n}\n`;
const hclPool = (value: string, name = '"batch"') =>
  `resource "aws_eks_node_group" "a" {\n  node_group_name = ${name}\n  labels = { pool = "batch" }\n  taint {\n    key = "batch"\n    value = ${value}\n    effect = "NO_SCHEDULE"\n  }\n}\n`;
const release = (rest: string, chart = 'repository = "https://charts.example.com"\n  chart = "web"') =>
  `resource "helm_release" "web" {\n  name = "web"\n  ${chart}\n${rest}\n}\n`;
const pod = (spec: string) => `apiVersion: v1\nkind: Pod\nmetadata:\n  name: job\nspec:\n${spec}`;
const chart = (spec: string, values: string, folder = ""): Files => ({
  [`${folder}Chart.yaml`]: "apiVersion: v2\nname: web\nversion: 0.1.0\n",
  [`${folder}values.yaml`]: values,
  [`${folder}templates/pod.yaml`]: pod(spec),
});

const SELECTING = pod("  containers: [{ name: a, image: a }]\n  nodeSelector:\n    pool: batch\n");
const PRINTS_LIST = "  tolerations:\n    {{- toYaml .Values.tolerations | nindent 4 }}\n";
const LIST = "  tolerations:\n    - key: spot\n      value: true\n";

/** The findings of a check of the folder, once no output is seen to have a secret. */
async function findingsOf(files: Files) {
  const outputs = await outputsOf(await Project.open(files));
  expect(showing(outputs, "wombat").map((name) => outputs[name as keyof typeof outputs])).toEqual([]);
  const { findings } = JSON.parse(outputs.json) as {
    findings: { file: string; start: { line: number }; rule: string; message: string; fixes: { title: string }[] }[];
  };
  return { findings, outputs, summary: findings.map(({ file, start, rule }) => `${file}:${start.line} ${rule}`) };
}

describe("a sensitive value is judged and not shown", () => {
  const passed = (expression: string) =>
    chart(
      `  tolerations:\n    - key: a\n      value: {{ ${expression} | quote }}\n`,
      "tolerations: []\nv: x\n",
      "web/",
    );
  const setLocally = release(
    '  values = [yamlencode({ tolerations = [] })]\n  set_sensitive = [{ name = "tolerations[0].value", value = "red wombat-7" }, { name = "tolerations[0].key", value = "a" }]',
    'chart = "./web"',
  );

  test.each<[string, Files]>([
    [
      "in a list of set_sensitive",
      { "main.tf": release('  set_sensitive = [{ name = "tolerations[0].key", value = "a wombat" }]') },
    ],
    [
      "in a local that set_sensitive reads",
      {
        "main.tf": `locals {\n  a = "a wombat"\n}\n${release('  set_sensitive {\n    name = "tolerations[0].key"\n    value = local.a\n  }')}`,
      },
    ],
    [
      "in JSON",
      { "main.tf": variable("a") + hclPod("key = var.a"), "terraform.tfvars.json": '{\n  "a": "a wombat"\n}\n' },
    ],
    [
      "as the key of a map",
      {
        "main.tf":
          variable("a", '  default = { "a wombat" = "x" }\n') +
          release("  values = [yamlencode({ tolerations = [for k, v in var.a : { key = k, value = v }] })]"),
      },
    ],
    [
      "in a template",
      {
        "main.tf":
          variable("a", '  default = "a wombat"\n') + release('  values = [templatefile("v.tftpl", { a = var.a })]'),
        "v.tftpl": "tolerations:\n  - key: team-${a}\n",
      },
    ],
    [
      "in short parts of one word of a heredoc",
      {
        "main.tf":
          variable("a", '  default = ["wom", "bat"]\n') +
          release("  values = [<<-E\n    tolerations:\n      - key: a b${var.a[0]}${var.a[1]}\n  E\n  ]"),
      },
    ],
    [
      "in a whole document",
      { "main.tf": release('  values = [sensitive(file("v.yaml"))]'), "v.yaml": "tolerations:\n  - key: a wombat\n" },
    ],
    ["in Base64", { "main.tf": variable("a", '  default = "\\u00e9"\n') + hclPod("key = base64encode(var.a)") }],
    ["given to a local chart", { "main.tf": setLocally, ...chart(PRINTS_LIST, "tolerations: []\n", "web/") }],
    [
      "cut up by a local chart",
      { "main.tf": setLocally, ...passed('(index .Values.tolerations 0).value | upper | trunc 11 | replace " " "_"') },
    ],
    [
      "among the sensitive fields of kubectl_manifest",
      {
        "main.tf": `resource "kubectl_manifest" "a" {\n  sensitive_fields = ["spec.tolerations"]\n  yaml_body = <<-E\n${pod("  tolerations:\n    - key: a wombat\n")}E\n}\n`,
      },
    ],
  ])("%s", async (_, files) => {
    const { findings } = await findingsOf(files);
    const invalid = findings.filter(({ rule }) => rule === "invalid-toleration");
    expect(invalid.map(({ message }) => message)).toEqual([expect.stringContaining("(sensitive)")]);
  });

  test("while other values are shown, even on its line", async () => {
    const entry = '{ key = "a b", value = sensitive("wombat") }';
    const { outputs } = await findingsOf({
      "main.tf": release(`  values = [yamlencode({ tolerations = [\n${entry}] })]`),
    });
    expect(outputs.text).toContain('refuses the key "a b"');
    expect(outputs.text).toContain('{ key = "a b", value = sensitive((sensitive)) }');
  });

  test("and a common word as a secret leaves our own sentences whole", async () => {
    const tolerating = (key: string) => ({ "main.tf": hclPod(`key = "a b"\n      value = ${key}`) });
    const [plain, marked] = [await findingsOf(tolerating('"the"')), await findingsOf(tolerating('sensitive("the")'))];
    expect(marked.findings).toEqual(plain.findings);
  });

  test("in a taint, which no fix or completion copies to a workload", async () => {
    const { findings, outputs } = await findingsOf({
      "main.tf": variable("a", '  default = "wombat"\n') + hclPool("var.a", '"pool-${var.a}"'),
      "a.yaml": SELECTING,
      "b.yaml": `${SELECTING}  tolerations:\n    - key: batch\n      value: other\n`,
      "c.yaml": pod("  tolerations:\n    - key: batch\n      operator: Exists\n"),
    });
    expect(findings).toMatchObject([
      { rule: "untolerated-taint", fixes: [] },
      { rule: "near-miss-toleration", fixes: [] },
    ]);
    for (const output of [outputs.text, outputs.grid, outputs.hover])
      expect(output).toContain("batch=(sensitive):NoSchedule");
  });

  test("in completion at the very place that reads it", async () => {
    const files = {
      "main.tf": `locals {\n  taint = {\n    value = "wombat"\n  }\n}\n${hclPool("sensitive(local.taint.value)")}`,
    };
    const { completion } = await outputsOf(await Project.open(files), /value = "/g);
    expect(completion).toMatch(/^\[.+\]$/);
    expect(completion).not.toContain("wombat");
  });

  test("and is still repaired where it is written", async () => {
    const files = { "main.tf": variable("a") + hclPod("key = var.a"), "terraform.tfvars": 'a = " wombat"\n' };
    expect((await findingsOf(files)).outputs.fixes).toContain("terraform.tfvars: left out of the diff");
    expect((await Project.open(files)).settled("safe")["terraform.tfvars"]).toBe('a = "wombat"\n');
  });
});

describe("a git-ignored file", () => {
  const TFVARS = {
    ".gitignore": "*.tfvars\n",
    "main.tf": `variable "a" {}\n${hclPod("key = var.a")}`,
    "terraform.tfvars": 'a = " wombat"\n',
  };
  const VALUES = {
    ".gitignore": "values-local.yaml\n",
    ...chart(PRINTS_LIST, "tolerations: []\n"),
    "values-local.yaml": "tolerations:\n  - key: a wombat\n",
  };

  test.each<[string, Files, string]>([
    ["variables", TFVARS, "main.tf:5 invalid-toleration"],
    ["values", VALUES, "templates/pod.yaml:7 invalid-toleration"],
    [
      "a document",
      {
        ".gitignore": "v.yaml\n",
        "main.tf": release('  values = [file("v.yaml")]'),
        "v.yaml": "tolerations:\n  - key: a wombat\n",
      },
      expect.stringMatching(/^main.tf:\d invalid-toleration/),
    ],
    [
      "a patch",
      {
        ".gitignore": "local.yaml\n",
        "kustomization.yaml": "patches:\n  - path: local.yaml\n",
        "local.yaml": pod("  tolerations: [{ key: a wombat }]\n"),
      },
      "kustomization.yaml:2 invalid-toleration",
    ],
    [
      "resources",
      { ".gitignore": "local.tf\n", "main.tf": 'variable "a" {}\n', "local.tf": hclPod('key = "a wombat"') },
      "main.tf:1 invalid-toleration",
    ],
  ])("of %s has its fault reported in a tracked file, with no fix", async (_, files, place) => {
    const { summary, findings } = await findingsOf(files);
    expect(summary).toEqual([place]);
    expect(findings).toMatchObject([{ message: expect.stringContaining("which git ignores"), fixes: [], related: [] }]);
  });

  test("keeps its own ignore comments", async () => {
    const comment = "# taintlint-ignore invalid-toleration\n";
    expect((await findingsOf({ ...TFVARS, "terraform.tfvars": comment + TFVARS["terraform.tfvars"] })).summary).toEqual(
      [],
    );
  });

  test("gives no value to a finding in a tracked file", async () => {
    const files = { ...TFVARS, "main.tf": `variable "a" {}\n${hclPod('key = "a b${upper(var.a)}"')}` };
    expect((await findingsOf(files)).summary).toEqual(["main.tf:5 invalid-toleration"]);
  });

  test.each([
    ['{{ printf "%s x" .Values.team }}', "team: wombat\n"],
    ["a b/{{ .Values.team | upper }}", "team: wombat\n"],
    ['{{ join " " .Values.team }}', "team: [a, wombat]\n"],
  ])("gives no value to a template that makes %s of it", async (key, values) => {
    const files = { ...VALUES, ...chart(`  tolerations:\n    - key: ${key}\n`, ""), "values-local.yaml": values };
    expect((await findingsOf(files)).summary).toEqual(["templates/pod.yaml:7 invalid-toleration"]);
  });

  test("gives no value to a chart that Terraform installs", async () => {
    const spec =
      '  {{- if .Values.tolerations }}\n  tolerations:\n    - key: {{ printf "%s %s" .Values.a .Values.b }}\n  {{- end }}\n';
    const { summary } = await findingsOf({
      ".gitignore": "values.yaml\n",
      ...chart(spec, "a: wombat\nb: b\n", "web/"),
      "main.tf": release('  values = [yamlencode({ tolerations = true, b = "c" })]', 'chart = "./web"'),
    });
    expect(summary).toEqual(["web/templates/pod.yaml:8 invalid-toleration"]);
  });

  test("gives no name to a chart's workload", async () => {
    const { summary } = await findingsOf({
      ".gitignore": "values.yaml\n",
      ...chart("", "team: wombat\n"),
      "templates/pod.yaml": SELECTING.replace("job", "{{ .Values.team }}-job"),
      "pool/main.tf": hclPool('"a"'),
    });
    expect(summary).toEqual(["templates/pod.yaml:8 untolerated-taint"]);
  });

  test("may be named in .git/info/exclude, which a .gitignore overrules", () => {
    const files = { ...TFVARS, ".gitignore": "", ".git/info/exclude": "*.tfvars\n" };
    expect(new Folder(files).run(["check"])).toMatchObject({
      status: 1,
      stdout: expect.not.stringContaining("wombat"),
    });
    expect(new Folder({ ...files, ".gitignore": "!*.tfvars\n" }).run(["check"]).stdout).toContain("wombat");
  });

  test("has pools that count, and are masked", async () => {
    const node = (name: string, value: string) =>
      `apiVersion: karpenter.sh/v1\nkind: NodePool\nmetadata:\n  name: ${name}\nspec:\n  template:\n    metadata:\n      labels: { pool: batch }\n    spec:\n      taints:\n        - { key: team, value: ${value}, effect: NoSchedule }\n`;
    const files = { ".gitignore": "out/\n", "a.yaml": SELECTING, "out/node.yaml": node("wombat-1", "wombat") };
    expect((await findingsOf(files)).findings).toMatchObject([{ rule: "untolerated-taint", related: [], fixes: [] }]);

    const copied = { ...files, "node.yaml": node("one", "red"), "out/node.yaml": node("one", "red") };
    expect((await findingsOf(copied)).findings).toMatchObject([{ fixes: [{ title: "Tolerate team=red:NoSchedule" }] }]);
  });

  test("is shown and repaired if it is named, or its ignored folder is", () => {
    const folder = new Folder({ ...TFVARS, ".gitignore": "*.tfvars\nout/\n", "out/pod.yaml": pod(LIST) });
    expect(folder.run(["check", "terraform.tfvars"]).stdout).toContain('1 | a = " wombat"');
    folder.run(["check", "--unsafe-fixes", "--add-ignores"]);
    expect([folder.read("terraform.tfvars"), folder.read("out/pod.yaml")]).toEqual([
      TFVARS["terraform.tfvars"],
      pod(LIST),
    ]);
    folder.run(["check", "--fix", "terraform.tfvars", "out"]);
    expect(folder.read("terraform.tfvars")).toBe('a = "wombat"\n');
    expect(folder.read("out/pod.yaml")).toContain('value: "true"');
  });

  posixTest("is hidden behind a tracked link too", () => {
    const folder = new Folder({
      ".gitignore": "private/\n",
      "private/pod.yaml": pod("  tolerations: [{ key: a wombat }]\n"),
    });
    symlinkSync("private/pod.yaml", folder.path("pod.yaml"));
    const { status, stdout } = folder.run(["check"]);
    expect([status, stdout]).toEqual([1, expect.not.stringContaining("wombat")]);
  });

  test("is shown for as long as it is open in the editor", async () => {
    const folder = new Folder(TFVARS);
    const editor = await Editor.start([folder.root]);
    const [main, variables] = [uriOf(folder.path("main.tf")), uriOf(folder.path("terraform.tfvars"))];
    editor.open(main, TFVARS["main.tf"]);
    await eventually(() => editor.shown(main)).toEqual(["5 invalid-toleration"]);
    editor.open(variables, TFVARS["terraform.tfvars"]);
    await eventually(() => [editor.shown(main), editor.shown(variables)]).toEqual([[], ["1 invalid-toleration"]]);
    editor.close(variables);
    await eventually(() => editor.shown(main)).toEqual(["5 invalid-toleration"]);
  });

  test("is not hidden if it is someone else's module", () => {
    const { workspace } = new Project({ ".gitignore": ".terraform/\n", ".terraform/modules/a/main.tf": "" });
    expect(workspace.isHidden(join(ROOT, ".terraform/modules/a/main.tf"))).toBe(false);
  });
});

describe("an excerpt", () => {
  test.each([
    ["an ordinary line", pod(LIST), "      value: true"],
    [
      "an entry in flow style",
      pod("  tolerations: [{ key: spot, value: true }]\n"),
      "  tolerations: [{ key: spot, value: true }]",
    ],
    ["a line with a comment", pod(LIST.replace("true", "true # wombat")), "      value: true …"],
    ["a comment with a colon", pod(LIST.replace("true", "true # a: wombat")), "      value: true …"],
    ["a field before", pod("  { a: wombat, tolerations: [{ key: spot, value: true }] }\n"), "…value: true…"],
    [
      "another list before",
      pod("  { env: [{ value: wombat }], tolerations: [{ key: spot, value: true }] }\n"),
      "…value: true…",
    ],
    ["a long line", pod(`  tolerations: [{ key: spot, value: true }]${" ".repeat(160)}\n`), "…value: true…"],
    [
      "a comment beside a value",
      pod(`  a: wombat # taintlint-ignore unknown-field\n${LIST}`),
      "…# taintlint-ignore unknown-field",
    ],
    ["a stray password", pod("  tolerations:\n    - key: a\n      password: wombat\n"), "      password…"],
  ])("of %s", async (_, text, shown) => {
    const outputs = await outputsOf(await Project.open({ "pod.yaml": text }));
    expect(/^ +\d+ \| (.*)/m.exec(outputs.text)?.[1]).toBe(shown);
  });

  test("of a selector in flow style has its label", async () => {
    const { outputs } = await findingsOf({
      "main.tf": hclPool('"a"'),
      "a.yaml": SELECTING.replace(/\n +(pool.*)/, " { $1 }"),
    });
    expect(outputs.text).toContain("|   nodeSelector: { pool: batch }\n");
  });

  test("of a command shows only the taint", async () => {
    const args = "--token wombat --register-with-taints=a=b:Never";
    const { outputs } = await findingsOf({
      "main.tf": `resource "aws_launch_template" "a" {\n  user_data = base64encode("/etc/eks/bootstrap.sh a --kubelet-extra-args '${args}'")\n}\n`,
    });
    expect(outputs.text).toMatch(/\| ….*Never…\n/);
  });
});

describe("a diff", () => {
  /** What is printed, and the files once git has applied it. */
  function applied(files: Files) {
    const folder = new Folder(files);
    const { stdout, stderr } = folder.run(["check", "--diff"]);
    expect(stdout + stderr).not.toContain("wombat");
    if (stdout)
      expect(spawnSync("git", ["apply"], { cwd: folder.root, input: stdout, encoding: "utf8" })).toMatchObject({
        status: 0,
      });
    return { stderr, changed: Object.keys(files).filter((name) => folder.read(name) !== files[name]) };
  }

  test.each([
    ["two lines away", pod(`  a: wombat\n${LIST}      effect: NoSchedule\n  b: wombat\n`)],
    [
      "just above",
      pod(
        "  env:\n    - name: A\n      value: wombat\n  tolerations: [{ key: a, value: true }]\n  hostNetwork: true\n",
      ),
    ],
    ["above the last line", pod("  a: wombat\n  tolerations: [{ key: a, value: true }]")],
  ])("does without a value %s, and git applies it", (_, text) => {
    for (const saved of [text, text.replaceAll("\n", "\r\n")])
      expect(applied({ "pod.yaml": saved }).changed).toEqual(["pod.yaml"]);
  });

  test.each([
    `${LIST}  resources: { cpu: 1, memory: 2Gi }\n`,
    `${LIST}  existingSecret: db\n`,
    `${LIST}  topologyKey: kubernetes.io/hostname\n`,
    `${LIST}  # See: the manual, default: none\n`,
    LIST.replace("true", "true # owner: platform"),
  ])("has an ordinary file: %j", (spec) => {
    expect(applied({ "pod.yaml": pod(spec) }).changed).toEqual(["pod.yaml"]);
  });

  test.each<[string, Files]>([
    ...[
      "licenseKey: wombat",
      "SECRET_KEY_BASE: wombat",
      "slackWebhookUrl: https://example.com/wombat",
      "env: [{ name: DB_PASSWORD, value: wombat }]",
      "a: Xwombat4fQ9zLm2Rt8VbN3",
    ].map((line): [string, Files] => [`above ${line}`, { "a.yaml": pod(`${LIST}  ${line}\n`) }]),
    [
      "with a Secret",
      { "a.yaml": `kind: Secret\nstringData:\n  values.yaml: |\n${`${LIST}  a: wombat\n`.replace(/^ /gm, "   ")}` },
    ],
    ["with a # in a string", { "a.yaml": pod('  { b: "c #d", a: wombat, tolerations: [{ key: a, value: true }] }\n') }],
    [
      "on one line",
      { "a.json": '{"apiVersion":"v1","kind":"Pod","spec":{"a":"wombat","tolerations":[{"key":"a","value":true}]}}\n' },
    ],
    ["with a password on the next line", { "a.yaml": pod(`${LIST}  dbPassword: wombat\n`) }],
    [
      "with a sensitive value on the next line, which no list reads",
      {
        "main.tf": `variable "a" {}\n${variable("b")}${hclPod("key = var.a")}`,
        "a.auto.tfvars": 'a = " a"\nb = "wombat"\n',
      },
    ],
  ])("leaves out a file %s, and says so", (_, files) => {
    const { stderr, changed } = applied({ ...files, "pod.yaml": pod(LIST) });
    expect(stderr).toMatch(/^taintlint: a\.[\w.]+: left out of the diff, since its lines may hold a secret/);
    expect(changed).toEqual(["pod.yaml"]);
  });

  test("has all of a fix or none of it", () => {
    const schema = '{\n  "properties": {\n    "tolerations": {\n      "type": "object"\n    }\n  }\n}\n';
    const guarded =
      "  {{- with .Values.tolerations }}\n  tolerations:\n    {{- toYaml . | nindent 4 }}\n  {{- end }}\n";
    const withNext = (line: string) => ({
      ...chart(guarded, `tolerations: {}\n${line}\n`),
      "values.schema.json": schema,
    });
    expect(applied(withNext("replicas: 1")).changed).toEqual(["values.yaml", "values.schema.json"]);
    const { stderr, changed } = applied(withNext("token: wombat"));
    expect([changed, stderr]).toEqual([[], expect.stringContaining("values.schema.json: left out")]);
  });
});

describe("a syntax error does not quote the file", () => {
  const inTemplate = (action: string) => chart(`  a: ${action}\n${PRINTS_LIST}`, "tolerations: []\n");
  test.each<Files>([
    ...["*wombat", "|wombat", "!wombat!x y", '"\\Uwombat77"', "@wombat", '"a" wombat', "[wombat", "wombat: b"].map(
      (value) => ({
        "pod.yaml": pod(`  a: ${value}\n${LIST}`),
      }),
    ),
    { "pod.json": '{"kind":"Pod","spec":{"tolerations":[]}} "wombat"' },
    inTemplate("{{ .a ) wombat }}"),
    inTemplate("{{ if .a }}{{ else wombat }}{{ end }}"),
    inTemplate('{{ "wombat }}'),
    { "main.tf": hclPod('key = "wombat" wombat') },
    { "main.tf.json": '{"resource": {"kubernetes_pod_v1": {"a": {"spec": {"toleration": {"key": wombat}}}}}}' },
  ])("%j", async (files) => {
    expect((await findingsOf(files)).findings).toMatchObject([{ rule: "not-checked" }]);
  });
});
