import { DiagnosticSeverity, Disposable, languages, StatusBarAlignment, ThemeColor, window } from "vscode";
import { DIAGNOSTIC_SOURCE } from "../../server/src/lsp/protocol";
import { COMMANDS, SHOW_PROBLEMS } from "./command-ids";
import type { LanguageServer, ServerState } from "./language-server";
import { type Counts, describeCounts, total } from "./summaries";

interface Appearance {
  readonly text: string;
  readonly tooltip: string;
  readonly command: string;
  readonly backgroundColor?: ThemeColor;
}

/** Shows the counts of findings, or why there are none. Hidden until the server first starts. */
export function createStatusItem(server: LanguageServer): Disposable {
  const item = window.createStatusBarItem("status", StatusBarAlignment.Left);
  item.name = "taintlint";
  let state: ServerState | undefined;

  const refresh = (): void => {
    if (state === undefined) return;
    const { text, tooltip, command, backgroundColor } = appearance(state);
    Object.assign(item, { text, tooltip, command, backgroundColor, accessibilityInformation: { label: tooltip } });
    item.show();
  };

  return Disposable.from(
    item,
    languages.onDidChangeDiagnostics(refresh),
    server.onDidChangeState((newState) => {
      state = newState;
      refresh();
    }),
  );
}

function appearance(state: ServerState): Appearance {
  switch (state) {
    case "starting":
      return { text: "taintlint $(loading~spin)", tooltip: "taintlint is starting.", command: COMMANDS.showOutput };
    case "stopped":
      return {
        text: "taintlint stopped",
        tooltip: "The taintlint server has stopped. Click to restart it.",
        command: COMMANDS.restart,
        backgroundColor: new ThemeColor("statusBarItem.errorBackground"),
      };
    case "running":
      return appearanceOfCounts(countFindings());
  }
}

function appearanceOfCounts(counts: Counts): Appearance {
  const summary = `taintlint: ${describeCounts(counts)}.`;
  if (total(counts) === 0) {
    const tooltip = `${summary} Click to check the whole workspace.`;
    return { text: "taintlint $(check)", tooltip, command: COMMANDS.checkWorkspace };
  }
  const infos = counts.infos > 0 ? ` $(info) ${counts.infos}` : "";
  return {
    text: `taintlint $(error) ${counts.errors} $(warning) ${counts.warnings}${infos}`,
    tooltip: `${summary} Click to show the problems.`,
    command: SHOW_PROBLEMS,
  };
}

function countFindings(): Counts {
  const findings = languages
    .getDiagnostics()
    .flatMap(([, diagnostics]) => diagnostics.filter(({ source }) => source === DIAGNOSTIC_SOURCE));
  const count = (severity: DiagnosticSeverity): number => findings.filter((one) => one.severity === severity).length;
  return {
    errors: count(DiagnosticSeverity.Error),
    warnings: count(DiagnosticSeverity.Warning),
    infos: count(DiagnosticSeverity.Information),
  };
}
