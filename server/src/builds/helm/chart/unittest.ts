// The files of helm-unittest. They are never deployed, and their values are often wrong on purpose.
import { dirname, resolve } from "node:path";
import picomatch from "picomatch/posix";
import { orUndefined } from "../../../base/limits";
import { relativePath } from "../../../base/paths";
import { mayPause } from "../../../base/pause";
import { isString, itemsAt } from "../../../base/value";
import { readDocuments } from "../../../lang/yaml/reader";
import { fileText, sourceOf, type Project } from "../../project";
import { YAML_FILE } from "./files";

const SNAPSHOT = /[\\/]__snapshot__[\\/][^\\/]+\.snap$/;
const SUITE_FIELDS = [/^["']?tests["']?:/m, /\basserts["']?:/];

export function isSuiteOrSnapshot(file: string, project: Project): boolean {
  return SNAPSHOT.test(file) || (YAML_FILE.test(file) && isSuite(file, project));
}

/** Whether a suite lists the file under `values`. The first call reads every YAML file in scope. */
export function isGivenToSuite(file: string, project: Project): boolean {
  const { paths, globs } = project.memo("unittest-values", () => {
    const all = project.find(YAML_FILE).flatMap((suite) => (isSuite(suite, project) ? valuesOf(suite, project) : []));
    const patterns = new Set(all.filter((path) => path.includes("*")).map((path) => relativePath(project.root, path)));
    return { paths: new Set(all), globs: [...patterns].map((pattern) => picomatch(pattern)) };
  });
  return paths.has(file) || globs.some((isMatch) => isMatch(relativePath(project.root, file)));
}

/** A suite may have any name, and be a template itself, so its fields tell. */
function isSuite(file: string, project: Project): boolean {
  return project.memoData(`unittest-suite:${file}`, () => {
    mayPause();
    const text = fileText(file, project);
    return text.includes("asserts") && SUITE_FIELDS.every((field) => field.test(text));
  });
}

/** Those of the whole suite, and those of each test. */
function valuesOf(suite: string, project: Project): string[] {
  return project.memoData(`unittest-values:${suite}`, () => {
    const source = sourceOf(suite, project);
    const documents = source?.text.includes("values") ? orUndefined(() => readDocuments(source)) : [];
    return (documents ?? [])
      .flatMap((document) => [document, ...itemsAt(document, "tests")])
      .flatMap((holder) => itemsAt(holder, "values").filter(isString))
      .map(({ text }) => resolve(dirname(suite), text));
  });
}
