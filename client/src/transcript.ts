/** The end of what a command printed, as plain text, in bounded memory. */

import { stripVTControlCharacters } from "node:util";

export const MAX_CHARACTERS = 1_000_000;
const LINES_AROUND = 400;

// Titles, hyperlinks and shell integration marks, whose payload may hold any character.
// eslint-disable-next-line no-control-regex
const OPERATING_SYSTEM_COMMAND = /\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)/g;

export class Transcript {
  private raw = "";
  private plain: string | undefined;

  append(data: string): void {
    this.raw += data;
    this.plain = undefined;
    if (this.raw.length > 2 * MAX_CHARACTERS) {
      this.raw = this.raw.slice(-MAX_CHARACTERS);
    }
  }

  get text(): string {
    // A carriage return inside a line is a progress bar redrawing itself: only what follows it was left on screen.
    return (this.plain ??= stripVTControlCharacters(
      this.raw.slice(-MAX_CHARACTERS).replace(OPERATING_SYSTEM_COMMAND, ""),
    )
      .split("\n")
      .map((line) => line.split("\r").findLast(Boolean) ?? "")
      .join("\n"));
  }

  /** The lines around the last one that reads like `line`, and its index among them. */
  around(line: string): { lines: string[]; index: number } | undefined {
    const lines = this.text.split("\n");
    const wanted = line.trimEnd();
    const found = lines.findLastIndex((each) => each.trimEnd() === wanted);
    if (found < 0) {
      return undefined;
    }
    const first = Math.max(found - LINES_AROUND, 0);
    return { lines: lines.slice(first, found + LINES_AROUND), index: found - first };
  }
}
