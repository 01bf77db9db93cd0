/** The commands that package.json contributes. */
export const COMMANDS = {
  checkWorkspace: "taintlint.checkWorkspace",
  fixAll: "taintlint.fixAll",
  fixWorkspace: "taintlint.fixWorkspace",
  explainRule: "taintlint.explainRule",
  showPlacement: "taintlint.showPlacement",
  why: "taintlint.why",
  openExample: "taintlint.openExample",
  restart: "taintlint.restart",
  showOutput: "taintlint.showOutput",
} as const;

export const SHOW_PROBLEMS = "workbench.actions.view.problems";
