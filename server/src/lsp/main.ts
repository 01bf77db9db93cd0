import { createConnection, ProposedFeatures } from "vscode-languageserver/node";
import { serve } from "./server";

if (!process.argv.some((argument) => /^--(stdio|node-ipc|socket|pipe)\b/.test(argument))) process.argv.push("--stdio");

serve(createConnection(ProposedFeatures.all));
