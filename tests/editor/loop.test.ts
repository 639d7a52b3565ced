/** From a Django error in a template to a passing run, and what the editor's assistant is given. */

import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { after, afterEach, before, describe, test } from "node:test";
import { example, lineOf, scratchFolder } from "./project";
import { LENS, NOTIFICATION, OFFER, TERMINAL_ROW, VIEW_ROW, Workbench } from "./workbench";

const SECRET = "plum-orchard-4471";

const scratch = scratchFolder();
const root = example("url-namespace", path.join(scratch, "library"));
const template = path.join(root, "catalog/templates/catalog/book_list.html");
let code: Workbench;
let calls = 0;

async function callTool(name: string, input: object): Promise<string> {
  const file = path.join(scratch, `answer-${++calls}`);
  await code.copy(JSON.stringify({ name, input, file }));
  await code.command("Probe: Call a Tool");
  await code.see(".monaco-dialog-box", "Secrets are masked");
  await code.click(".monaco-dialog-box .monaco-button", /Yes|Allow|OK/);
  await code.until(() => fs.existsSync(file) && fs.statSync(file).size > 0);
  return fs.readFileSync(file, "utf8");
}

describe("VS Code on a Django project", () => {
  before(async () => {
    code = await Workbench.start(scratch, { settings: { "chat.disableAIFeatures": false } });
    await code.open(root);
  });
  afterEach(({ name }) => code.screenshot(name));
  after(async () => {
    await code.stop();
    fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  });

  test("a suspect in a template has a mark, a lens and a hover that fits", async () => {
    await code.newTerminal();
    await code.type("python manage.py test");
    await code.click(OFFER, "Explain");
    await code.seeCursor("book_list.html", lineOf(template, "{% url"));
    await code.see(LENS, "Suspect 1");
    await code.hoverLink(/urls\.py:\d/);
    await code.see(".monaco-hover a", "Apply and rerun");
    const hover = await code.see(".monaco-hover-content", "Fix:");
    assert.ok(await hover.evaluate((content) => content.scrollHeight <= content.clientHeight + 1));
  });

  test("each tool answers, for what is shown and for a text, with secrets masked", async () => {
    await code.page.keyboard.press("Escape");
    assert.match(await callTool("tracewhy_explain_failure", {}), /^# Bug Localization Report.*book_list\.html/s);
    const output = fs.readFileSync(path.join(root, "output.txt"), "utf8");
    const text = output.replaceAll("not found.", `not found. postgres://app:${SECRET}@db/books`);
    const pack = await callTool("tracewhy_context_pack", { text, budget: 2000 });
    assert.match(pack, /postgres:\/\/app:\[masked\].*\{% url/s);
    assert.ok(!pack.includes(SECRET));
  });

  test("testing the suspects verifies the fix in a copy", async () => {
    const broken = fs.readFileSync(template, "utf8");
    await code.command("Tracewhy: Rerun and Test the Suspects");
    await code.see(VIEW_ROW, "The experiment reran");
    await code.seeCursor("book_list.html", lineOf(template, "{% url"));
    await code.hoverLink(/urls\.py:\d/);
    await code.see(".monaco-hover-content", "Verified fix:");
    await code.screenshot("a verified fix");
    await code.page.keyboard.press("Escape");
    assert.equal(fs.readFileSync(template, "utf8"), broken);
  });

  test("the quick fix can rerun the command, which clears the failure", async () => {
    await code.goToRow("1. book_list.html", "book_list.html", lineOf(template, "{% url"));
    await code.popUp(
      "Quick Fix...",
      ".action-widget .monaco-list-row",
      "Apply the fix and rerun ‘python manage.py test’",
    );
    await code.screenshot("the quick fixes");
    await code.page.keyboard.press("ArrowDown");
    await code.page.keyboard.press("Enter");
    await code.see(TERMINAL_ROW, /^OK/);
    await code.seeNo(LENS, "Suspect");
    await code.seeNo(VIEW_ROW, "NoReverseMatch");
    assert.match(fs.readFileSync(template, "utf8"), /\{% url 'catalog:/);
  });

  test("when it cannot tell, it offers the assistant, and leaves the question unsent", async () => {
    await code.copy('Traceback (most recent call last):\n  File "/x/kiln.py", line 3, in fire\nOSError: too hot\n');
    await code.command("Tracewhy: Explain the Clipboard");
    await code.see(NOTIFICATION, "Cannot tell");
    await code.click(`${NOTIFICATION} .monaco-button`, "Ask the Assistant");
    await code.see(".interactive-input-part .view-line", /Find\sthe\scause|too\shot/);
    await code.seeNo(".interactive-request");
  });
});
