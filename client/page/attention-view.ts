// What stands above the grid: stranded workloads, pools without an agent, and gaps.
import { counted } from "../../server/src/base/display";
import { obstacleOf, titlesOf, type Attention, type ReachedGap } from "../../server/src/placement/attention";
import { blockersOf, fullName, taintName, type Grid } from "../../server/src/placement/grid";
import { button, element, link, redraw, symbol, type Child } from "./dom";

type Part = keyof Attention<number>;

/** A list starts with this many items, and a button adds ten times as many. */
const FIRST_ITEMS = 5;

const SYMBOLS: Readonly<Record<Part, string>> = { stranded: "✕", uncovered: "!", unplaced: "–", reasons: "?" };

const ALL_WELL = "No workload is stranded, no pool goes without an agent, and nothing is unknown.";

export interface AttentionHost {
  readonly open: (place: number) => void;
  /** With positions in the unfiltered grid. */
  readonly explain: (row: number, column?: number) => void;
}

export class AttentionView {
  /** What the user has opened or closed. */
  private readonly isOpen = new Map<Part, boolean>();
  /** How many items each list shows, where the user has asked for more. */
  private readonly lengths = new Map<string, number>();
  private draw = (): void => undefined;

  constructor(
    private readonly section: HTMLElement,
    private readonly host: AttentionHost,
  ) {}

  /** `isWhole` is false if a filter keeps a part of the grid out of `attention`. */
  update(grid: Grid<number>, attention: Attention<number>, isWhole: boolean): void {
    this.draw = () => {
      const groups = this.groupsOf(grid, attention);
      this.section.hidden = groups.length === 0 && !isWhole;
      redraw(this.section, groups.length > 0 ? groups : [element("p", "fits", symbol("✓"), ALL_WELL)]);
    };
    this.draw();
  }

  hide(): void {
    this.section.hidden = true;
  }

  private groupsOf(grid: Grid<number>, attention: Attention<number>): HTMLElement[] {
    const { stranded, uncovered, unplaced, reasons } = attention;
    const contents: Readonly<Record<Part, () => HTMLElement>> = {
      stranded: () => this.list("stranded", stranded, (row) => this.homeless(grid, row)),
      uncovered: () => this.list("uncovered", uncovered, ({ column, rows }) => this.uncovered(grid, column, rows)),
      unplaced: () => this.list("unplaced", unplaced, (row) => this.homeless(grid, row)),
      reasons: () =>
        this.list("reasons", reasons, ({ reason, remedy, gaps }) => [
          `${reason} `,
          element("span", "aside", remedy),
          this.list(reason, gaps, (gap) => this.gap(grid, gap)),
        ]),
    };
    const titles = Object.entries(titlesOf(attention)) as [Part, string | undefined][];
    const hints: Partial<Record<Part, string>> = { reasons: reasons[0]?.reason };
    return titles.flatMap(([part, title]) =>
      title === undefined ? [] : this.group(part, title, hints[part], contents[part]),
    );
  }

  /** What a rule reports starts open. A closed group has no content, and shows its `hint`. */
  private group(part: Part, title: string, hint: string | undefined, content: () => HTMLElement): HTMLElement {
    const isOpen = this.isOpen.get(part) ?? (part === "stranded" || part === "uncovered");
    const aside = hint === undefined || isOpen ? [] : [" ", element("span", "aside", hint)];
    const summary = element("summary", part, symbol(SYMBOLS[part]), title, ...aside);
    const group = element("details", "", summary, ...(isOpen ? [content()] : []));
    group.open = isOpen;
    summary.addEventListener("click", (event) => {
      event.preventDefault();
      this.isOpen.set(part, !isOpen);
      this.draw();
    });
    return group;
  }

  private list<Item>(id: string, items: readonly Item[], show: (item: Item) => Child[]): HTMLElement {
    const wanted = this.lengths.get(id) ?? FIRST_ITEMS;
    // The button would take the line of the one item that it hides.
    const length = items.length === wanted + 1 ? items.length : wanted;
    const lines = items.slice(0, length).map((item) => element("li", "", ...show(item)));
    const more = button(`Show more (${items.length - length} left)`, () => {
      this.lengths.set(id, length + 10 * FIRST_ITEMS);
      this.draw();
    });
    return element("ul", "", ...lines, ...(items.length > length ? [element("li", "", more)] : []));
  }

  private homeless({ workloads, pools }: Grid<number>, index: number): Child[] {
    const row = workloads[index];
    if (!row) return [];
    const name = link(fullName(row), row.at, this.host.open);
    const why = button("Why?", () => this.host.explain(index), `Why ${fullName(row)} fits no pool`);
    return [name, ` ${obstacleOf(row, pools)}. `, why, " ", element("span", "aside", row.file ?? "")];
  }

  private uncovered({ workloads, pools }: Grid<number>, column: number, rows: readonly number[]): Child[] {
    const pool = pools[column];
    if (!pool) return [];
    const daemons = this.list(`pool ${column}`, rows, (index) => {
      const [row, cell] = [workloads[index], workloads[index]?.cells[column]];
      if (!row || !cell) return [];
      const taints = blockersOf(cell, pool).map(taintName).join(" and ");
      const meant = row.isForEveryNode ? " is meant for every node, but" : "";
      const why = button(
        "Why?",
        () => this.host.explain(index, column),
        `Why ${fullName(row)} is off ${fullName(pool)}`,
      );
      return [link(fullName(row), row.at, this.host.open), `${meant} does not tolerate ${taints}. `, why];
    });
    return ["On ", link(fullName(pool), pool.at, this.host.open), ":", daemons];
  }

  private gap({ workloads, pools }: Grid<number>, { file, at, rows, columns }: ReachedGap<number>): Child[] {
    const named = (positions: ReadonlySet<number>, all: typeof workloads | typeof pools, noun: string): string => {
      const [first = 0] = positions;
      return positions.size === 1 && all[first] ? fullName(all[first]) : counted(positions.size, noun);
    };
    const reach = ` for ${named(rows, workloads, "workload")} on ${named(columns, pools, "pool")}`;
    return [link(file ?? "Outside this project", at, this.host.open), element("span", "aside", reach)];
  }
}
