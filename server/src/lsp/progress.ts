// Tells the client how far long work has come, and when its result is out of date.
import {
  LSPErrorCodes,
  ResponseError,
  type CancellationToken,
  type Connection,
  type ProgressToken,
  type WorkDoneProgressReporter,
} from "vscode-languageserver";
import type { OnProgress } from "../project/slices";

/** Work that is over sooner shows no progress, unless the client has asked for it. */
const SHOW_AFTER_MS = 500;

/** Of the request that long work is done for. */
export interface RequestTokens {
  readonly token?: CancellationToken;
  readonly workDoneToken?: ProgressToken;
}

/** Runs long work, shows how far it is, and ends it when the request or the progress is cancelled. */
export async function withProgress<T>(
  { window }: Connection,
  title: string,
  { token, workDoneToken }: RequestTokens,
  work: (onProgress: OnProgress) => Promise<T>,
): Promise<T> {
  let reporter: WorkDoneProgressReporter | undefined;
  let [isOver, ownToken, shown]: [boolean, CancellationToken?, number?] = [false];
  const begin = (made: WorkDoneProgressReporter): void => {
    (reporter = made).begin(title, 0, undefined, true);
    if (isOver) made.done();
  };
  const offer = async (): Promise<void> => {
    const made = await window.createWorkDoneProgress();
    ownToken = made.token;
    begin(made);
  };
  // A client that refuses to show progress still gets its result.
  const timer =
    workDoneToken === undefined ? setTimeout(() => void offer().catch(() => undefined), SHOW_AFTER_MS) : undefined;
  if (workDoneToken !== undefined) begin(window.attachWorkDoneProgress(workDoneToken));
  try {
    return await work((done, total) => {
      if (token?.isCancellationRequested || ownToken?.isCancellationRequested) throw new Cancelled();
      // LSP wants it to rise steadily, also when the work starts over.
      const percentage = Math.floor((100 * done) / Math.max(total, 1));
      if (reporter && percentage > (shown ?? 0)) reporter.report((shown = percentage), `${done} of ${total} files`);
    });
  } finally {
    isOver = true;
    clearTimeout(timer);
    reporter?.done();
  }
}

export class Cancelled extends ResponseError {
  constructor() {
    super(LSPErrorCodes.RequestCancelled, "Cancelled.");
  }
}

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
