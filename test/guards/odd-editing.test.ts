import { join } from "node:path";
import { pathToFileURL } from "node:url";
import MarkdownIt from "markdown-it";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Captions } from "../../client/page/captions";
import { cellSquare, draw, poolSquare, workloadSquare } from "../../client/page/squares";
import { jsonString } from "../../server/src/base/display";
import { completeAt } from "../../server/src/ide/completion/complete";
import { hoverAt } from "../../server/src/ide/hover";
import { lensesIn } from "../../server/src/ide/lenses";
import type { Prose } from "../../server/src/ide/prose";
import { renamableAt, rename } from "../../server/src/ide/rename/rename";
import { printHclString as inHcl } from "../../server/src/lang/hcl/edit/print";
import { Markup } from "../../server/src/lsp/markup";
import { makeGrids } from "../../server/src/project/placement/make-grids";
import { chart } from "../helm/chart";
import { openAt, terraformPod } from "../ide/platform";
import { pod, tolerating } from "../support/manifests";
import { Project, ROOT, type Files } from "../support/project";
import { CONTROL, ODD_TEXTS, oddName, oddPod, oddPool } from "./odd-text";

/** It lets through more than an editor does. */
const RENDERER = new MarkdownIt({ html: true, linkify: true });
RENDERER.validateLink = () => true;

describe.each(ODD_TEXTS.map((text) => [jsonString(text), text]))("%s stays text", (_, text) => {
  const name = `${oddName(text)}.yaml`;
  const FILES = { [name]: `${oddPool(text)}---\n${oddPod(text)}` };
  const file = join(ROOT, name);

  /** Our own Markdown has paragraphs, lists, code, and links to the file. */
  function expectPlain({ workspace }: Project, sections: readonly Prose[]) {
    const markup = new Markup(workspace, { uriOf: (path) => pathToFileURL(path).href }, ["markdown"]);
    const { value } = markup.print(sections, file);
    expect(value).not.toMatch(CONTROL);
    const html = RENDERER.render(value);
    const tags = html.match(/<[^>]*>/g)?.filter((tag) => !/^<\/?(p|ul|li|code|a)>$/.test(tag)) ?? [];
    const targets = tags.map((tag) => /^<a href="file:\/\/([^"#]*)#L\d+">$/.exec(tag)?.[1] ?? tag);
    const others = targets.map((target) => decodeURIComponent(RENDERER.utils.unescapeAll(target)));
    expect(others.filter((target) => target !== decodeURIComponent(pathToFileURL(file).pathname))).toEqual([]);
    const shown = text.replace(/[\r\n]/g, " ").replace(new RegExp(CONTROL, "gu"), "\uFFFD");
    expect(html).toContain(RENDERER.utils.escapeHtml(shown).trim());
  }

  test("in hovers and lenses", async () => {
    const project = await Project.open(FILES);
    const keys = [...project.text(name).matchAll(/key: plain/g)].map(({ index }) => index + "key: p".length);
    expect(keys).toHaveLength(3);
    for (const start of keys) {
      const hover = await hoverAt(project.workspace, { file, start, end: start }, 60_000);
      expectPlain(project, hover?.sections ?? []);
    }
    const titles = (await lensesIn(project.workspace, file)).map(({ title }) => title);
    expect(titles).toEqual([expect.stringMatching(/^[\w ,]+$/), expect.stringMatching(/^[\w ,]+$/)]);
  });

  test("in completion, which offers no key or value that is not valid", async () => {
    const { project, point } = await openAt({ ...FILES, "a.yaml": tolerating('- key: "‸"') });
    const offers = (await completeAt(project.workspace, point))?.suggestions ?? [];
    const [own, ...others] = offers.filter(({ detail }) => detail === "in scope");
    expect([own?.label, others]).toEqual(["plain", []]);
    expectPlain(project, [own?.about ?? []]);
  });

  test("in the squares of the placement view", async () => {
    const { workspace, paths } = await Project.open(FILES);
    const [{ pools, workloads, gaps }] = await makeGrids(workspace, paths, () => 0);
    const [pool, workload] = [pools[0], workloads[0]];
    const squares = [
      workloadSquare(workload, new Captions(workloads).of(workload)),
      poolSquare(pool, new Captions(pools).of(pool)),
      cellSquare(workload, pool, workload.cells[0], gaps),
    ];
    const texts: string[] = [];
    const append = (child: unknown) => typeof child === "string" && texts.push(child);
    vi.stubGlobal("document", { createElement: () => ({ append }) });
    onTestFinished(() => void vi.unstubAllGlobals());
    for (const square of squares) texts.push(draw(square).title);
    expect(texts).toContain(squares[0]?.title);
    expect(texts.join()).not.toMatch(new RegExp(`\n|${CONTROL.source}`, "u"));
    expect(squares[0]?.title).toHaveLength(text.length);
  });

  test("in the reason why a key is not renamed", async () => {
    const twins = tolerating("- {key: a‸, operator: Exists}", "- {key: b, operator: Exists}");
    const { workspace, point } = await openAt({ [name]: twins });
    const refusal = await rename(workspace, renamableAt(workspace, point)!, "b").catch(String);
    expect(refusal).toMatch(/^Error: the entry at .*duplicate.*$/);
    expect(refusal).not.toMatch(new RegExp(`\\]\\(|${CONTROL.source}`, "u"));
  });
});

test.each<[string, (text: string) => string, (written: string) => Files]>([
  ["YAML", jsonString, (written) => ({ "a.yaml": pod("tolerations:", "  key: a", `  value: ${written}`) })],
  ["a chart's values", jsonString, (written) => chart(`tolerations: {key: a, value: ${written}}\n`)],
  ["HCL", inHcl, (written) => ({ "a.tf": terraformPod(`toleration = [{ key = "a", value = ${written} }]`) })],
])("a fix in %s moves any text just as it is written", async (_, write, filesWith) => {
  for (const text of [...ODD_TEXTS, 'a${file("b")}%{ if c }']) {
    const before = filesWith(write(text));
    const after = (await Project.open(before)).settled("all");
    expect(after).not.toEqual(before);
    expect(Object.values(after).join("")).toContain(write(text));
    expect((await Project.open(after)).summary().join()).not.toMatch(/not-checked|toleration-type/);
  }
});
