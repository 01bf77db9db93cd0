// The answer of `taintlint why`, below the grid.
import type { Why } from "../../server/src/placement/why";
import { accountOf, type Line, type PoolAccount } from "../../server/src/placement/why-words";
import type { ShownWhy } from "../src/placement/messages";
import { button, element, link, redraw, symbol, type Child } from "./dom";
import { SYMBOLS } from "./squares";

const NOBODY =
  "No workload is found there. It may have been moved, renamed or excluded, or its file may have an error.";

/** One list of a shared module may serve hundreds. */
const MOST_ANSWERS = 20;

export interface WhyHost {
  readonly open: (place: number) => void;
  readonly closed: () => void;
}

export class WhyView {
  private labels: ShownWhy["labels"] = [];
  private readonly content = element("div", "answers");
  /** Gets the focus back. */
  private origin: Element | null = null;

  constructor(
    private readonly section: HTMLElement,
    private readonly host: WhyHost,
  ) {
    const close = button("Close", () => this.close(), "Close the answer");
    close.className = "close";
    section.append(close, this.content);
    section.addEventListener("keydown", ({ key }) => key === "Escape" && this.close());
  }

  /** `isNew` is false for an answer that only follows an edit. */
  show({ answers, labels, isNew }: ShownWhy): void {
    if (!isNew && this.section.hidden) return;
    this.labels = labels;
    const shown = answers.slice(0, MOST_ANSWERS).map((why) => this.answer(why));
    const rest = answers.length - shown.length;
    const end =
      rest > 0 ? `${rest} more are not shown. Ask from a square of the grid.` : shown.length > 0 ? "" : NOBODY;
    redraw(this.content, [...shown, ...(end ? [element("p", "", end)] : [])]);
    if (!isNew) return;
    if (this.section.hidden) this.origin = document.activeElement;
    this.section.hidden = false;
    this.section.scrollTop = 0;
    // The user may have gone back to typing meanwhile.
    if (document.hasFocus()) this.section.focus();
  }

  /** False if there is no answer to look at. */
  focus(): boolean {
    if (!this.section.hidden) this.section.focus();
    return !this.section.hidden;
  }

  close(): void {
    if (this.section.hidden) return;
    const hadFocus = this.section.contains(document.activeElement);
    this.section.hidden = true;
    if (hadFocus && this.origin instanceof HTMLElement) this.origin.focus();
    this.host.closed();
  }

  /** The advice comes before the pools, of which there may be more than are in sight. */
  private answer(why: Why<number>): HTMLElement {
    const { title, about, headline, pools, advice, notes } = accountOf(why);
    const steps = advice.map(({ code, ...line }) => {
      const lines = code.map((text) => element("div", "", text));
      return element("div", "advice", ...this.line(line), ...(code.length > 0 ? [element("pre", "", ...lines)] : []));
    });
    return element(
      "article",
      "",
      element("h2", "", ...this.line(title)),
      ...about.map((line) => element("p", "", ...this.line(line))),
      element("p", "", headline),
      ...steps,
      element("ul", "pools", ...pools.map((pool) => this.pool(pool))),
      ...notes.map((note) => element("p", "aside", note)),
    );
  }

  private pool({ text, at, verdict, label, reasons }: PoolAccount<number>): HTMLElement {
    const head = element("div", verdict, symbol(SYMBOLS[verdict]), link(text, at, this.host.open), `: ${label}`);
    return element("li", "", head, element("ul", "", ...reasons.map((line) => element("li", "", ...this.line(line)))));
  }

  private line({ text, at }: Line<number>): Child[] {
    return at === undefined ? [text] : [`${text} `, link(this.labels[at] ?? "", at, this.host.open)];
  }
}
