// The two ESLint rules about imports. They go by the file that an import leads to, however its path is spelt.
import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import ts from "typescript";

const ROOT = fileURLToPath(new URL("..", import.meta.url));

/** Each form of import, type imports and re-exports included, has a `source`. */
const IMPORT =
  ":matches(ImportDeclaration, ExportAllDeclaration, ExportNamedDeclaration[source], ImportExpression, TSImportType)";

const nameOf = (path) => relative(ROOT, path).replaceAll(sep, "/");
const exists = (name) => existsSync(resolve(ROOT, name));

/** A file, by its path from the project's root, or else a module's name as it is written. */
function targetOf(specifier, importer) {
  if (!specifier.startsWith(".")) return specifier;
  const name = nameOf(resolve(ROOT, dirname(importer), specifier)).replace(/\.[jt]s$/, "");
  return [`${name}.ts`, `${name}/index.ts`].find(exists) ?? name;
}

/** The option lists what may be imported: files, modules, and folders or packages that end in "/". */
const only = {
  meta: { schema: [{ type: "array", items: { type: "string" } }] },
  create: ({ filename, options: [allowed], report }) => ({
    [IMPORT]({ source }) {
      const importer = nameOf(filename);
      const target = typeof source.value === "string" ? targetOf(source.value, importer) : "a computed name";
      if (allowed.some((each) => each === target || (each.endsWith("/") && target.startsWith(each)))) return;
      report({ node: source, message: `${importer} may not import ${target}. See eslint.config.mjs.` });
    },
  }),
};

// An editor keeps this module loaded while files change.
const known = new Map();

/** It only scans the text, and parses nothing. */
function importsOf(file) {
  const modified = statSync(resolve(ROOT, file), { throwIfNoEntry: false })?.mtimeMs;
  if (modified === undefined) return [];
  if (known.get(file)?.modified !== modified) {
    const text = readFileSync(resolve(ROOT, file), "utf8");
    const { importedFiles } = ts.preProcessFile(text);
    const own = importedFiles.filter(({ fileName }) => fileName.startsWith("."));
    known.set(file, { modified, files: own.map(({ fileName }) => targetOf(fileName, file)) });
  }
  return known.get(file).files;
}

/** An import of types alone closes a cycle too. */
const noCycle = {
  create({ filename, report }) {
    const importer = nameOf(filename);
    const innocent = new Set();
    const wayBackFrom = (start) => {
      const ways = new Map([[start, [importer, start]]]);
      for (const [file, way] of ways) {
        if (file === importer) return way;
        for (const next of importsOf(file)) if (!ways.has(next) && !innocent.has(next)) ways.set(next, [...way, next]);
      }
      for (const file of ways.keys()) innocent.add(file);
      return undefined;
    };
    return {
      [IMPORT]({ source }) {
        if (!String(source.value).startsWith(".")) return;
        const way = wayBackFrom(targetOf(source.value, importer));
        if (way) report({ node: source, message: `Import cycle: ${way.join(" → ")}.` });
      },
    };
  },
};

export default { rules: { only, "no-cycle": noCycle } };
