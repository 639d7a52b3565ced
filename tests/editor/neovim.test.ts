import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";
import { test } from "node:test";
import { REPOSITORY, crashedShop, lineOf, scratchFolder } from "./project";

interface Seen {
  file: string;
  line: number;
  messages: string[];
  hover: string;
  lens: string;
  movedTo: number;
  left: number;
}

test("Neovim, set up as the manual says, goes from a trace to its suspects", (context) => {
  const scratch = scratchFolder();
  context.after(() => fs.rmSync(scratch, { recursive: true, force: true }));
  const { root, trace } = crashedShop(scratch);
  const manual = fs.readFileSync(path.join(REPOSITORY, "docs/editors.md"), "utf8");
  const init = path.join(scratch, "init.lua");
  fs.writeFileSync(init, /```lua\n(.*?)```/s.exec(manual)?.[1] ?? "");
  fs.writeFileSync(path.join(root, "crash.log"), trace);

  const output = execFileSync(
    "nvim",
    ["--headless", "-n", "-i", "NONE", "-u", init, "-l", path.join(__dirname, "neovim.lua")],
    {
      cwd: root,
      encoding: "utf8",
      stdio: "pipe",
      timeout: 90_000,
      env: {
        ...process.env,
        PATH: [path.join(REPOSITORY, ".venv/bin"), process.env.PATH].join(path.delimiter),
        TRACEWHY_CACHE_DIR: path.join(scratch, "cache"),
        XDG_STATE_HOME: scratch,
      },
    },
  );

  const seen = JSON.parse(output) as Seen;
  assert.deepEqual([seen.file, seen.line], ["orders.py", lineOf(path.join(root, "shop/orders.py"), '"Price"')]);
  assert.match(seen.messages.join("\n"), /^Suspect 1 .*KeyError/m);
  assert.match(seen.hover, /Suspect 1 of.*Price/s);
  assert.match(seen.lens, /^Suspect 1 · \d+%/);
  assert.equal(seen.movedTo, seen.line + 2);
  assert.equal(seen.left, 0);
});
