import { Uri, type Webview } from "vscode";

/** Holds no text from any file. The script adds that, as text. */
export function frameOf(webview: Webview, bundles: Uri): string {
  const address = (name: string): string => webview.asWebviewUri(Uri.joinPath(bundles, name)).toString();
  const source = webview.cspSource;
  const policy = `default-src 'none'; script-src ${source}; style-src ${source}; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'`;
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8" />
    <meta http-equiv="Content-Security-Policy" content="${policy}" />
    <title>Placement</title>
    <link rel="stylesheet" href="${address("placement.css")}" />
  </head>
  <body>
    <header>
      <div class="chooser" hidden><label for="scope">Scope</label><select id="scope"></select></div>
      <div class="chooser" hidden><label for="cluster">Cluster</label><select id="cluster"></select></div>
      <div class="filters">
        <input id="workloads" type="text" aria-label="Filter workloads" placeholder="Filter workloads" title="By name, namespace or file" spellcheck="false" />
        <input id="pools" type="text" aria-label="Filter pools" placeholder="Filter pools" title="By name or file" spellcheck="false" />
      </div>
      <span id="counts" role="status"></span>
    </header>
    <p id="trouble" role="alert" hidden></p>
    <section id="attention" aria-label="Needs attention" hidden></section>
    <p id="empty" role="status">Reading pools and workloads…</p>
    <div id="grid" role="grid" aria-label="Workloads by pools" aria-readonly="true" tabindex="0" hidden></div>
    <footer id="detail"></footer>
    <section id="why" aria-label="Why" tabindex="0" hidden></section>
    <script src="${address("placement.js")}"></script>
  </body>
</html>`;
}
