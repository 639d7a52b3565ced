/** A scratch copy of an example project, and what it prints when it fails. */

import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";

export const REPOSITORY = path.resolve(__dirname, "../..");

/** What the projects under test need: Django, pytest and debugpy. `.ci/editor` makes it. */
export const ENVIRONMENT = path.join(REPOSITORY, "build/editor-environment");

export function scratchFolder(): string {
  return fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), "tracewhy-editor-")));
}

export function example(name: string, root: string): string {
  fs.cpSync(path.join(REPOSITORY, "examples", name), root, { recursive: true });
  return root;
}

export function write(root: string, file: string, content: string | object): void {
  fs.mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
  fs.writeFileSync(path.join(root, file), typeof content === "string" ? content : JSON.stringify(content));
}

/** The trace reads as if the program had run in a container. */
export function crashedShop(scratch: string, name = "my shöp"): { root: string; trace: string } {
  const root = example("near-miss-key", path.join(scratch, name));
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
