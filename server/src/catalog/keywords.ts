import { remembered } from "../values/remembered";
import { nearest } from "../values/spelling";
import type { ListKind } from "./dialects";

const LIST_NAMES = ["tolerations", "taints", "registerWithTaints"];

/** Spelt right, or a singular. */
const PLAIN = /tolerat|taint/i;

/** Keys that a slip may have made of a list's name. Each keeps the first or the last letters of it. */
const CANDIDATE_KEY = /\b(?:t[a-z]{3,12}|[a-z]{1,8}(?:tions|ints)|registerWith[a-z]{3,8})(?=["']?[ \t]*[:={]|\[\d)/gi;

/** The same few keys, such as `type` and `template`, come up in every file. */
const isNear = remembered((key) => nearest(key, LIST_NAMES) !== undefined, 2000);

/** The list that an input is named for, as `extraTolerations` and `startup_taints` are. */
export function listKindOf(name: string): ListKind | undefined {
  if (/tolerations$/i.test(name)) return "tolerations";
  return /(^|[_-])taints$|Taints$/.test(name) ? "taints" : undefined;
}

/** Whether text may hold a list, even a misspelt one. Thousands of times cheaper than parsing it. */
export function mentionsList(text: string): boolean {
  if (PLAIN.test(text)) return true;
  // Admission webhooks and policies are full of `operations`, a near neighbour.
  return text.match(CANDIDATE_KEY)?.some((key) => key !== "operations" && isNear(key)) ?? false;
}
