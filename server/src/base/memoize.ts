/** Longer texts rarely come twice. */
const LONGEST = 2000;

/**
 * Caches a function of a text, for texts that come over and over, as the lines of charts and of their output do. The
 * cache is emptied once it holds `most` answers.
 */
export function memoizeByText<T>(work: (text: string) => T, most: number): (text: string) => T {
  const answers = new Map<string, T>();
  return (text) => {
    if (text.length > LONGEST) return work(text);
    const known = answers.get(text);
    if (known !== undefined) return known;
    const copy = copyOf(text);
    const answer = work(copy);
    if (answers.size >= most) answers.clear();
    answers.set(copy, answer);
    return answer;
  };
}

/** For text that is kept. A slice, or a string that is joined from one, would keep the whole of its file in memory. */
export function copyOf(text: string): string {
  return ` ${text}`.slice(1);
}

/** Caches a function of an immutable object, such as a node of a parsed file, for as long as that object lives. */
export function memoizeByIdentity<Key extends object, Result>(compute: (key: Key) => Result): (key: Key) => Result {
  const results = new WeakMap<Key, Result>();
  return (key) => {
    const known = results.get(key);
    if (known !== undefined) return known;
    const result = compute(key);
    results.set(key, result);
    return result;
  };
}

/** Keeps only the latest result, for large ones that are asked for a few times in a row. */
export function memoizeLatest<Key extends object, Result>(compute: (key: Key) => Result): (key: Key) => Result {
  let latest: { readonly key: Key; readonly result: Result } | undefined;
  return (key) => (latest?.key === key ? latest : (latest = { key, result: compute(key) })).result;
}

/** Does the work at the first call, if there is one. */
export function once<T>(work: () => T): () => T {
  let result: { readonly value: T } | undefined;
  return () => (result ??= { value: work() }).value;
}
