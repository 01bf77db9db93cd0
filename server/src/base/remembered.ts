// Functions that work each answer out once.

/** Longer texts rarely come twice. */
const LONGEST = 2000;

/**
 * A function of a text alone, for texts that come over and over, as the lines of charts and of their renderings do. It
 * starts afresh once it holds `most` answers.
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

/** For a function of something that never changes, such as a node of a parsed file. Results go when it does. */
export function byIdentity<Key extends object, Result>(compute: (key: Key) => Result): (key: Key) => Result {
  const results = new WeakMap<Key, Result>();
  return (key) => {
    const known = results.get(key);
    if (known !== undefined) return known;
    const result = compute(key);
    results.set(key, result);
    return result;
  };
}

/** For work that may never be asked for. */
export function once<T>(work: () => T): () => T {
  let result: { readonly value: T } | undefined;
  return () => (result ??= { value: work() }).value;
}
