// The language server's entry point.
import { TextDocument } from "vscode-languageserver-textdocument";
import { createConnection, ProposedFeatures, TextDocuments } from "vscode-languageserver/node";
import { version } from "../../../package.json";
import { allowPauses } from "../base/pause";
import { Client } from "./client";
import { Session } from "./session";
import { tuneRuntime } from "./tuning";

if (!process.argv.some((argument) => /^--(stdio|node-ipc|socket|pipe)\b/.test(argument))) process.argv.push("--stdio");

tuneRuntime();
allowPauses(() => performance.now());
const connection = createConnection(ProposedFeatures.all);
const buffers = new TextDocuments(TextDocument);
connection.onInitialize((params) => ({
  serverInfo: { name: "taintlint", version },
  capabilities: new Session(new Client(connection, params)).listen(buffers),
}));
buffers.listen(connection);
connection.listen();
