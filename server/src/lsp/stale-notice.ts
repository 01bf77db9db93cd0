/** So that a view which follows edits never holds up typing. */
const PAUSE_MS = 300;

/** Tells a client, once for each answer and when edits have paused, that the answer may be out of date. */
export class StaleNotice {
  private isOwed = false;
  private timer?: NodeJS.Timeout;

  constructor(private readonly send: () => void) {}

  answered(): void {
    this.isOwed = true;
  }

  changed(): void {
    if (!this.isOwed) return;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.isOwed = false;
      this.send();
    }, PAUSE_MS).unref();
  }
}
