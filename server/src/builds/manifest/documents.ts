// Splits a file into its YAML documents, and parses those that pass a keyword test.
import type { Source } from "../../base/source";
import { mentionsList } from "../../catalog/keywords";
import { parseTree } from "../../lang/yaml/parse";
import { documentsOf } from "../../lang/yaml/reader";
import type { ParseFailure, Tree } from "../../lang/yaml/tree";
import type { Project } from "../project";

export const CRD = /^kind:[ \t]*["']?CustomResourceDefinition\b/m;

export interface ParsedDocument {
  readonly source: Source;
  readonly tree: Tree | ParseFailure;
}

type Trees = Map<string, ParsedDocument["tree"] | undefined>;

/** The documents that are worth a parse. A CRD only describes lists, and is often huge. */
export function matchingDocuments(source: Source | undefined, matters = mentionsList): Source[] {
  const documents = source && matters(source.text) ? documentsOf(source) : [];
  const isWhole = (text: string): boolean => text.length === source?.text.length;
  return documents.filter(({ text }) => !CRD.test(text) && (isWhole(text) || matters(text)));
}

/** The trees are cached by their text, so an edit to one document leaves the file's others parsed. */
export function parsedDocuments(file: string, project: Project, matters = mentionsList): ParsedDocument[] {
  const sources = matchingDocuments(project.read(file), matters);
  if (sources.length === 0) return [];
  const trees = project.memo<Trees>(`documents:${file}`, (previous) => {
    const whole = project.read(file);
    return new Map((whole ? documentsOf(whole) : []).map(({ text }) => [text, previous?.get(text)]));
  });
  return sources.map((source) => {
    // The strings of a tree are slices. Without a copy, each kept tree would hold an old version of the whole file.
    const tree = trees.get(source.text) ?? parseTree(structuredClone(source.text));
    trees.set(source.text, tree);
    return { source, tree };
  });
}
