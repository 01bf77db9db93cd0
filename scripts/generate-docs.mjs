// Writes the rule reference, the list of what is supported and the JSON schema of .taintlint.yaml from the source.
// With --check, only compares.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { build } from "esbuild";
import { format, resolveConfig } from "prettier";

const contents = `
  export { RULES, rulePage } from "./server/src/rules";
  export { SUPPORTED_PAGE } from "./scripts/supported-page";
  export { CONFIG_SCHEMA } from "./server/src/project/config";`;
const outfile = "node_modules/.cache/taintlint-docs.cjs";
await build({ stdin: { contents, resolveDir: "." }, bundle: true, platform: "node", outfile, logLevel: "warning" });
const { RULES, rulePage, SUPPORTED_PAGE, CONFIG_SCHEMA } = createRequire(import.meta.url)(`../${outfile}`);

const reference = `# Rules

<!-- Generated from server/src/rules by "npm run docs". -->

An **error** is something that a real tool refuses, or silently drops. A **warning** works today and will bite. An **info**
is worth a look. \`taintlint explain RULE\` prints a rule's section, and [configuration](configuration.md) changes its severity.

| Rule | Severity | Reports |
| --- | --- | --- |
${RULES.map(({ id, severity, summary }) => `| [${id}](#${id}) | ${severity} | ${summary} |`).join("\n")}

${RULES.map((rule) => rulePage(rule, "##")).join("\n")}`;

const generated = {
  "docs/rules.md": reference,
  "docs/supported.md": SUPPORTED_PAGE,
  "server/taintlint.schema.json": JSON.stringify(CONFIG_SCHEMA),
};
for (const [filepath, raw] of Object.entries(generated)) {
  const text = await format(raw, { ...(await resolveConfig(filepath)), filepath });
  if (!process.argv.includes("--check")) writeFileSync(filepath, text);
  else if (!existsSync(filepath) || readFileSync(filepath, "utf8") !== text) {
    console.error(`${filepath} is out of date. Run "npm run docs".`);
    process.exitCode = 1;
  }
}
