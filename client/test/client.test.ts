import assert from "node:assert/strict";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { type TestContext, describe, test } from "node:test";
import manifest from "../../package.json";
import { serverCommand } from "../src/interpreter";
import { MAX_CHARACTERS, Transcript } from "../src/transcript";

describe("a transcript", () => {
  test("reads as the screen did, however the output was cut up", () => {
    const transcript = new Transcript();
    const output = "\x1b]633;E;python a.py; ü\x07 10%\r100%\r\n\x1b[1;35mKeyError\x1b[0m: 'price'\r\n";
    for (const character of output) {
      transcript.append(character);
    }
    assert.equal(transcript.text, "100%\nKeyError: 'price'\n");
  });

  test("takes a Windows console's cursor moves for the newlines and spaces that they stand for", () => {
    const transcript = new Transcript();
    transcript.append("\x1b[12;1HTraceback:\x1b[13;3HFile\x1b[1Ca.py\x1b[14;1HKeyError\r\n\x1b[15;1H> ");
    assert.equal(transcript.text, "Traceback:\n  File a.py\nKeyError\n> ");
  });

  test("keeps the end of endless output, and finds the last of a repeated line", () => {
    const transcript = new Transcript();
    transcript.append("first\r\nKeyError\r\n");
    for (let chunk = 0; chunk < 50; chunk++) {
      transcript.append("noise\r\n".repeat(10_000));
    }
    transcript.append("KeyError\r\nsecond\r\nKeyError\r\n");
    assert.ok(transcript.text.length <= MAX_CHARACTERS);
    const found = transcript.around("KeyError  ");
    assert.equal(found?.lines[found.index - 1], "second");
    assert.equal(transcript.around("first"), undefined);
  });
});

describe("the search for a Python", { skip: process.platform === "win32" }, () => {
  // Versions that no machine has, so that only these stand-ins can be chosen.
  function machine(context: TestContext, exitCodes: Record<string, number>) {
    const root = fs.mkdtempSync(path.join(tmpdir(), "tracewhy test-"));
    context.after(() => fs.rmSync(root, { recursive: true }));
    for (const folder of ["bundle/python3.100", "bundle/python3.99", "bin", "project"]) {
      fs.mkdirSync(path.join(root, folder), { recursive: true });
    }
    for (const [name, code] of Object.entries(exitCodes)) {
      fs.writeFileSync(path.join(root, name), `#!/bin/sh\n: > "$0.ran"\nexit ${code}\n`, { mode: 0o755 });
    }
    const at = (name: string) => path.join(root, name);
    const searchPath = [at("project"), at("bin")].join(path.delimiter);
    return { at, search: { bundle: at("bundle"), searchPath, fallbacks: [], untrustedFolders: [], log() {} } };
  }

  test("passes over one that cannot run the server", async (context) => {
    const { at, search } = machine(context, { "bin/python3": 1, "bin/python3.99": 0 });
    assert.deepEqual(await serverCommand(search), [at("bin/python3.99"), "-I", "-S", at("bundle/launch.py")]);
  });

  test("starts nothing in an untrusted folder, and names the range when there is no other", async (context) => {
    const { at, search } = machine(context, { "project/python3": 0 });
    await assert.rejects(serverCommand({ ...search, untrustedFolders: [at("project")] }), /3\.99 to 3\.100.*Install/);
    assert.ok(!fs.existsSync(at("project/python3.ran")));
    assert.equal((await serverCommand(search))[0], at("project/python3"));
  });

  test("does not go behind the user's choice", async (context) => {
    const { at, search } = machine(context, { "bin/python3": 0 });
    await assert.rejects(serverCommand({ ...search, configured: at("absent") }), /absent is not one/);
  });
});

test("the manual lists every command and setting", () => {
  const manual = fs.readFileSync(path.join(__dirname, "../../docs/editors.md"), "utf8");
  const { commands, configuration } = manifest.contributes;
  const names = [...commands.map(({ command }) => command), ...Object.keys(configuration.properties)];
  assert.deepEqual(
    names.filter((name) => !manual.includes(`\`${name}\``)),
    [],
  );
});
