// Draws the icon from its SVG, and takes the README's picture in the real editor, which starts as for its tests.
import { cpSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import spawn from "cross-spawn";
import { chromium } from "playwright-core";
import which from "which";
import { launch } from "../test/editor/launch.mjs";
import { createSandbox } from "../test/editor/sandbox.mjs";

const SETTINGS = {
  "breadcrumbs.enabled": false,
  "editor.cursorBlinking": "solid",
  "editor.fontSize": 15,
  "editor.occurrencesHighlight": "off",
  "editor.stickyScroll.enabled": false,
  "security.workspace.trust.banner": "never",
  "workbench.activityBar.location": "hidden",
  "workbench.colorTheme": "Dark Modern",
};

const browser = await chromium.launch({ executablePath: which.sync("chromium") });
const page = await browser.newPage();
await page.goto(pathToFileURL(resolve("client/media/icon.svg")).href);
await page.locator("svg").screenshot({ path: "client/media/icon.png", omitBackground: true });
await browser.close();

if (spawn.sync("npm", ["run", "--silent", "package"], { stdio: "inherit" }).status !== 0) process.exit(1);
const sandbox = await createSandbox({ specs: "test/editor/suite/picture.ts", settings: SETTINGS });
cpSync("examples", sandbox.workspace, { recursive: true });
await launch({ ...sandbox, env: { ...sandbox.env, TAINTLINT_PICTURE: resolve("docs/images/editor.png") } });
