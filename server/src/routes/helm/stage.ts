import type { Dialect } from "../../catalog/dialects";
import { mentionsList } from "../../catalog/keywords";
import type { Turn } from "../../helm/conditions";
import type { Datum } from "../../helm/datum";
import { type Engine, type Job, render } from "../../helm/evaluator";
import { outlinesOf } from "../../helm/outline";
import { RenderedDocument } from "../../helm/rendered";
import type { Node } from "../../helm/template";
import type { Guess } from "../../helm/values";
import { looksLikeEntry } from "../../scheduling/entry";
import { isListSite, type ListSite, type Site } from "../../scheduling/site";
import { attempt, LIMITS, NotChecked } from "../../values/limits";
import { type Related, startOf } from "../../values/span";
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
  private readonly budget: Job["budget"] = { steps: LIMITS.steps };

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
    const rendering = attempt(() => render(engine, { body, at: startOf(file), root, guesses, thorough, budget }));
    if (rendering instanceof NotChecked) {
      if (budget.steps < 0) this.refusal ??= rendering;
      throw rendering;
    }
    const [sites, landings]: [Site[], Landing[]] = [[], []];
    const isGuessed = guesses.length > 0;

    for (const outline of outlinesOf(rendering.text, mentionsList)) {
      const document = attempt(() => new RenderedDocument(outline, { isGuessed }));
      if (document instanceof NotChecked) continue;
      for (const site of sitesOfObject(document.value, project.settings)) {
        if (isListSite(site)) {
          landings.push(...this.landingsAt(site, document, guesses));
          sites.push(...judged(site, document, isGuessed && engine.validates === true));
        } else sites.push(site);
      }
    }
    return { sites, landings, turns: rendering.turns, reads: rendering.reads };
  }

  private landingsAt(
    { holder, entries, kind, owner, dialect }: ListSite,
    document: RenderedDocument,
    guesses: readonly Guess[],
  ): Landing[] {
    const holes = entries.map(({ written }) => written).filter((written) => written.kind === "unknown");
    const arrival = { at: holder.origin.span, message: `It becomes the ${kind} of this ${owner}.` };
    return [holder.value, ...holes].flatMap((printed) => {
      const trail = [...document.trailOf(printed), arrival];
      return document.inputsOf(printed).map((datum) => ({ datum, dialect, trail, guesses, stage: this }));
    });
  }
}

/**
 * The part of a rendered list that the rules may judge as it is. A chart that calls `fail` may do so for just the
 * guesses that make two of its branches meet, so what they repeat is `inDoubt`.
 */
function judged(site: ListSite, document: RenderedDocument, inDoubt: boolean): ListSite[] {
  const { value } = site.holder;
  // An input that is no list is blamed where it is written, once it is known what the template takes.
  if (value.kind !== "list" && document.inputsOf(value).length > 0) return [];
  // It is only a map by what surrounds a hole.
  if (value.kind === "map" && value.partial && !looksLikeEntry(value, site.dialect)) return [];
  // A whole list of the user's that arrives as one entry is no fault of theirs.
  const entries = site.entries.filter(
    ({ written }) => written.kind !== "list" || document.inputsOf(written).length === 0,
  );
  const copied = document.copiedFrom(value);
  const repeats = [...(inDoubt ? [] : site.repeats), ...(copied?.repeats ?? [])];
  return [
    {
      ...site,
      entries,
      repeats,
      dialect: inDoubt && !copied?.written ? { ...site.dialect, unique: undefined } : site.dialect,
    },
  ];
}
