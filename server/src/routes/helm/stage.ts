import type { Dialect } from "../../catalog/dialects";
import { mentionsList } from "../../catalog/keywords";
import type { Turn } from "../../helm/conditions";
import type { Datum } from "../../helm/datum";
import { type Engine, render } from "../../helm/evaluator";
import { outlinesOf } from "../../helm/outline";
import { RenderedDocument } from "../../helm/rendered";
import type { Node } from "../../helm/template";
import type { Guess } from "../../helm/values";
import { looksLikeEntry } from "../../scheduling/entry";
import { isListSite, type ListSite, type Site } from "../../scheduling/site";
import { attempt, LIMITS, NotChecked } from "../../values/limits";
import type { Related } from "../../values/span";
import { sitesOfObject } from "../kubernetes/objects";
import type { Project } from "../route";
import { type Instance, rootOf } from "./release";

/** An input that was printed as a list, or among the entries of one. */
export interface Landing {
  readonly datum: Datum;
  readonly dialect: Dialect;
  readonly trail: readonly Related[];
  /** Under these guesses the template prints it. */
  readonly guesses: readonly Guess[];
  readonly stage: Stage;
}

export interface Outcome {
  readonly sites: readonly Site[];
  readonly landings: readonly Landing[];
  readonly turns: readonly Turn[];
  readonly reads: ReadonlySet<string>;
}

/** One template with one set of values, to be rendered under any guesses. */
export class Stage {
  /** What `takes` has found out. */
  readonly forms = new Map<string, boolean>();
  /** Set once the steps have run out, after which nothing more can be rendered. */
  refusal?: NotChecked;
  private readonly budget = { steps: LIMITS.steps };
  /** Those that no guess of ours has caused. */
  private ownFailures = 0;

  constructor(
    readonly instance: Instance,
    readonly file: string,
    private readonly body: readonly Node[],
    private readonly engine: Engine,
    private readonly project: Project,
  ) {}

  /** Throws `NotChecked` past a limit. */
  play(guesses: readonly Guess[], thorough = false): Outcome {
    const { file, body, engine, project, budget } = this;
    const root = rootOf(this.instance, file, guesses, engine, project);
    const rendering = attempt(() =>
      render(engine, { body, at: { file, start: 0, end: 0 }, root, guesses, thorough, budget }),
    );
    if (rendering instanceof NotChecked) {
      if (budget.steps < 0) this.refusal ??= rendering;
      throw rendering;
    }
    const { text, turns, reads, failures } = rendering;
    if (guesses.length === 0) this.ownFailures = failures;
    const failed = failures > this.ownFailures;
    const [sites, landings]: [Site[], Landing[]] = [[], []];

    for (const outline of outlinesOf(text, mentionsList)) {
      const document = attempt(() => new RenderedDocument(outline, { isGuessed: guesses.length > 0 }));
      if (document instanceof NotChecked) continue;
      for (const site of sitesOfObject(document.value, project.settings)) {
        if (!isListSite(site)) {
          if (!failed) sites.push(site);
          continue;
        }
        const { value } = site.holder;
        const holes = site.entries.map(({ written }) => written).filter(({ kind }) => kind === "unknown");
        for (const printed of [value, ...holes]) {
          const trail = [
            ...document.trailOf(printed),
            { at: site.holder.origin.span, message: `It becomes the ${site.kind} of this ${site.owner}.` },
          ];
          landings.push(
            ...document
              .inputsOf(printed)
              .map((datum) => ({ datum, dialect: site.dialect, trail, guesses, stage: this })),
          );
        }
        // An input that is no list is blamed where it is written, once it is known what the template takes.
        if (value.kind !== "list" && document.inputsOf(value).length > 0) continue;
        // It is only a map by what surrounds a hole.
        if (value.kind === "map" && value.partial && !looksLikeEntry(value, site.dialect)) continue;
        const repeats = [...site.repeats, ...(document.copiedFrom(value)?.repeats ?? [])];
        // A whole list of the user's that arrives as one entry is no fault of theirs.
        const entries = site.entries.filter(
          ({ written }) => written.kind !== "list" || document.inputsOf(written).length === 0,
        );
        sites.push(failed ? withoutRepeats({ ...site, entries }) : { ...site, entries, repeats });
      }
    }
    return { sites, landings, turns, reads };
  }
}

/** A chart often fails on purpose for just those values that would print something twice. */
function withoutRepeats(site: ListSite): ListSite {
  return { ...site, repeats: [], dialect: { ...site.dialect, unique: undefined } };
}
