/** A test run and a log with two causes, from the first failure to the last fix. */

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";
import { after, afterEach, before, describe, test } from "node:test";
import { crashedShop, lineOf, scratchFolder, write } from "./project";
import { LENS, OFFER, PROBLEM, TERMINAL_ROW, VIEW_ROW, Workbench } from "./workbench";

const LABELS = `def label(name, width=20):
    return name.ljust(width)


def shelf_label(name):
    return label(name, widht=30)
`;
const TESTS = `from shop.billing import calculate_total
from shop.labels import shelf_label
from shop.orders import load_items


def test_total():
    assert calculate_total(load_items("order.csv")) > 0


def test_total_of_one():
    assert calculate_total(load_items("order.csv")[:1]) > 0


def test_label():
    assert len(shelf_label("ink")) == 30
`;
const CHAINED = `from shop.billing import calculate_total
from shop.orders import load_items


def checkout():
    try:
        return calculate_total(load_items("order.csv"))
    except KeyError as error:
        raise RuntimeError("no total") from error


checkout()
`;
const FAILED_LINE = "FAILED test_shop.py::test_label";

const scratch = scratchFolder();
const { root, trace } = crashedShop(scratch);
const orders = lineOf(path.join(root, "shop/orders.py"), '"Price"');
const billing = lineOf(path.join(root, "shop/billing.py"), '"price"');
let code: Workbench;

async function seeBothCauses(): Promise<void> {
  await code.see(VIEW_ROW, "3 failures, 2 causes");
  await code.see(VIEW_ROW, /KeyError.*2 tests/);
  await code.see(VIEW_ROW, /TypeError.*1 test/);
}

describe("VS Code with several failures", () => {
  before(async () => {
    write(root, "shop/labels.py", LABELS);
    write(root, "test_shop.py", TESTS);
    write(root, "chained.py", CHAINED);
    write(root, ".vscode/launch.json", {
      configurations: [
        { name: "chained", type: "debugpy", request: "launch", program: "${workspaceFolder}/chained.py" },
      ],
    });
    const program = "from shop.labels import shelf_label; shelf_label('ink')";
    const other = spawnSync("python3", ["-B", "-c", program], { cwd: root, encoding: "utf8" }).stderr;
    write(root, "server.log", ["started", trace, "serving", other, "serving", trace].join("\n"));
    code = await Workbench.start(scratch, { settings: { "workbench.colorTheme": "Default Dark Modern" } });
    await code.open(root);
  });
  afterEach(({ name }) => code.screenshot(name));
  after(async () => {
    await code.stop();
    fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  });

  test("in a log, the traceback under the cursor is explained, and error lines are links", async () => {
    await code.openFile("server.log", lineOf(path.join(root, "server.log"), "widht=30"));
    await code.command("Tracewhy: Explain This Traceback");
    await code.seeCursor("labels.py", 6);
    await code.see(VIEW_ROW, "2 failures, 2 causes");
    await code.click(".tab", "server.log");
    await code.followLink(".detected-link", "KeyError", "Explain this failure");
    await code.seeCursor("orders.py", orders);
  });

  test("three failing tests are told as two causes", async () => {
    await code.reset();
    await code.newTerminal();
    await code.type("pytest");
    await code.click(OFFER, "Explain 3 failed tests");
    await seeBothCauses();
    await code.see(VIEW_ROW, "test_total_of_one");

    await code.followLink(TERMINAL_ROW, FAILED_LINE, "Explain this failure");
    await code.seeCursor("labels.py", 6);
    await seeBothCauses();
    await code.command("Problems: Focus on Problems View");
    await code.see(PROBLEM, /Suspect 1 .* for TypeError/);
    await code.seeNo(PROBLEM, /KeyError|`/);

    await code.click(VIEW_ROW, /KeyError.*2 tests/);
    await code.seeCursor("orders.py", orders);
    await code.seeNo(PROBLEM, "TypeError");

    // How many suspects there are is the ranking's business, so go round them all from a file that has none.
    const suspects = await code.page.locator(VIEW_ROW, { hasText: /^\s*\d\. / }).count();
    for (let step = 0; step < suspects; step++) {
      await code.openFile("server.log");
      await code.page.keyboard.press("Control+Alt+J");
      await code.see(".tab.active", /(orders|billing|test_shop)\.py/);
    }
  });

  test("a restart and a reload keep both causes, and a mended line stale", async () => {
    await code.goToRow(/TypeError.*1 test/, "labels.py", 6);
    await (await code.hoverLink(/^Write/)).click();
    await code.see(LENS, "stale");
    await code.command("File: Save");
    await code.seeNo(".tab.dirty");

    const [server] = code.serverProcessIds();
    await code.command("Tracewhy: Restart Server");
    await code.until(() => code.serverProcessIds().some((id) => id !== server));
    await seeBothCauses();
    await code.see(VIEW_ROW, /1\. labels.py:6\s*stale/);

    await Promise.all([code.page.waitForEvent("load"), code.command("Developer: Reload Window")]);
    await seeBothCauses();
    await code.see(VIEW_ROW, /1\. labels.py:6\s*stale/);
    await code.see(LENS, "stale");

    await code.command("Terminal: Focus on Terminal View");
    await code.see(TERMINAL_ROW, FAILED_LINE);
    await assert.rejects(code.pointAt(TERMINAL_ROW, FAILED_LINE, "Explain this failure", 1), /monaco-hover/);
  });

  test("a cause goes when its tests pass, however the command is spelled", async () => {
    await code.newTerminal();
    await code.type("python -m pytest -q test_shop.py");
    await code.seeNo(VIEW_ROW, "TypeError");
    await code.see(VIEW_ROW, /KeyError.*2 failures, 1 cause/);
    await code.see(OFFER, "Explain 2 failed tests");
    const source = fs.readFileSync(path.join(root, "shop/orders.py"), "utf8");
    write(root, "shop/orders.py", source.replace('"Price"', '"price"'));
    await code.type("pytest -q");
    await code.seeNo(VIEW_ROW, "KeyError");
    await code.seeNo(OFFER, "Explain 2 failed tests");
    write(root, "shop/orders.py", source);
  });

  test("debugpy's chained exception is a cause, and its values stand beside the line", async () => {
    await code.reset();
    await code.command("Debug: Start Debugging");
    await code.click(OFFER, "Explain RuntimeError");
    await code.see(VIEW_ROW, "Caused by: KeyError");
    await code.seeCursor("orders.py", orders);
    await code.command("Debug: Stop");
    await code.seeNo(".debug-toolbar");
    await code.openFile("billing.py", billing);
    const line = await code.see(".view-line", /item\s=\s\{/);
    assert.match((await line.textContent()) ?? "", /"price"/);
  });
});
