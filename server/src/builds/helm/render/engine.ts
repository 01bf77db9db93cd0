import { NotChecked, unlessRefused } from "../../../base/limits";
import { NEWEST_KUBERNETES } from "../../../catalog/kubernetes";
import { Relevance } from "../../../lang/helm/analysis/relevance";
import type { Engine } from "../../../lang/helm/evaluate/job";
import type { Template, TemplateNode } from "../../../lang/helm/syntax/ast";
import { fileText, type Project } from "../../project";
import { loadChart, templateIn, withDependencies, type Chart } from "../chart/chart";
import { fileMentionsList } from "../chart/files";
import { KeptRenderings } from "./kept";
import { mentionsListCached } from "./keywords";

export interface ChartEngine extends Engine {
  readonly folder: string;
  readonly kept: KeptRenderings;
  /** Goes by the text alone, so that most templates are never parsed. */
  mayHaveLists(file: string): boolean;
  /** Why some files with defines cannot be read. */
  readonly refusals: readonly NotChecked[];
}

interface Helpers {
  /** The files with defines, the weakest first. */
  readonly templates: readonly (Template | NotChecked)[];
  readonly mentionsList: boolean;
  /** Whether any template calls `fail`. */
  readonly validates: boolean;
}

/** The defines that a chart shares with all of its dependencies. Edits to values, or to a file with no define, keep it. */
export function engineOf({ folder }: Chart, project: Project): ChartEngine {
  return project.memo(`engine:${folder}`, () => newEngine(loadChart(folder, project), project));
}

function newEngine(chart: Chart, project: Project): ChartEngine {
  const helpers = withDependencies(chart).map((each) => helpersOf(each.folder, project));
  const templates = helpers.flatMap((each) => each.templates);
  const refusals = templates.filter((template) => template instanceof NotChecked);
  // A parent's define wins over a dependency's.
  const defines = new Map(templates.flatMap((template) => [...(unlessRefused(template)?.defines ?? [])]));
  const findDefine = (name: string): readonly TemplateNode[] | undefined => defines.get(name);
  const kubernetesVersion = `v1.${project.settings.kubernetesVersion ?? NEWEST_KUBERNETES}.0`;
  const relevance = new Relevance(mentionsListCached, findDefine);
  const withLists = helpers.some(({ mentionsList }) => mentionsList)
    ? [...defines].flatMap(([name, body]) => (relevance.hasLists(body) ? name : []))
    : [];
  const mayHaveLists = (file: string): boolean =>
    fileMentionsList(file, project) || withLists.some((name) => fileText(file, project).includes(name));
  const validates = helpers.some((each) => each.validates);
  const [{ folder }, kept] = [chart, new KeptRenderings()];
  return { folder, kept, findDefine, validates, relevance, kubernetesVersion, mayHaveLists, refusals };
}

/** What one chart adds to the engine of each chart that depends on it. */
function helpersOf(folder: string, project: Project): Helpers {
  return project.memo(`helpers:${folder}`, () => {
    const templates = loadChart(folder, project).templates.map((file) => ({ file, ...keywordsOf(file, project) }));
    const files = templates.flatMap(({ file, defines }) => (defines ? file : [])).reverse();
    return {
      templates: files.flatMap((file) => templateIn(file, project) ?? []),
      mentionsList: files.some((file) => fileMentionsList(file, project)),
      validates: templates.some(({ fails }) => fails),
    };
  });
}

function keywordsOf(file: string, project: Project): { defines: boolean; fails: boolean } {
  const look = (text: string): ReturnType<typeof keywordsOf> => ({
    defines: (text.includes("define") || text.includes("block")) && /\{\{-?\s*(define|block)\s/.test(text),
    fails: text.includes("fail") && /[{(|]-?\s*fail\b/.test(text),
  });
  return project.memoData(`template-keywords:${file}`, () => look(fileText(file, project)));
}
