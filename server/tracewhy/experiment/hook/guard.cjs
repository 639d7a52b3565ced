// Node's counterpart of _tracewhy_guard.py. Node has no audit hook, so the usual entrances are wrapped.
"use strict";

const fs = require("node:fs");
const { ChildProcess, ...programs } = require("node:child_process");
const net = require("node:net");
const path = require("node:path");
const { syncBuiltinESMExports } = require("node:module");
const { URL, fileURLToPath } = require("node:url");

const { TRACEWHY_TRIAL_FOLDER, TRACEWHY_TRIAL_TEMPORARY, TRACEWHY_TRIAL_EDITED, TRACEWHY_TRIAL_ALLOWED } = process.env;
const STOPPED = 97;
const WRITES = ["writeFile", "appendFile", "truncate", "mkdir", "chmod", "createWriteStream"];
const { writeSync } = fs;
const log = fs.openSync(path.join(TRACEWHY_TRIAL_FOLDER, "effects"), "a");
const allowed = TRACEWHY_TRIAL_EDITED && new Set(fs.readFileSync(TRACEWHY_TRIAL_ALLOWED, "utf8").split("\n"));
const servers = new Set();

function note(kind, target) {
  // Tools put times, process ids and checksums into the names of their own files.
  const line = `${kind} ${target}`.replace(/[\r\n]/g, " ").replace(/(?<=node_modules.*)[\da-f]*\d[\da-f]*/g, "0");
  if (allowed && !allowed.has(line)) {
    writeSync(log, `stopped ${line}\n`);
    process.reallyExit(STOPPED);
  }
  writeSync(log, `${line}\n`);
}

function changed(kind, name) {
  if (typeof name === "string" || name instanceof URL) {
    const file = path.resolve(name instanceof URL ? fileURLToPath(name) : name);
    if (!file.startsWith(TRACEWHY_TRIAL_TEMPORARY) && !file.startsWith("/dev/")) {
      note(kind, file);
    }
  }
}

function before(owner, name, check) {
  const original = owner[name];
  if (original) {
    owner[name] = Object.defineProperties(function (...given) {
      check.apply(this, given);
      return original.apply(this, given);
    }, Object.getOwnPropertyDescriptors(original));
  }
}

function onFiles(names, check) {
  for (const name of names) {
    before(fs, name, check);
    before(fs, `${name}Sync`, check);
    before(fs.promises, name, check);
  }
}

onFiles(WRITES, (file) => changed("write", file));
onFiles(["unlink", "rm", "rmdir"], (file) => changed("delete", file));
onFiles(["copyFile", "cp", "symlink", "link"], (_, file) => changed("write", file));
onFiles(["rename"], (from, to) => [from, to].forEach((file) => changed("write", file)));
onFiles(["open"], (file, flags) => /[wa+]/.test(typeof flags === "string" ? flags : "") && changed("write", file));
before(ChildProcess.prototype, "spawn", ({ file, args }) => note("start", /sh$|cmd/.test(file) ? args.join(" ") : file));
for (const name of Object.keys(programs).filter((each) => each.endsWith("Sync"))) {
  before(require("node:child_process"), name, (command) => note("start", command));
}
before(net.Server.prototype, "listen", function () {
  servers.add(this);
});
before(net.Socket.prototype, "connect", (first, second) => {
  const given = Array.isArray(first) ? first[0] : first;
  const { port, host, path: socket } = typeof given === "object" ? given : { port: given, host: second };
  const name = typeof host === "string" ? host : "localhost";
  const isLocal = /^(?:localhost|127\.0\.0\.1|::1?)$/.test(name);
  const isOwn = isLocal && [...servers].some((server) => server.address()?.port === Number(port));
  if (socket ? !/\\pipe\\/.test(socket) && !socket.startsWith(TRACEWHY_TRIAL_TEMPORARY) : !isOwn) {
    note("connect", socket || `${name}:${port}`);
  }
});
syncBuiltinESMExports();
writeSync(log, "guarded node\n");
