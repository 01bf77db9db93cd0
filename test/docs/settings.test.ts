import { expect, test } from "vitest";
import { fileSource } from "../../server/src/base/source";
import { CONFIG_SCHEMA, readConfig } from "../../server/src/project/config";
import { RULE_IDS } from "../../server/src/rules";
import { codeLines, inAllPages, pageOf, type Page } from "./pages";

const SETTING = `(${Object.keys(CONFIG_SCHEMA.properties ?? {}).join("|")}):`;
const SETTINGS_BLOCK = new RegExp(String.raw`^(# \.taintlint\.ya?ml\n|(#.*\n)*${SETTING})`);
const SETTINGS_SPAN = new RegExp(`^${SETTING} `);
const IGNORED = /(?<=taintlint-ignore(-file)? +)[a-z][\w-]*(,? +[a-z][\w-]*)*/g;

function settingsIn({ blocks, spans }: Page) {
  return [
    ...blocks.filter(({ language, text }) => language === "yaml" && SETTINGS_BLOCK.test(text)).map(({ text }) => text),
    ...spans.filter((span) => SETTINGS_SPAN.test(span)),
  ];
}

/** The charts that a sample names are made up, so any folder passes for one. */
function mistakesIn(page: Page) {
  const load = (text: string) =>
    readConfig(
      () => fileSource(".taintlint.yaml", text),
      () => true,
    );
  return settingsIn(page).flatMap((text) => load(text).mistakes.map(({ message }) => message));
}

function ignoredRules(page: Page) {
  return codeLines(page).flatMap((line) => (line.match(IGNORED) ?? []).flatMap((ids) => ids.split(/[, ]+/)));
}

const unknownRules = (page: Page) => ignoredRules(page).filter((id) => !RULE_IDS.includes(id));

test("every sample of settings loads", () => {
  expect(inAllPages(settingsIn)).not.toEqual([]);
  expect(inAllPages(mistakesIn)).toEqual([]);
});

test("every ignore comment names rules that exist", () => {
  expect(inAllPages(ignoredRules)).not.toEqual([]);
  expect(inAllPages(unknownRules)).toEqual([]);
});

test("a wrong setting or rule is noticed", () => {
  const blocks = [
    "# .taintlint.yaml\nrulez: {}",
    "rules:\n  no-rule: off",
    "# taintlint-ignore taint-type, gone -- why",
  ];
  const text = blocks.map((block) => `\`\`\`yaml\n${block}\n\`\`\`\n`).join("");
  const page = pageOf("page.md", `${text}\`kubernetesVersion: new\``);
  expect(mistakesIn(page)).toEqual(
    ["rulez", "no-rule", "kubernetesVersion"].map((word) => expect.stringContaining(word)),
  );
  expect(unknownRules(page)).toEqual(["gone"]);
});
