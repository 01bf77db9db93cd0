// "Did you mean": finds the word that a misspelt one stands for.
import { distance } from "fastest-levenshtein";

/** A word with its letter case and separators taken out: NO_SCHEDULE and NoSchedule fold to the same. */
export function fold(word: string): string {
  return word.toLowerCase().replace(/[\s_-]/g, "");
}

/** The one choice that `word` is most likely a misspelling of, if any is close. */
export function nearest(word: string, choices: readonly string[]): string | undefined {
  const folded = fold(word);
  const [best, second] = choices
    .map((choice) => ({ choice, edits: editsBetween(folded, fold(choice)) }))
    .filter(({ choice, edits }) => edits <= (choice.length > 5 ? 2 : 1))
    .sort((a, b) => a.edits - b.edits);
  return best && best.edits !== second?.edits ? best.choice : undefined;
}

/**
 * The nearest choice, unless a misspelt operator or effect may mean something else, or the opposite: `!Exists`,
 * `NEqual`, `PreferSchedule`, or `NoExecute-`, which is how kubectl removes a taint.
 */
export function surelyMeant(word: string, choices: readonly string[]): string | undefined {
  const choice = nearest(word, choices);
  if (choice === undefined || /[!~^<>=*?|/]|^\s*-|-\s*$/.test(word)) return undefined;
  const [written, meant] = [fold(word), fold(choice)];
  const negates = (text: string): boolean => /^(n|un)|no/.test(text);
  return negates(written) === negates(meant) || sorted(written) === sorted(meant) ? choice : undefined;
}

/** Whether a field's name is a `choice` with a prefix or suffix that negates or disables it: `noEffect`, `_tolerations`, `taints2`. */
export function isDisabledName(word: string, choice: string): boolean {
  const [before = "", after] = word.trim().toLowerCase().split(choice.toLowerCase());
  return after !== undefined && (/^(no|un|in|x|[^a-z])/.test(before) || /^[x\d_~!-]/.test(after));
}

function sorted(word: string): string {
  return word.split("").sort().join();
}

/** Two letters typed in the wrong order count as one edit, not two. */
function editsBetween(a: string, b: string): number {
  if (Math.abs(a.length - b.length) > 2) return Infinity;
  const edits = distance(a, b);
  return edits === 2 && sorted(a) === sorted(b) ? 1 : edits;
}
