// Text that would still spell the old key after a rename, in a file of any kind.
import { groupBy } from "../../base/collections";
import { contains, type Span } from "../../base/span";
import { inSlices } from "../../project/slices";
import type { Workspace } from "../../project/workspace";
import { literally } from "../mentions";
import { isHclFile } from "../outline";
import { Carriers } from "./carriers";
import { mayBeAboutNodes, mayBeKey } from "./doubt";
import { LIST_WORD } from "./names";
import { isBuildOutput, isOtherCluster } from "./reach";

/** Prose, records of what was, and what is no text. Nothing is deployed from these. */
const INERT =
  /\.(mdx?|markdown|rst|adoc|html?|log|tfstate(\..*)?|lock|sum|svg|drawio|excalidraw|png|jpe?g|gif|pdf|t?gz|zip|jar)$|[\\/](README|CHANGELOG|LICENSE|NOTES|NOTICE)(\.txt|\.md\.\w+)?$/i;

/** The places that may be the key, but for those that are `settled`. The first of `reached` is where the user is. */
export async function leftoversOf(
  key: string,
  settled: readonly Span[],
  reached: readonly string[],
  workspace: Workspace,
): Promise<Span[]> {
  const [near = ""] = reached;
  const pattern = wholeWord(key);
  const [sources, spelling] = [new Map<string, string>(), new Set<string>()];
  await inSlices(filesToSearch(reached, workspace), (file) => {
    const text = workspace.textOf(file);
    if (isHclFile(file) || LIST_WORD.test(text)) sources.set(file, text);
    if (text.search(pattern) >= 0) spelling.add(file);
  });
  for (const file of spelling) if (await isOtherCluster(file, near, workspace)) spelling.delete(file);

  let known: Carriers | undefined;
  const carriers = (): Carriers => (known ??= new Carriers(sources));
  const settledIn = groupBy(settled, ({ file }) => file);
  const leftovers: Span[] = [];
  const documents = [...spelling].flatMap((file) => documentsOf(file, workspace.textOf(file)));
  await inSlices(documents, ({ file, offset, text }) => {
    for (const { 0: found, index } of mayBeAboutNodes(text) ? text.matchAll(pattern) : []) {
      const at = { file, start: offset + index, end: offset + index + found.length };
      if (settledIn.get(file)?.some((each) => contains(each, at))) continue;
      if (mayBeKey({ file, start: index, end: index + found.length }, text, carriers)) leftovers.push(at);
    }
  });
  return leftovers;
}

/** One for any file but YAML. */
function documentsOf(file: string, text: string): { file: string; offset: number; text: string }[] {
  const markers = /\.ya?ml$/i.test(file) ? [...text.matchAll(/^---/gm)] : [];
  const starts = [0, ...markers.map(({ index }) => index)];
  return starts.map((offset, index) => ({ file, offset, text: text.slice(offset, starts[index + 1]) }));
}

function filesToSearch(reached: readonly string[], workspace: Workspace): string[] {
  const { files, scopes } = workspace;
  const scope = scopes.of(reached[0] ?? "");
  const all = files.walk(scope.root, (path, isDirectory) =>
    isDirectory ? scope.deep && !isBuildOutput(path, workspace) : !INERT.test(path),
  );
  return [...new Set([...reached, ...all])].filter(
    (file) => !scopes.of(file).excludes(file) && !workspace.isVendored(file),
  );
}

/** Also as in `kubectl taint node a spot-`, in `${KEY:-spot}`, and with its dots escaped for a pattern. */
function wholeWord(key: string): RegExp {
  const spelt = key
    .split(".")
    .map(literally)
    .join(String.raw`\\{0,2}\.`);
  return new RegExp(String.raw`(?<!\w|[\w}][./-]|[./$]|--)${spelt}(?!\w|[./-][\w$%{*]|/)`, "g");
}
