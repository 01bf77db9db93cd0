// The licences of the packages that esbuild has put into the bundles.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const LEGAL_FILE = /^(licen[cs]e|copying|notice|thirdpartynotices)/i;

/** `inputs` are the paths that esbuild has read. Throws for a package that comes with no licence. */
export function noticesFor(inputs) {
  const folders = inputs.flatMap((input) => {
    const folder = PACKAGE_FOLDER.exec(input)?.[0];
    if (folder === undefined) return [];
    // A minified file is a bundle itself, whose parts esbuild does not see.
    return input.endsWith(".min.js") ? withDependencies(resolve(folder)) : [resolve(folder)];
  });
  const notices = new Set([...new Set(folders)].map(noticeOf));
  return ["taintlint includes these packages, each under its own licence.\n", ...[...notices].sort()].join("\n");
}

function withDependencies(folder) {
  const searched = createRequire(join(folder, "package.json")).resolve.paths("a-package");
  const find = (name) => searched.map((modules) => join(modules, name)).find((path) => existsSync(path));
  return [
    folder,
    ...Object.keys(manifestOf(folder).dependencies ?? {}).flatMap((name) => withDependencies(find(name))),
  ];
}

function noticeOf(folder) {
  const { name, version, license } = manifestOf(folder);
  const files = readdirSync(folder).filter((file) => LEGAL_FILE.test(file));
  if (files.length === 0) throw new Error(`${name} is bundled, but comes with no licence file.`);
  const texts = files.sort().map((file) => readFileSync(join(folder, file), "utf8").replaceAll("\r\n", "\n").trim());
  return `${"=".repeat(80)}\n${name} ${version} (${license})\n\n${texts.join("\n\n")}\n`;
}

function manifestOf(folder) {
  return JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
}
