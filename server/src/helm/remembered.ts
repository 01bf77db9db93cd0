/** Longer texts rarely come twice. */
const LONGEST = 2000;

/**
 * A function of a text alone, which works each answer out once. Charts say the same things over and over, and so do the
 * renderings of one template. It starts afresh once it holds `most` answers.
 */
export function remembered<T>(work: (text: string) => T, most: number): (text: string) => T {
  const answers = new Map<string, T>();
  return (text) => {
    if (text.length > LONGEST) return work(text);
    const known = answers.get(text);
    if (known !== undefined) return known;
    // A slice would keep the whole of its file in memory.
    const copy = ` ${text}`.slice(1);
    const answer = work(copy);
    if (answers.size >= most) answers.clear();
    answers.set(copy, answer);
    return answer;
  };
}
