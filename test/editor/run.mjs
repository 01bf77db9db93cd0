// Runs suite/ in a real VS Code with an empty profile. An argument chooses the tests by their titles.
import { launch } from "./launch.mjs";
import { createSandbox } from "./sandbox.mjs";

await launch(await createSandbox({ specs: "test/editor/suite/specs.ts", titles: process.argv[2] }));
