import { createConnection, ProposedFeatures } from "vscode-languageserver/node";
import { serve } from "./server";
import { tuneRuntime } from "./tuning";

if (!process.argv.some((argument) => /^--(stdio|node-ipc|socket|pipe)\b/.test(argument))) process.argv.push("--stdio");

tuneRuntime();
serve(createConnection(ProposedFeatures.all));
