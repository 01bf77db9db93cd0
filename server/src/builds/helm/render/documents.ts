// Renders a template, and cuts what it prints into YAML documents.
import { orUndefined } from "../../../base/limits";
import { once } from "../../../base/memoize";
import { POD_TOLERATIONS } from "../../../catalog/dialects";
import type { CatalogSettings } from "../../../catalog/settings";
import type { Text } from "../../../lang/helm/evaluate/datum";
import type { Rendering } from "../../../lang/helm/evaluate/job";
import { RenderedDocument, type RenderedOptions } from "../../../lang/helm/output/document";
import { printedDocumentsIn, type Line } from "../../../lang/helm/output/lines";
import { joinLines, listLines, outlineOf } from "../../../lang/helm/output/outline";
import type { Guess } from "../../../lang/helm/values/values";
import { fieldNames } from "../../../model/lists/entry";
import { sitesOfObject } from "../../../model/objects/lists";
import type { Site } from "../../../model/site";
import { filesPointedInto } from "./kept";
import { mentionsListCached } from "./keywords";
import { TemplateRenderer } from "./renderer";

const ENTRY_FIELDS = fieldNames(POD_TOLERATIONS);

/** A template, and the guesses that steer it into some of its branches. With none, it prints what Helm does. */
export interface TemplateBranch {
  readonly renderer: TemplateRenderer;
  readonly guesses: readonly Guess[];
}

export interface TemplateOutput {
  readonly renderer: TemplateRenderer;
  readonly rendering: Rendering;
  readonly documents: readonly PrintedDocument[];
}

/**
 * Evaluates all actions, and parses all lines. To compare two outputs, it is enough that the lists have current spans.
 * Throws `NotChecked` past a limit.
 */
export function renderWhole(
  renderer: TemplateRenderer,
  guesses: readonly Guess[] = [],
  isForComparison = false,
): TemplateOutput {
  const output = renderer.keep(isForComparison ? "comparison" : "whole", guesses, true, (rendering) => {
    const printed = printedDocumentsIn(rendering.text);
    const documents = printed.map((lines) => new PrintedDocument(lines, { isExact: true }));
    return { value: { rendering, documents }, pointsInto: filesPointedInto(rendering, printed, !isForComparison) };
  });
  return { renderer, ...output };
}

/**
 * One document of a rendering. It is parsed when it is first asked for, and reads no file for that. Unless it `isExact`,
 * only its outline is: the lists, and the lines that say where they are. A blank value then counts as one that the user
 * has yet to supply, and so as unknown.
 */
export class PrintedDocument {
  private joined?: Text;
  private readonly parse = once(() => {
    const text = this.options.isExact ? this.text : outlineOfLists(this.lines);
    return text && orUndefined(() => new RenderedDocument(text, this.options));
  });

  constructor(
    readonly lines: readonly Line[],
    private readonly options: RenderedOptions,
  ) {}

  get text(): Text {
    return (this.joined ??= joinLines(this.lines));
  }

  /** Undefined if it is no YAML, or is an outline with no list. */
  get parsed(): RenderedDocument | undefined {
    return this.parse();
  }

  sites(settings: CatalogSettings): Site[] {
    return this.parsed ? sitesOfObject(this.parsed.value, settings) : [];
  }
}

/** It takes in a line just below a list too, if that may have slid out of the last entry. */
function outlineOfLists(lines: readonly Line[]): Text | undefined {
  const lists: ReadonlyMap<Line | undefined, Line> = listLines(lines, mentionsListCached);
  if (lists.size === 0) return undefined;
  const isWanted = (line: Line, index: number): boolean =>
    lists.has(line) || (lists.has(lines[index - 1]) && ENTRY_FIELDS.includes(line.key ?? ""));
  return outlineOf(lines, lines.filter(isWanted));
}
