// The two lines of each row's or column's heading. No two headings of an axis have the same.
import { groupBy } from "../../server/src/base/collections";
import { withoutControls } from "../../server/src/base/display";
import { headingName, type Heading } from "../../server/src/placement/grid";
import { abbreviate, Peers } from "./abbreviate";

export interface Caption {
  readonly title: string;
  readonly subtitle: string;
}

export type Named = Heading<number> & { readonly namespace?: string };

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
    const lead = subtitle.includes(BETWEEN) ? subtitle.lastIndexOf(BETWEEN) + BETWEEN.length : 0;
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

/** As a chart's values are, if the chart is not on disk. The end of its path then says the most. */
function isNameless({ name, isUnread, file }: Named): boolean {
  return name === undefined && !isUnread && file !== undefined;
}

function titleOf(heading: Named): string {
  return isNameless(heading) ? (heading.file ?? "").split("/").slice(-3).join("/") : headingName(heading);
}

/** For headings of one title. What is still alike is numbered. */
function subtitlesOf(same: readonly Named[]): string[] {
  const differs = (part: keyof Named): boolean => same.some((each) => each[part] !== same[0]?.[part]);
  const [hasKinds, hasNamespaces, hasFiles] = [differs("kind"), differs("namespace"), differs("file")];
  const texts = same.map((heading) => {
    const { variant, namespace, kind, file = "elsewhere" } = heading;
    // A column is too narrow for a kind such as google_container_node_pool.
    const showsKind = hasKinds || !("taints" in heading);
    const last = isNameless(heading) && !hasFiles ? headingName(heading) : file;
    return withoutControls(
      [variant, hasNamespaces && namespace, showsKind && kind, last].filter(Boolean).join(BETWEEN),
    );
  });
  const alike = groupBy(texts, (text) => text);
  const seen = new Map<string, number>();
  return texts.map((text) => {
    const number = (seen.get(text) ?? 0) + 1;
    seen.set(text, number);
    return alike.get(text)?.length === 1 ? text : text.replace(/(?= · )|$/, ` #${number}`);
  });
}
