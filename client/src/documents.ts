import { Disposable, languages, type TextDocument, workspace } from "vscode";

// By name, because a file's language depends on which other extensions are installed.
const FILE_PATTERNS = [
  "**/*.{yaml,yml,json,tf,tofu,tfvars}",
  "**/*.{tpl,tftpl,tmpl,gotmpl}",
  "**/*.{yaml,yml}.j2",
  "**/.terraform.lock.hcl",
  "**/Kustomization",
];
const UNTITLED_LANGUAGES = ["yaml", "json", "terraform", "opentofu"];

const CHECKED_JSON_NAME = /\.(schema|tf|tofu|tfvars)\.json$/;
const CHECKED_JSON_TEXT = /"apiVersion"|"taints?"|"tolerations?"/i;

/** The documents that the server is told about. */
export const DOCUMENT_SELECTOR = [
  ...FILE_PATTERNS.map((pattern) => ({ scheme: "file", pattern })),
  ...UNTITLED_LANGUAGES.map((language) => ({ scheme: "untitled", language })),
];

export function isCheckable(document: TextDocument): boolean {
  return languages.match(DOCUMENT_SELECTOR, document) > 0;
}

/** Calls back once, as soon as an open document gives the server something to do. */
export function onceServerIsNeeded(callback: () => void): Disposable {
  if (workspace.textDocuments.some(needsServer)) {
    callback();
    return Disposable.from();
  }
  const consider = (document: TextDocument): void => {
    if (!needsServer(document)) return;
    listeners.dispose();
    callback();
  };
  const listeners = Disposable.from(
    workspace.onDidOpenTextDocument(consider),
    workspace.onDidChangeTextDocument(({ document }) => consider(document)),
  );
  return listeners;
}

/** Nearly every project has JSON files, and a package.json is no reason to start a process. */
function needsServer(document: TextDocument): boolean {
  if (!isCheckable(document)) return false;
  if (document.languageId !== "json" && !document.uri.path.endsWith(".json")) return true;
  return CHECKED_JSON_NAME.test(document.uri.path) || CHECKED_JSON_TEXT.test(document.getText());
}
