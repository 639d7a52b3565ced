/** A scratch copy of an example project, and what it prints when it fails. */

import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";

export const REPOSITORY = path.resolve(__dirname, "../..");

export function scratchFolder(): string {
  return fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), "tracewhy-editor-")));
}

/** The trace reads as if the program had run in a container. */
export function crashedShop(scratch: string, name = "my shöp"): { root: string; trace: string } {
  const root = path.join(scratch, name);
  fs.cpSync(path.join(REPOSITORY, "examples/near-miss-key"), root, { recursive: true });
  const { stderr } = spawnSync("python3", ["-B", path.join(root, "checkout.py")], { encoding: "utf8" });
  return { root, trace: stderr.replaceAll(root, "/srv/app") };
}

export function lineOf(file: string, text: string): number {
  return (
    fs
      .readFileSync(file, "utf8")
      .split("\n")
      .findIndex((line) => line.includes(text)) + 1
  );
}
