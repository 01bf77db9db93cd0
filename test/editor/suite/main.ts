// The entry point that VS Code calls in its extension host.
import { join } from "node:path";
import { Mocha } from "mocha";

export async function run() {
  const mocha = new Mocha({ timeout: 120_000, slow: 20_000, failZero: true, forbidOnly: true, forbidPending: true });
  mocha.grep(process.env.TAINTLINT_TITLES!);
  mocha.addFile(join(__dirname, "specs.js"));
  const failures = await new Promise<number>((resolve) => mocha.run(resolve));
  if (failures > 0) throw new Error(`${failures} of the editor tests failed.`);
}
