import { afterEach, before } from "mocha";
import "./charts.spec";
import "./commands.spec";
import "./editing.spec";
import { closeEverything } from "./editor";
import "./features.spec";
import "./listing.spec";
import "./placement.spec";
import { removeProjects } from "./projects";
import "./quick-fixes.spec";
import "./reload.spec";
import "./start.spec";
import "./terraform.spec";
import { connectToWindow, screenshot } from "./window";
import "./workspace.spec";

// The order matters at both ends: the first needs a server that has not started, the last changes what it reports.

before(connectToWindow);

afterEach(async function () {
  if (this.currentTest?.isFailed()) await screenshot(`failed ${this.currentTest.title}`);
  await closeEverything();
  removeProjects();
});
