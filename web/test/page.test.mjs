// The page in Chromium. Its suites share one browser, and so one process.
import { after } from "node:test";
import { closeAll } from "./harness.mjs";
import "./main-job.mjs";
import "./controls.mjs";
import "./configurations.mjs";
import "./tsfile.mjs";
import "./batches.mjs";
import "./results.mjs";
import "./keeping.mjs";
import "./conveniences.mjs";
import "./formats.mjs";
import "./random-edits.mjs";
import "./released.mjs";
import "./faults.mjs";
import "./offline.mjs";
import "./craft.mjs";

after(closeAll);
