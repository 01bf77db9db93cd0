// A rule's explanation, shown as a Markdown preview of a document that exists only in memory.
import { commands, Uri, window, workspace, type Disposable } from "vscode";
import type { LanguageServer } from "./language-server";

const SCHEME = "taintlint-rule";

export function registerRulePages(server: LanguageServer): Disposable {
  return workspace.registerTextDocumentContentProvider(SCHEME, {
    async provideTextDocumentContent(uri) {
      const rules = await server.request("taintlint/rules", {});
      return rules.find(({ id }) => pageOf(id).path === uri.path)?.markdown;
    },
  });
}

/** Opens the page of a rule, and asks which when no id is given. */
export async function explainRule(server: LanguageServer, id: string | undefined): Promise<void> {
  const rules = await server.request("taintlint/rules", {});
  // The list shows no Markdown.
  const choices = rules.map((rule) => ({
    label: rule.id,
    description: rule.severity,
    detail: rule.summary.replaceAll("`", ""),
  }));
  const chosen = id ?? (await window.showQuickPick(choices, { title: "Explain a rule", matchOnDetail: true }))?.label;
  if (chosen === undefined) return;
  if (!rules.some((rule) => rule.id === chosen)) throw new Error(`taintlint has no rule "${chosen}".`);
  await commands.executeCommand("markdown.showPreviewToSide", pageOf(chosen));
}

function pageOf(id: string): Uri {
  return Uri.from({ scheme: SCHEME, path: `/${id}.md` });
}
