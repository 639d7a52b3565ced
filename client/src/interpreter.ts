/** Finds a Python that can run the bundled server. It need not be the project's. */

import { execFile } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import * as path from "node:path";
import { promisify } from "node:util";

export interface Search {
  /** The folder that holds `launch.py` and the libraries. */
  bundle: string;
  /** The user's choice. When there is one, nothing else is tried. */
  configured?: string;
  searchPath: string;
  /** Tried after the search path. */
  fallbacks: string[];
  /** No program under these is started. */
  untrustedFolders: string[];
  log(line: string): void;
}

const PROBE_TIMEOUT_MS = 10_000;
const USUAL_FOLDERS = process.platform === "win32" ? [] : ["/opt/homebrew/bin", "/usr/local/bin"];

/** The versions whose wheels the bundle carries, oldest first. */
export function supportedVersions(bundle: string): string[] {
  const minors = readdirSync(bundle).flatMap((name) => /^python3\.(\d+)$/.exec(name)?.[1] ?? []);
  return minors.sort((a, b) => Number(a) - Number(b)).map((minor) => `3.${minor}`);
}

/** The command that starts the server. Rejects with the remedies when there is none. */
export async function serverCommand(search: Search): Promise<string[]> {
  const versions = supportedVersions(search.bundle);
  for (const interpreter of search.configured ? [[search.configured]] : candidates(search, versions)) {
    // Neither the environment nor the interpreter's own packages may shadow the bundled ones.
    const command = [...interpreter, "-I", "-S", path.join(search.bundle, "launch.py")];
    const [program = "", ...args] = command;
    try {
      await promisify(execFile)(program, [...args, "--check"], { cwd: search.bundle, timeout: PROBE_TIMEOUT_MS });
      return command;
    } catch (error) {
      const { stderr, message } = error as { stderr?: string; message: string };
      search.log(`Passed over ${interpreter.join(" ")}: ${(stderr || message).trim()}`);
    }
  }
  const needs = `Tracewhy needs Python ${versions[0]} to ${versions.at(-1)}`;
  throw new Error(
    search.configured
      ? `${needs}, and ${search.configured} is not one. Change or empty the setting tracewhy.serverInterpreter.`
      : `${needs} and found none. Install one, or name it in the setting tracewhy.serverInterpreter. ` +
          "Your project can keep its own Python.",
  );
}

function candidates(search: Search, versions: string[]): string[][] {
  const isAllowed = (file: string) =>
    path.isAbsolute(file) && !search.untrustedFolders.some((folder) => isInside(file, folder)) && existsSync(file);
  const folders = [...new Set([...search.searchPath.split(path.delimiter), ...USUAL_FOLDERS])];
  const suffix = process.platform === "win32" ? ".exe" : "";
  const named = (name: string) => folders.map((folder) => path.join(folder, name + suffix)).filter(isAllowed);
  const newestFirst = [...versions].reverse();
  const versioned = newestFirst.flatMap((version) => named(`python${version}`));
  const unversioned = [...named("python3"), ...named("python")];
  // On macOS a bare `python3` may be a stub that asks to install the developer tools.
  const programs = process.platform === "darwin" ? [...versioned, ...unversioned] : [...unversioned, ...versioned];
  return [
    ...programs.map((program) => [program]),
    ...named("py").flatMap((launcher) => newestFirst.map((version) => [launcher, `-${version}`])),
    ...search.fallbacks.filter(isAllowed).map((program) => [program]),
  ];
}

function isInside(file: string, folder: string): boolean {
  const relative = path.relative(folder, file);
  return relative.split(path.sep)[0] !== ".." && !path.isAbsolute(relative);
}
