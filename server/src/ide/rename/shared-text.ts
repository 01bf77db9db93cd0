// Finds other readers of a key's text. If one variable is both the key and a label, a rename would change the label too.
import { dirname, join, sep } from "node:path";
import { lineStart } from "../../base/lines";
import { contains, type Span } from "../../base/span";
import type { Origin } from "../../base/value";
import { mentionsList } from "../../catalog/keywords";
import { otherUsersOf } from "../../lang/hcl/evaluate/values";
import { ancestorsOf, spanOf } from "../../lang/hcl/syntax/walk";
import type { Workspace } from "../../project/workspace";
import { keySpanOf, type ListEntry } from "../entries";
import { escapeRegExp, matchesInCode } from "../mentions";
import { isHclFile, levelsAt } from "../outline";
import { mapAround } from "./untraced";

/** Terraform blocks that only show or test a value. */
const HARMLESS_BLOCKS = ["output", "variable", "check"];

const MAY_LOOK_UP = /\.(tf|tofu|ya?ml|tpl)$/;

/** The first place that reads the text of one of these keys, other than to pass it on to a list. */
export function otherReaderOf(uses: readonly ListEntry[], workspace: Workspace): { of: Span; at: Span } | undefined {
  const origins = uses.flatMap(({ entry }) => entry.key.field?.value.origin ?? []);
  const steps = origins.flatMap(({ span, trail = [] }) => [span, ...trail.map(({ at }) => at)]);
  const isOnTrail = (reader: Span): boolean => steps.some((step) => contains(step, reader));
  for (const { entry } of uses) {
    const [origin, of] = [entry.key.field?.value.origin, keySpanOf(entry)];
    if (!origin) continue;
    const text = workspace.textOf(of.file);
    // Whoever reads a taint, or a value that is named for one, means the taint.
    const isDedicated = contains(entry.written.origin.span, of) || isNamedForList(of, text);
    const readers = [
      ...aliasesOf(of, text),
      ...(isDedicated ? [] : [...inModules(origin), ...inTemplates(origin, workspace)]),
    ];
    const at = readers.find((reader) => !isOnTrail(reader));
    if (at) return { of, at };
  }
  return undefined;
}

/** The first place that looks the key up in a map that has it for the name of a field, as `local.taints.gpu` does. */
export function lookupOf(key: string, texts: readonly Span[], workspace: Workspace): Span | undefined {
  return texts.flatMap((at) => {
    const map = mapAround(at, workspace.textOf(at.file));
    if (map === undefined) return [];
    const lookup = new RegExp(String.raw`\.${escapeRegExp(map)}(\.|\["|, "| ")${escapeRegExp(key)}(?![\w/-])`, "g");
    const near = workspace.files.walk(dirname(at.file), (path, isDirectory) => isDirectory || MAY_LOOK_UP.test(path));
    return near.flatMap((file) => matchesInCode(lookup, file, workspace.textOf(file)));
  })[0];
}

function isNamedForList({ file, start }: Span, text: string): boolean {
  const names = levelsAt(text, start, isHclFile(file)).map(({ name }) => name);
  return [...names, text.slice(lineStart(text, start), start)].some((name) => mentionsList(`${name}:`));
}

function inModules(origin: Origin): Span[] {
  return otherUsersOf(origin).flatMap((user) => {
    const [top] = ancestorsOf(user);
    return top?.kind === "block" && HARMLESS_BLOCKS.includes(top.type) ? [] : spanOf(user);
  });
}

/** The actions of a chart that print the same value. */
function inTemplates({ trail = [] }: Origin, workspace: Workspace): Span[] {
  return trail.flatMap(({ at }) => {
    const folder = at.file.lastIndexOf(`${sep}templates${sep}`);
    const reference = /\.Values(\.\w+)+/.exec(workspace.textAt(at))?.[0];
    if (folder < 0 || reference === undefined) return [];
    const printing = String.raw`(?<!\{\{-?\s*(?:else )?(?:if|with) [^}]*)${escapeRegExp(reference)}(?![\w.])`;
    const templates = workspace.files.walk(
      join(at.file.slice(0, folder), "templates"),
      (path) => !path.endsWith(".txt"),
    );
    return templates.flatMap((file) => matchesInCode(new RegExp(printing, "g"), file, workspace.textOf(file)));
  });
}

function aliasesOf({ file, start, end }: Span, text: string): Span[] {
  const anchor = /&([^\s,[\]{}]+)\s+["']?[\w./-]+["']?$/.exec(text.slice(lineStart(text, start), end))?.[1];
  if (anchor === undefined) return [];
  return matchesInCode(new RegExp(String.raw`\*${escapeRegExp(anchor)}(?![\w./-])`, "g"), file, text);
}
