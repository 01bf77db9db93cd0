// Shortens texts so that they can still be told apart: "tpcds…gluten…amd64" where an ellipsis at the end gives "tpcds-benc…".

const IN_WORD = /[\p{L}\p{M}\p{N}]/u;

/** Where each text of a set first differs from each of the others. */
export class Peers {
  private readonly sorted: readonly string[];
  /** For each of `sorted`, how many characters it starts with that the one before starts with too. */
  private readonly shared: readonly number[];

  constructor(texts: Iterable<string>) {
    this.sorted = [...new Set(texts)].sort();
    const letters = this.sorted.map((text) => Array.from(text));
    this.shared = letters.map((own, index) => {
      const first = own.findIndex((letter, at) => letter !== letters[index - 1]?.[at]);
      return first < 0 ? own.length : first;
    });
  }

  /** Positions of characters, the last first, since that one sets the text apart from those most like it. */
  forksOf(text: string): number[] {
    const index = this.sorted.indexOf(text);
    const forks = new Set<number>();
    for (const way of [this.shared.slice(index + 1), this.shared.slice(1, index + 1).reverse()]) {
      let least = Infinity;
      for (const length of way) forks.add((least = Math.min(least, length)));
    }
    return [...forks].sort((a, b) => b - a);
  }
}

/**
 * The most of `text` that `fits`. The words at its `forks` go last. Other room is given to its first `lead` characters,
 * and then to the end of the path that follows them, in whole names.
 */
export function abbreviate(
  text: string,
  forks: readonly number[],
  fits: (text: string) => boolean,
  lead = Infinity,
): string {
  if (fits(text)) return text;
  const letters = Array.from(text);
  const first = byWorth(letters, forks, lead);
  const ends = [...letters.keys()].filter((at) => letters[at] === "/" || letters[at - 2] === "·").reverse();
  const steps = first.length + ends.length;
  const after = (step: number): string => {
    const end = [...letters.keys()].slice(ends[step - first.length - 1] ?? letters.length);
    return keeping(letters, [...first.slice(0, step), ...end]);
  };
  let [least, most] = [1, steps];
  while (least < most) {
    const step = Math.ceil((least + most) / 2);
    if (fits(after(step))) least = step;
    else most = step - 1;
  }
  return after(least);
}

/** Positions, each once. The words at the forks take turns, so that each gets a share of scant room. */
function byWorth(letters: readonly string[], forks: readonly number[], lead: number): number[] {
  const words = [...forks, 0].map((fork) => wordAt(letters, fork));
  const turns = words.flatMap((word) => word.map((position, turn) => ({ position, turn })));
  const inTurns = turns.sort((a, b) => a.turn - b.turn).map(({ position }) => position);
  return [...new Set([...inTurns, ...letters.slice(0, lead).keys()])];
}

/** The positions of a word: the fork itself, then back to the word's start, then on to its end. */
function wordAt(letters: readonly string[], fork: number): number[] {
  const isInWord = (position: number): boolean => IN_WORD.test(letters[position] ?? "");
  // A text that is the start of another is known by its end.
  const at = Math.min(fork, letters.length - 1);
  const positions = [at];
  for (let before = at - 1; isInWord(before + 1) && isInWord(before); before--) positions.push(before);
  let after = at + 1;
  if (!isInWord(at)) while (after < letters.length && !isInWord(after)) positions.push(after++);
  while (isInWord(after)) positions.push(after++);
  return positions;
}

/** One character takes no more room than the ellipsis for it would. */
function keeping(letters: readonly string[], positions: readonly number[]): string {
  const kept = new Set([-1, ...positions, letters.length]);
  const shown = (letter: string, at: number): string =>
    kept.has(at) || (kept.has(at - 1) && kept.has(at + 1)) ? letter : kept.has(at - 1) ? "…" : "";
  return letters.map(shown).join("");
}
