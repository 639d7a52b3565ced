/** One window, used as a person would use it. Screenshots are left in build/screenshots. */

import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { after, afterEach, before, describe, test } from "node:test";
import { crashedShop, lineOf, scratchFolder, write } from "./project";
import { LENS, NOTIFICATION, OFFER, PROBLEM, TERMINAL_ROW, VIEW_ROW, Workbench } from "./workbench";

const scratch = scratchFolder();
const { root, trace } = crashedShop(scratch);
const billing = lineOf(path.join(root, "shop/billing.py"), '"price"');
const orders = lineOf(path.join(root, "shop/orders.py"), '"Price"');
let code: Workbench;

async function explainClipboard(): Promise<void> {
  await code.copy(trace);
  await code.command("Tracewhy: Explain This Traceback");
  await code.see(LENS, "Suspect 1");
}

async function goToFirstSuspect(): Promise<void> {
  await code.goToRow(/1\. .* · load_items/, "orders.py", orders);
}

/** What the server has saved so far for its successor. */
function kept(): string {
  const storage = path.join(scratch, "data/User/workspaceStorage");
  const files = fs.readdirSync(storage).map((id) => path.join(storage, id, "tracewhy.tracewhy/explanations.json"));
  return files.map((file) => (fs.existsSync(file) ? fs.readFileSync(file, "utf8") : "")).join("");
}

afterEach(({ name }) => code.screenshot(name));
after(() => fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));

describe("VS Code", () => {
  before(async () => {
    write(root, "container.log", trace);
    write(root, "notes.txt", "calculate_total gives the wrong total when load_items reads an empty price\n");
    write(root, "crash.js", "function nameOf(user) {\n  return user.name;\n}\nsetTimeout(() => nameOf(null), 500);\n");
    write(root, ".vscode/tasks.json", {
      version: "2.0.0",
      tasks: [{ label: "checkout", type: "shell", command: "python3 checkout.py", problemMatcher: [] }],
    });
    write(root, ".vscode/launch.json", {
      configurations: [{ name: "crash", type: "node", request: "launch", program: "${workspaceFolder}/crash.js" }],
    });
    code = await Workbench.start(scratch);
    await code.open(root);
  });
  after(() => code.stop());

  test("a pasted trace gives a diagnostic, a lens and a hover", async () => {
    await explainClipboard();
    await code.seeCursor("orders.py", orders);
    await code.command("Problems: Focus on Problems View");
    await code.see(PROBLEM, /Suspect 1 \(\d+%\) for KeyError/);
    await goToFirstSuspect();
    await (await code.hoverLink(`billing.py:${billing}`)).click();
    await code.seeCursor("billing.py", billing);
  });

  test("a mark follows an edit and turns stale", async () => {
    await goToFirstSuspect();
    await code.page.keyboard.press("Control+Shift+Enter");
    await code.see(VIEW_ROW, new RegExp(`\\. orders.py:${orders + 1}`));
    await code.page.keyboard.press("ArrowDown");
    await code.page.keyboard.type("#");
    await code.see(LENS, "stale");
    await code.command("File: Revert File");
    await code.see(VIEW_ROW, new RegExp(`\\. orders.py:${orders}`));
    await code.seeNo(LENS, "stale");
  });

  test("the report and the context can be copied, and breakpoints set", async () => {
    await code.command("Tracewhy: Copy Report");
    await code.seeCopied(/^# Bug Localization Report/);
    await code.command("Tracewhy: Copy Context for an Assistant");
    await code.seeCopied(/^# Failure context.*def load_items/s);
    await code.command("Tracewhy: Set Breakpoints on the Top Suspects");
    await code.see(".monaco-editor .codicon-debug-breakpoint");
    await code.command("Remove All Breakpoints");
  });

  test("a lens opens the report, once, and it follows what is shown", async () => {
    await code.click(`${LENS} a`, "Suspect");
    const preview = code.page.frameLocator("iframe.webview").frameLocator("#active-frame");
    await preview.getByRole("heading", { name: "Primary Suspect" }).waitFor();
    await code.command("Tracewhy: Open Report");
    await code.copy(trace.replace("KeyError", "LookupError"));
    await code.command("Tracewhy: Explain the Clipboard");
    await preview.getByText("LookupError").first().waitFor();
    assert.equal(await code.page.locator(".tab", { hasText: "Tracewhy Report" }).count(), 1);
    await code.command("Tracewhy: Clear");
    await preview.getByText("No failure is shown").waitFor();
  });

  test("the clipboard is what is explained, and an empty one is reported", async () => {
    await code.reset();
    await code.openFile("container.log");
    await code.copy("");
    await code.click(".sidebar .monaco-button", "Explain the Clipboard");
    await code.see(NOTIFICATION, "The clipboard holds no text");
    await code.command("Notifications: Clear All Notifications");
    await code.openFile("notes.txt");
    await code.page.keyboard.press("Control+Alt+Y");
    await code.see(NOTIFICATION, "The clipboard holds no text");
    await code.command("Notifications: Clear All Notifications");
  });

  test("a killed server comes back with its marks", async () => {
    await code.reset();
    await explainClipboard();
    const [server] = code.serverProcessIds();
    assert.ok(server);
    await code.until(() => kept().includes('"diagnosis": {'));
    process.kill(server, "SIGKILL");
    await code.until(() => code.serverProcessIds().some((id) => id !== server));
    await code.see(VIEW_ROW, "1. ");
    await code.see(LENS, "Suspect 1");
    await code.command("Tracewhy: Copy Report");
    await code.seeCopied(/Primary Suspect.*orders\.py/s);
    assert.equal(code.serverProcessIds().length, 1);
  });

  test("a container's frame and error line are links in the terminal", async () => {
    await code.reset();
    await code.newTerminal();
    await code.type("cat container.log");
    await code.followLink(TERMINAL_ROW, "/srv/app/shop/billing.py", "Open shop/billing.py");
    await code.seeCursor("billing.py", billing);
    await code.followLink(TERMINAL_ROW, "KeyError", "Explain this failure");
    await code.see(LENS, "Suspect 1");
  });

  test("a failing command is offered quietly, and its marks clear when it passes", async () => {
    await code.reset();
    await code.type("python3 -B checkout.py");
    const offer = await code.see(OFFER, "Explain KeyError");
    await code.see(".terminal-wrapper.active .xterm.focus");
    await offer.click();
    await code.see(LENS, "Suspect 1");
    await code.type("python3 -B checkout.py 2>&1 | tee crash.out");
    await code.see(OFFER, "Explain KeyError");
    await code.see(LENS, "Suspect 1");
    await code.page.keyboard.press("Control+Alt+Y");
    await code.see(VIEW_ROW, "tee crash.out");
    await code.seeNo(NOTIFICATION, "no selection");
    const source = fs.readFileSync(path.join(root, "shop/orders.py"), "utf8");
    write(root, "shop/orders.py", source.replace('"Price"', '"price"'));
    await code.type("python3 -B checkout.py");
    await code.seeNo(VIEW_ROW, "KeyError");
    await code.seeNo(LENS, "Suspect");
    write(root, "shop/orders.py", source);
  });

  test("a failing task is offered", async () => {
    await code.reset();
    await code.command("Tasks: Run Task");
    await code.pick("checkout");
    await (await code.see(OFFER, "Explain KeyError")).click();
    await code.see(LENS, "Suspect 1");
  });

  test("a trace pasted into the scratch input is explained, and its frames are links", async () => {
    await code.reset();
    await code.copy(trace);
    await code.command("Tracewhy: Paste a Traceback");
    await code.see(".tab.active", "Untitled");
    const placeholder = await code.see(".view-line [class*=ced-]");
    assert.match(await placeholder.evaluate((hint) => getComputedStyle(hint, "::after").content), /Paste a traceback/);
    await code.page.keyboard.press("Control+V");
    await code.see(LENS, "Suspect 1");
    await code.copy(trace.replace("KeyError", "LookupError"));
    await code.click(".tab", "Traceback");
    await code.see(".tab.active", "Traceback");
    await code.page.keyboard.press("Control+V");
    await code.see(VIEW_ROW, /^\s*LookupError.*pasted/);
    await code.see(LENS, "Suspect 1");
    await code.click(".tab", "Traceback");
    await code.see(".view-line", "LookupError");
    await code.seeNo(".view-line", "KeyError");
    await code.followLink(".detected-link", "/srv/app/shop/billing.py", "Follow link");
    await code.seeCursor("billing.py", billing);
    await (await code.see(".tab", "Traceback")).click();
    await code.command("View: Revert and Close Editor");
  });

  test("an exception stop in the debugger is offered", async () => {
    await code.reset();
    await code.command("Debug: Start Debugging");
    await code.see(".repl", "TypeError");
    await code.command("View: Show Run and Debug");
    const uncaught = await code.see(".debug-breakpoints .monaco-list-row", "Uncaught Exceptions");
    await code.seeNo(".debug-toolbar");
    await uncaught.locator("input, [role=checkbox]").first().click();
    await code.command("Debug: Start Debugging");
    await (await code.see(OFFER, "Explain TypeError")).click();
    await code.see(VIEW_ROW, /\d\. crash.js:2.*nameOf/);
    await code.command("Debug: Stop");
  });

  test("with capture off, the command says what to do and a selection is explained", async () => {
    await code.reset();
    await code.command("Terminal: Kill All Terminals");
    code.configure({ "tracewhy.captureFailures": false });
    await code.open(root);
    await explainClipboard();
    await code.reset();
    await code.newTerminal();
    await code.type("python3 -B checkout.py");
    await code.see(TERMINAL_ROW, "KeyError");
    await code.command("Tracewhy: Explain This Terminal's Failure");
    await code.see(NOTIFICATION, "Select the traceback");
    await code.seeNo(OFFER, "Explain KeyError");
    await code.command("Terminal: Select All");
    await code.command("Tracewhy: Explain This Terminal's Failure");
    await code.see(LENS, "Suspect 1");
  });
});

describe("VS Code in an untrusted folder", () => {
  const marker = path.join(scratch, "ran");

  before(async () => {
    const python = path.join(root, "python");
    fs.writeFileSync(python, `#!/bin/sh\n: > "${marker}"\n`, { mode: 0o755 });
    write(root, ".vscode/settings.json", {
      "tracewhy.serverInterpreter": python,
      "python.defaultInterpreterPath": python,
    });
    code = await Workbench.start(scratch, { trusted: false });
    await code.open(root);
  });
  after(() => code.stop());

  test("explains, and starts no program that the folder names", async () => {
    await code.see(OFFER, "Restricted Mode");
    await explainClipboard();
    assert.ok(!fs.existsSync(marker));
  });

  test("says what to do when the chosen Python is none", async () => {
    code.configure({ "tracewhy.serverInterpreter": path.join(scratch, "absent") });
    await code.open(root);
    await code.command("Tracewhy: Explain This Traceback");
    await code.see(NOTIFICATION, /needs Python 3\.11 to/);
  });
});
