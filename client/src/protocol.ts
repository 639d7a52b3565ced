/** What the extension and its server say to each other beyond standard LSP. */

import type { Location, Range } from "vscode-languageclient";

/** An exception stop, as a debug adapter describes it. Frames are innermost first. */
export interface Stop {
  type?: string;
  message: string;
  frames: { name: string; file?: string; line: number; column: number; values: [string, string][] }[];
  framesOmitted: number;
  /** The adapter's own text of the stack. Only this gives the types of debugpy's chained exceptions. */
  printed?: string;
}

/** A shell command. */
export interface Command {
  line: string;
  /** A URI on its way to the server, and a path on its way back. */
  cwd?: string;
  /** It has ended, and the shell vouches for its line. */
  canRepeat?: boolean;
}

export interface Question {
  text?: string;
  stop?: Stop;
  /** The log to read when there is no text; otherwise a file in the folder to prefer. */
  uri?: string;
  label?: string;
  /** A newer explanation with the same key replaces this one, and `tracewhy.clear` can name it. */
  key?: string;
  /** The line of the text, from 0, that the user pointed at. Its failure's cause is the one shown. */
  line?: number;
  /** The command that printed the text. Equivalent commands get the same `key`. */
  run?: Command;
}

export interface Finished {
  /** Null when the command printed no failure to offer. */
  title: string | null;
  passed: boolean;
  /** The failure that the status bar offers to explain now passes. */
  isOfferMoot: boolean;
}

export interface FixReference {
  id: number;
  cause: number;
  rank: number;
  rerun: boolean;
}

export type Form = "report" | "context";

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
  errors: Range[];
}

export interface Recent {
  id: number;
  title: string;
  label: string;
  shown: boolean;
  ranking: boolean;
  /** Why the chosen cause has no answer; empty when it has one. */
  doubt: string;
  cannotTell: boolean;
  /** It came from a command that may be run again. */
  canRerun: boolean;
}

export interface Node {
  kind: "cause" | "suspect" | "assistant" | "test" | "stack" | "frame" | "unplaced" | "folded" | "note";
  label: string;
  description?: string;
  tooltip?: string;
  band?: "high" | "medium" | "low" | "very_low" | "stale";
  rank?: number;
  cause?: number;
  chosen?: boolean;
  location?: Location;
  children?: Node[];
  expanded?: boolean;
}
