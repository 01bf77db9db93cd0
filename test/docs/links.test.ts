import { readdirSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { expect, test } from "vitest";
import { inAllPages, pageOf, PAGES, readPage, ROOT, type Page } from "./pages";

function relativeLinks({ links }: Page) {
  return links.filter((link) => !/^[a-z][a-z+.-]*:/i.test(link));
}

/** Letter for letter, as on GitHub, though the disk may not care about case. */
function exists(path: string) {
  const steps = path.split("/").filter((step) => step !== "" && step !== ".");
  return steps.every((step, index) => {
    const folder = join(ROOT, ...steps.slice(0, index));
    return statSync(folder).isDirectory() && readdirSync(folder).includes(step);
  });
}

function brokenLinks(page: Page) {
  return relativeLinks(page).filter((link) => {
    const [path = "", anchor] = decodeURI(link).split("#");
    if (path === "") return !page.anchors.includes(anchor ?? "");
    const target = posix.join(posix.dirname(page.name), path);
    if (!exists(target)) return true;
    if (anchor === undefined || !target.endsWith(".md")) return false;
    return !(PAGES.find(({ name }) => name === target) ?? readPage(target)).anchors.includes(anchor);
  });
}

test("every relative link leads to a file, and to a heading of it", () => {
  expect(inAllPages(relativeLinks).length).toBeGreaterThan(50);
  expect(inAllPages(brokenLinks)).toEqual([]);
});

test("a broken link is noticed", () => {
  const sound = [
    "#a-b_c-or-d",
    "#a-b_c-or-d-1",
    "rules.md#duplicate-taint",
    "../examples/",
    "https://example.com/gone",
  ];
  const broken = ["#a-b_c-or-d-2", "gone.md", "Rules.md", "rules.md#gone", "rules.md/below", "../../README.md"];
  const links = [...sound, ...broken].map((link) => `[a](${link})`).join(" ");
  const page = pageOf("docs/page.md", `# A \`b_c\`, or d?\r\n\r\n## A b_c or d\r\n\r\n${links} <img src="gone.png">`);
  expect(brokenLinks(page)).toEqual([...broken, "gone.png"]);
});

test("every source file and folder that a page names is there", () => {
  const layers = readdirSync(join(ROOT, "server/src"));
  const sourcePaths = ({ spans }: Page) =>
    spans.filter((span) => /^[\w/-]+(\.ts|\/)$/.test(span) && layers.includes(span.split("/")[0]));
  expect(inAllPages(sourcePaths).length).toBeGreaterThan(40);
  expect(inAllPages((page) => sourcePaths(page).filter((path) => !exists(`server/src/${path}`)))).toEqual([]);
});
