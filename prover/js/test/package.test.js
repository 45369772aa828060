// All tests run in one process, so that they share the project.
import "./in-node.js";
import "./bad-input.js";
import "./in-chromium.js";
