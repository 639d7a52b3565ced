/** The end of what a command printed, as plain text, in bounded memory. */

import { stripVTControlCharacters } from "node:util";

export const MAX_CHARACTERS = 1_000_000;
const LINES_AROUND = 400;

// Titles, hyperlinks and shell integration marks, whose payload may hold any character.
// eslint-disable-next-line no-control-regex
const OPERATING_SYSTEM_COMMAND = /\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)/g;

// A Windows console moves the cursor where the program printed a newline or spaces. A far column continues a line.
/* eslint-disable no-control-regex */
const TO_ANOTHER_ROW = /\x1b\[(?:\d{0,4}E|\d{1,4}(?:;([1-3]?\d))?[Hf])/g;
const TO_THE_RIGHT = /\x1b\[(\d{0,3})C/g;
/* eslint-enable no-control-regex */

function asOnScreen(raw: string): string {
  const spaced = raw
    .replace(OPERATING_SYSTEM_COMMAND, "")
    .replace(TO_ANOTHER_ROW, (_, column?: string) => `\v${" ".repeat(Math.max(Number(column ?? 1) - 1, 0))}`)
    .replace(TO_THE_RIGHT, (_, count: string) => " ".repeat(Number(count || 1)));
  // A carriage return inside a line is a progress bar redrawing itself: only what follows it was left on screen.
  return stripVTControlCharacters(spaced)
    .replace(/(?<=^|\n)\v+/g, "")
    .split(/\n|\v+/)
    .map((line) => line.split("\r").findLast(Boolean) ?? "")
    .join("\n");
}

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
    return (this.plain ??= asOnScreen(this.raw.slice(-MAX_CHARACTERS)));
  }

  /** The lines around the last one that reads like `line`, with its index among them and among all. */
  around(line: string): { lines: string[]; index: number; number: number } | undefined {
    const lines = this.text.split("\n");
    const wanted = line.trimEnd();
    const found = lines.findLastIndex((each) => each.trimEnd() === wanted);
    if (found < 0) {
      return undefined;
    }
    const first = Math.max(found - LINES_AROUND, 0);
    return { lines: lines.slice(first, found + LINES_AROUND), index: found - first, number: found };
  }
}
