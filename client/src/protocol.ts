/** What the extension and its server say to each other beyond standard LSP. */

import type { Location, Range } from "vscode-languageclient";

/** An exception stop, as a debug adapter describes it. Frames are innermost first. */
export interface Stop {
  type?: string;
  message: string;
  frames: { name: string; file?: string; line: number; column: number; values: [string, string][] }[];
  framesOmitted: number;
}

export interface Question {
  text?: string;
  stop?: Stop;
  /** The log to read when there is no text; otherwise a file in the folder to prefer. */
  uri?: string;
  label?: string;
  /** A newer explanation with the same key replaces this one, and `tracewhy.clear` can name it. */
  key?: string;
}

export interface Report {
  failures: unknown[];
  suspects: unknown[];
}

export interface FrameLink {
  range: Range;
  uri: string;
  file: string;
  line: number;
  printedFile: string | null;
  printedLine: number | null;
}

export interface Scan {
  /** Null when the text holds no failure. */
  title: string | null;
  frames: FrameLink[];
  errors: { range: Range; lines: [first: number, last: number] | null }[];
}

export interface Recent {
  id: number;
  title: string;
  label: string;
  shown: boolean;
  ranking: boolean;
}

export interface Node {
  kind: "suspect" | "stack" | "frame" | "unplaced" | "folded" | "note";
  label: string;
  description?: string;
  tooltip?: string;
  band?: "high" | "medium" | "low" | "very_low" | "stale";
  rank?: number;
  location?: Location;
  children?: Node[];
  expanded?: boolean;
}
