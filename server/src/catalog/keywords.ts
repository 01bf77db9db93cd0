// Keyword tests: whether a text may hold a list, or install a chart. They only spare the parse of text that cannot matter.
import { memoizeByText } from "../base/memoize";
import { nearest } from "../base/spelling";
import type { ListKind } from "./dialects";

const LIST_NAMES = ["tolerations", "taints", "registerWithTaints"];

/** The name of a list, spelt right or in the singular. */
const PLAIN = /tolerat|taint/i;

/** Keys that may be a misspelt list name. Each keeps the first or the last letters of it. */
const CANDIDATE = String.raw`\b(t[a-z]{3,12}|[a-z]{1,8}(?:tions|ints)|registerWith[a-z]{3,8})`;
/** It looks back from the sign after a key, since a text has fewer of those than of words. */
const CANDIDATE_KEY = new RegExp(String.raw`[:={[](?<=${CANDIDATE}(?:["']?[ \t]*[:={]|\[(?=\d)))`, "gi");
/** The same few keys, such as `type` and `template`, come up in every file. */
const isNear = memoizeByText((key) => nearest(key, LIST_NAMES) !== undefined, 2000);

/** The list that an input is named for, as `extraTolerations` and `startup_taints` are. */
export function listKindOf(name: string): ListKind | undefined {
  if (/tolerations$/i.test(name)) return "tolerations";
  return /(^|[_-])taints$|Taints$/.test(name) ? "taints" : undefined;
}

/** A word where code has names and prose has none: as a key, a block label or a flag, or alone on its line. */
const KEY = /(?:^[ \t-]*|[{[,(][ \t]*|["']|--)(\w[\w-]{0,80})(?=["']?[ \t]*(?:[:={[]|\r?$))/gm;
const OTHER_WORD = /taint(ed|ing|lint|y)|tolerat(e|ing)/i;
/** As in `.Values.tolerations`, `var.node_taints` and `/spec/taints`. */
const PATH = /(\.[\w-]{0,80}|\/spec\/[\w/]{0,80})(toleration|taint)s?(?![a-z-])/i;
const COMMENT = /(?:^|[ \t])(?:#|\/\/ ).*/gm;

/** For text that cannot be parsed: whether a list is written or read in it. Comments and prose do not count. */
export function holdsList(text: string): boolean {
  if (!mentionsList(text)) return false;
  const code = text.replace(COMMENT, "");
  for (const [, key = ""] of code.matchAll(KEY)) if (mentionsList(`${key}:`) && !OTHER_WORD.test(key)) return true;
  return PATH.test(code);
}

/** Whether text may hold a list, even a misspelt one. Thousands of times cheaper than parsing it. */
export function mentionsList(text: string): boolean {
  if (PLAIN.test(text)) return true;
  CANDIDATE_KEY.lastIndex = 0;
  // Admission webhooks and policies are full of `operations`, a near neighbour.
  for (let key; (key = CANDIDATE_KEY.exec(text)?.[1]);) if (key !== "operations" && isNear(key)) return true;
  return false;
}

/** As in `tolerations: { key: a }`, on one line or several. */
const LIST_AS_MAP =
  /([tT]olerations|[tT]aints)["']?:\s*(#.*\n\s*)*(\{\s*)?["']?(key|operator|value|effect|tolerationSeconds)["']?:/;

export function writesListAsMap(text: string): boolean {
  return LIST_AS_MAP.test(text);
}

export const HELMFILE = /^["']?releases["']?:/m;
const APPLICATION = /\bkind["']?:[ \t]*["']?Application(Set)?\b/;
const HELM_RELEASE = /\bkind["']?:[ \t]*["']?HelmRelease\b/;

/** Whether text may tell helmfile, Argo CD or Flux to install a chart. */
export function mayInstall(text: string): boolean {
  return (
    (text.includes("releases") && HELMFILE.test(text) && /\b(chart|inherit)\b/.test(text)) ||
    (text.includes("Application") && APPLICATION.test(text) && /\bhelm["']?:/.test(text)) ||
    (text.includes("GitRepository") && HELM_RELEASE.test(text))
  );
}
