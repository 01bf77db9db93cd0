// The two lines of each row's or column's heading. No two headings of an axis have the same.
import { groupBy } from "../../server/src/base/collections";
import { withoutControls } from "../../server/src/base/display";
import { headingName, type Heading } from "../../server/src/placement/grid";
import { abbreviate, Peers } from "./abbreviate";

export interface Caption {
  readonly title: string;
  readonly subtitle: string;
}

type Named = Heading<number> & { readonly namespace?: string };

/** Whether a text has room on one of the two lines. */
export type Fits = (text: string, line: keyof Caption) => boolean;

const BETWEEN = " · ";

export class Captions {
  private readonly titles: Peers;
  private readonly whole = new Map<Named, Caption & { readonly namesakes: Peers }>();

  constructor(headings: readonly Named[]) {
    const byTitle = groupBy(headings, (heading) => withoutControls(titleOf(heading)));
    this.titles = new Peers(byTitle.keys());
    for (const [title, same] of byTitle) {
      const subtitles = subtitlesOf(same);
      const namesakes = new Peers(subtitles);
      same.forEach((heading, index) => this.whole.set(heading, { title, subtitle: subtitles[index] ?? "", namesakes }));
    }
  }

  of(heading: Named, fits: Fits = () => true): Caption {
    const whole = this.whole.get(heading);
    if (!whole) throw new Error("The heading is not on this axis.");
    const { title, subtitle, namesakes } = whole;
    const lead = subtitle.includes(BETWEEN) ? subtitle.indexOf(BETWEEN) + BETWEEN.length : Infinity;
    return {
      title: abbreviate(
        title,
        this.titles.forksOf(title),
        (text) => fits(text, "title"),
        isNameless(heading) ? 0 : Infinity,
      ),
      subtitle: abbreviate(subtitle, namesakes.forksOf(subtitle), (text) => fits(text, "subtitle"), lead),
    };
  }
}

/** As a chart's values are, if the chart is not on disk. Its file then says the most. */
function isNameless({ name, isUnread, file }: Named): boolean {
  return name === undefined && !isUnread && file !== undefined;
}

function titleOf(heading: Named): string {
  return isNameless(heading) ? (heading.file ?? "") : headingName(heading);
}

/** For headings of one title. What is still alike is numbered. */
function subtitlesOf(same: readonly Named[]): string[] {
  const hasNamespaces = new Set(same.map(({ namespace }) => namespace)).size > 1;
  const texts = same.map((heading) => {
    const { variant, namespace, kind, file = "elsewhere" } = heading;
    const parts = [variant, hasNamespaces && namespace, kind, isNameless(heading) ? headingName(heading) : file];
    return withoutControls(parts.filter(Boolean).join(BETWEEN));
  });
  const alike = groupBy(texts, (text) => text);
  const seen = new Map<string, number>();
  return texts.map((text) => {
    const number = (seen.get(text) ?? 0) + 1;
    seen.set(text, number);
    return alike.get(text)?.length === 1 ? text : text.replace(BETWEEN, ` #${number}${BETWEEN}`);
  });
}
