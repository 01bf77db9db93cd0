import type { Watcher } from "../project/slices";

const SHOW_AFTER_MS = 500;
const REDRAW_MS = 100;

/** While long work runs, one line on a terminal says how far it is. A pipe or a CI log gets nothing. */
export async function withProgressLine<T>(activity: string, work: (watcher: Watcher) => Promise<T>): Promise<T> {
  const { stderr } = process;
  let [due, isShown] = [
    stderr.isTTY && process.env.TERM !== "dumb" ? performance.now() + SHOW_AFTER_MS : Infinity,
    false,
  ];
  const draw = (line: string): void => {
    stderr.cursorTo(0);
    stderr.clearLine(0);
    stderr.write(line);
  };
  try {
    return await work((done, total) => {
      if (performance.now() < due) return;
      [due, isShown] = [performance.now() + REDRAW_MS, true];
      draw(`${activity} ${done} of ${total} files`);
    });
  } finally {
    if (isShown) draw("");
  }
}
