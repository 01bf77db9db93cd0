import { afterEach, before } from "mocha";
import { closeEverything } from "./editor";
import { removeProjects } from "./projects";
import { connectToWindow, screenshot } from "./window";

// The order matters at both ends: the first needs a server that has not started, the last changes what it reports.
import "./start.spec";
import "./listing.spec";
import "./quick-fixes.spec";
import "./editing.spec";
import "./charts.spec";
import "./terraform.spec";
import "./placement.spec";
import "./attention.spec";
import "./features.spec";
import "./commands.spec";
import "./reload.spec";
import "./companions.spec";
import "./workspace.spec";

before(connectToWindow);

afterEach(async function () {
  if (this.currentTest?.isFailed()) await screenshot(`failed ${this.currentTest.title}`);
  await closeEverything();
  removeProjects();
});
