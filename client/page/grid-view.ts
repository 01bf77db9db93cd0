// An ARIA grid that draws only the squares in sight. The focus stays on the grid itself and names its active square, so
// drawing again never loses it.
import type { Column, Grid, Row } from "../../server/src/placement/grid";
import type { Filters } from "../src/placement/messages";
import { Axis } from "./axis";
import { element } from "./dom";
import { roomIn } from "./room";
import { cellSquare, CORNER, draw, poolSquare, workloadSquare, type Square } from "./squares";

const ROW_HEIGHT = 44;
/** Columns are wider only while all of them are in sight. */
const LEAST_POOL_WIDTH = 152;
const MOST_POOL_WIDTH = 280;
/** The names of workloads get a share of the width. In a narrow pane they get all but one column, up to `roomy`. */
const HEADING_WIDTH = { least: 120, roomy: 220, share: 0.35, most: 360 };

/** Lines are drawn and dropped this many at a time, with as many to spare, so that scrolling shows no gap. */
const STEP = 3;

export interface GridHost {
  readonly open: (place: number, keepsFocus: boolean) => void;
  /** `explain` asks why, for a square that is about a workload. */
  readonly describe: (square: Square, explain?: () => void) => void;
  /** With positions in the unfiltered grid. */
  readonly explain: (row: number, column?: number) => void;
}

export class GridView {
  readonly rows = new Axis<Row<number>>();
  readonly columns = new Axis<Column<number>>();
  private readonly sheet = element("div", "sheet");
  /** By position. */
  private readonly drawn = new Map<number, HTMLElement>();
  private drawnColumns: readonly number[] = [];
  private widths = { heading: 0, pool: 0 };
  private gaps: Grid<number>["gaps"] = [];

  constructor(
    private readonly grid: HTMLElement,
    private readonly host: GridHost,
  ) {
    this.sheet.role = "rowgroup";
    grid.style.setProperty("--row-height", `${ROW_HEIGHT}px`);
    grid.append(this.sheet);
    grid.addEventListener("scroll", () => this.drawInSight());
    grid.addEventListener("click", (event) => this.click(event));
    grid.addEventListener("keydown", (event) => this.press(event));
    new ResizeObserver(() => this.drawInSight()).observe(grid);
  }

  update(data: Grid<number> | undefined, filters: Filters): void {
    const { grid, rows, columns, sheet } = this;
    this.gaps = data?.gaps ?? [];
    rows.update(data?.workloads ?? [], filters.workloads);
    columns.update(data?.pools ?? [], filters.pools);
    grid.hidden = rows.lines.length === 0 || columns.lines.length === 0;
    // Left as it is, a grid that comes back has its old scroll position.
    if (grid.hidden) return;
    grid.ariaRowCount = String(rows.lines.length + 1);
    grid.ariaColCount = String(columns.lines.length + 1);
    sheet.style.setProperty("--rows", grid.ariaRowCount);
    sheet.style.setProperty("--pools", String(columns.lines.length));
    this.drawnColumns = [];
    this.drawInSight();
  }

  focus(): void {
    this.grid.focus();
  }

  moveTo(row: number, column: number): void {
    this.rows.moveTo(row);
    this.columns.moveTo(column);
    this.drawInSight();
    this.reveal();
  }

  private drawInSight(): void {
    const { grid, sheet, drawn, rows } = this;
    if (grid.hidden) return;
    this.fitWidths();
    const wanted = inSight(rows, grid.scrollTop, grid.clientHeight, ROW_HEIGHT);
    const columns = inSight(this.columns, grid.scrollLeft, grid.clientWidth, LEAST_POOL_WIDTH);
    const hasSameColumns = columns.join() === this.drawnColumns.join();
    this.drawnColumns = columns;
    for (const [position, row] of drawn) {
      if (hasSameColumns && wanted.includes(position)) continue;
      row.remove();
      drawn.delete(position);
    }
    // In the order of the grid, for screen readers. A row that stays is not moved, so a click on it is never lost.
    let next: HTMLElement | null = null;
    for (const position of wanted.toReversed()) {
      const row: HTMLElement = drawn.get(position) ?? sheet.insertBefore(this.drawRow(position), next);
      drawn.set(position, row);
      next = row;
    }
    this.markActive();
  }

  /** Headings are shortened to their width, so another width has them drawn again. */
  private fitWidths(): void {
    const { grid, sheet, columns, widths } = this;
    const { least, roomy, share, most } = HEADING_WIDTH;
    const clamp = (low: number, width: number, high: number): number =>
      Math.floor(Math.max(low, Math.min(width, high)));
    // With room for a scroll bar, or its coming would change the widths, and those its need.
    const whole = grid.offsetWidth - 16;
    const heading = clamp(clamp(least, whole - LEAST_POOL_WIDTH, roomy), whole * share, most);
    const pool = clamp(LEAST_POOL_WIDTH, (whole - heading) / columns.lines.length, MOST_POOL_WIDTH);
    if (heading === widths.heading && pool === widths.pool) return;
    [this.widths, this.drawnColumns] = [{ heading, pool }, []];
    sheet.style.setProperty("--heading-width", `${heading}px`);
    sheet.style.setProperty("--pool-width", `${pool}px`);
  }

  private drawRow(position: number): HTMLElement {
    const squares = this.drawnColumns.map((column) => {
      const square = this.drawSquare(position, column);
      square.id = idOf(position, column);
      square.style.setProperty("--column", String(column));
      square.ariaColIndex = String(column + 1);
      return square;
    });
    const row = element("div", position === 0 ? "row headings" : "row", ...squares);
    row.role = "row";
    row.ariaRowIndex = String(position + 1);
    row.style.top = `${position * ROW_HEIGHT}px`;
    return row;
  }

  private drawSquare(row: number, column: number): HTMLElement {
    const square = this.squareAt(row, column);
    const [workload, pool] = [this.rows.at(row)?.item, this.columns.at(column)?.item];
    if (workload && !pool) return draw(square, this.rows.captions.of(workload, roomIn(this.widths.heading, square)));
    if (pool && !workload) return draw(square, this.columns.captions.of(pool, roomIn(this.widths.pool, square)));
    return draw(square);
  }

  private squareAt(row: number, column: number): Square {
    const [workload, pool] = [this.rows.at(row)?.item, this.columns.at(column)];
    const cell = pool && workload?.cells[pool.index];
    if (workload && pool && cell) return cellSquare(workload, pool.item, cell, this.gaps);
    if (workload) return workloadSquare(workload, this.rows.captions.of(workload));
    return pool ? poolSquare(pool.item, this.columns.captions.of(pool.item)) : CORNER;
  }

  private activeElement(): HTMLElement | null {
    return document.getElementById(idOf(this.rows.position, this.columns.position));
  }

  private markActive(): void {
    const active = this.activeElement();
    if (!active || active.classList.contains("active")) return;
    this.sheet.querySelector(".active")?.classList.remove("active");
    active.classList.add("active");
    this.grid.setAttribute("aria-activedescendant", active.id);
    const { position } = this.rows;
    this.host.describe(this.squareAt(position, this.columns.position), position > 0 ? () => this.explain() : undefined);
  }

  /** Not `scrollIntoView`, which leaves a square under the headings, and scrolls for a heading that is in sight. */
  private reveal(): void {
    const { grid, rows, columns } = this;
    const [active, corner] = [this.activeElement(), this.drawn.get(0)?.firstElementChild];
    if (!active || !corner) return;
    const [square, { right, bottom }, whole] = [
      active.getBoundingClientRect(),
      corner.getBoundingClientRect(),
      grid.getBoundingClientRect(),
    ];
    const shift = (before: number, beyond: number): number => Math.min(before, Math.max(0, beyond));
    grid.scrollBy(
      columns.position === 0 ? 0 : shift(square.left - right, square.right - whole.left - grid.clientWidth),
      rows.position === 0 ? 0 : shift(square.top - bottom, square.bottom - whole.top - grid.clientHeight),
    );
  }

  private click({ target }: MouseEvent): void {
    const square = target instanceof Element ? target.closest(".square") : null;
    if (!square) return;
    this.moveTo(Number(square.parentElement?.ariaRowIndex) - 1, Number(square.ariaColIndex) - 1);
    this.open(false);
  }

  private press(event: KeyboardEvent): void {
    const [row, column] = [this.rows.position, this.columns.position];
    const page = Math.max(1, Math.floor(this.grid.clientHeight / ROW_HEIGHT) - 1);
    const actions: Readonly<Record<string, () => void>> = {
      ArrowUp: () => this.moveTo(row - 1, column),
      ArrowDown: () => this.moveTo(row + 1, column),
      ArrowLeft: () => this.moveTo(row, column - 1),
      ArrowRight: () => this.moveTo(row, column + 1),
      PageUp: () => this.moveTo(row - page, column),
      PageDown: () => this.moveTo(row + page, column),
      Home: () => this.moveTo(row, 0),
      End: () => this.moveTo(row, Infinity),
      "Control+Home": () => this.moveTo(0, 0),
      "Control+End": () => this.moveTo(Infinity, Infinity),
      Enter: () => this.open(false),
      " ": () => this.open(true),
      w: () => this.explain(),
      W: () => this.explain(),
    };
    const action = actions[event.ctrlKey || event.metaKey ? `Control+${event.key}` : event.key];
    if (!action || event.altKey || (event.shiftKey && event.key !== "W")) return;
    event.preventDefault();
    action();
    // Home and Control+Home lead to the start, though the headings are always in sight.
    if (event.key === "Home") this.grid.scrollTo(0, this.rows.position === 0 ? 0 : this.grid.scrollTop);
  }

  private explain(): void {
    const [row, column] = [this.rows.at(this.rows.position), this.columns.at(this.columns.position)];
    if (row) this.host.explain(row.index, column?.index);
  }

  private open(keepsFocus: boolean): void {
    const { at } = this.squareAt(this.rows.position, this.columns.position);
    if (at !== undefined) this.host.open(at, keepsFocus);
  }
}

/** In order. The headings and the line with the focus are always among them. */
function inSight(
  { lines, position }: Axis<Row<number>> | Axis<Column<number>>,
  scrolled: number,
  extent: number,
  size: number,
): number[] {
  const first = Math.max(1, (Math.floor(scrolled / size / STEP) - 1) * STEP);
  const last = Math.min(lines.length, (Math.floor(scrolled / size / STEP) + 2) * STEP + Math.ceil(extent / size));
  const span = Array.from({ length: last - first + 1 }, (_, step) => first + step);
  return [...new Set([0, position, ...span])].sort((a, b) => a - b);
}

function idOf(row: number, column: number): string {
  return `square-${row}-${column}`;
}
