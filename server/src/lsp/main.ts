import { setFlagsFromString } from "node:v8";
import { createConnection, ProposedFeatures } from "vscode-languageserver/node";
import { serve } from "./server";

// A tree outlives its first collection, so V8 would put the next ones among the old objects. Each lasts one keystroke.
setFlagsFromString("--no-allocation-site-pretenuring");

if (!process.argv.some((argument) => /^--(stdio|node-ipc|socket|pipe)\b/.test(argument))) process.argv.push("--stdio");

serve(createConnection(ProposedFeatures.all));
