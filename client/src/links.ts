/** Makes frames and error lines clickable in terminals, the Output panel and unsaved logs. */

import * as path from "node:path";
import * as vscode from "vscode";
import type { Range } from "vscode-languageclient";
import { offer } from "./notify";
import type { FrameLink, Question } from "./protocol";
import type { Server } from "./server";
import { type Terminals, questionAbout } from "./terminals";

const MAX_OUTPUT_LINES = 5000;
const EXPLAIN = "Explain this failure";

interface Link extends vscode.TerminalLink {
  follow(): Thenable<unknown>;
}

export class TerminalLinks implements vscode.TerminalLinkProvider<Link> {
  constructor(
    private readonly server: Server,
    private readonly terminals: Terminals,
    private readonly explain: (question: Question) => Promise<unknown>,
  ) {}

  async provideTerminalLinks({ terminal, line }: vscode.TerminalLinkContext, token: vscode.CancellationToken) {
    if (!line.trim()) {
      return [];
    }
    // The lines around a frame say which machine it came from, and find its code again after it has moved.
    const run = this.terminals.runsOf(terminal).find((each) => each.transcript.around(line));
    const { lines, index } = run?.transcript.around(line) ?? { lines: [line], index: 0 };
    const scan = await this.server.scan(lines.join("\n"), token);
    const isHere = ({ start }: Range) => start.line === index;
    const cwd = terminal.shellIntegration?.cwd;
    const frames = scan.frames.filter((frame) => isHere(frame.range) && !isLinkedAlready(frame, cwd));
    const links = frames.map((frame) => link(frame.range, `Open ${frame.file}:${frame.line}`, () => open(frame)));
    // Output from before a reload was not captured, and one line of it is too little to explain.
    if (run || this.terminals.mayHaveMissedFailure(terminal)) {
      links.push(...scan.errors.filter(isHere).map((at) => link(at, EXPLAIN, () => this.explainLine(terminal, line))));
    }
    return links;
  }

  private async explainLine(terminal: vscode.Terminal, line: string): Promise<unknown> {
    for (const run of await this.terminals.recoveredRunsOf(terminal)) {
      const found = run.transcript.around(line);
      if (found) {
        return this.explain(questionAbout(run, found.number));
      }
    }
    offer("info", "Tracewhy did not see the command that printed this line. Select the traceback, and explain that.");
  }

  async handleTerminalLink(link: Link): Promise<void> {
    await link.follow();
  }
}

function link({ start, end }: Range, tooltip: string, follow: Link["follow"]): Link {
  // The tooltip is drawn as the text of a markdown link.
  const plain = tooltip.replace(/[[\]<>`\\]/g, " ");
  return { startIndex: start.character, length: end.character - start.character, tooltip: plain, follow };
}

function isLinkedAlready({ printedFile, printedLine, uri, line }: FrameLink, cwd: vscode.Uri | undefined): boolean {
  if (!printedFile || printedLine !== line || !(cwd || path.isAbsolute(printedFile))) {
    return false;
  }
  return path.relative(path.resolve(cwd?.fsPath ?? "", printedFile), vscode.Uri.parse(uri).fsPath) === "";
}

function open({ uri, line }: FrameLink): Thenable<unknown> {
  const selection = new vscode.Range(line - 1, 0, line - 1, 0);
  return vscode.window.showTextDocument(vscode.Uri.parse(uri), { selection });
}

/** Saved logs get their links through standard LSP; these documents are never sent to the server whole. */
export function registerOutputLinks(server: Server): vscode.Disposable {
  const documents = [
    { scheme: "output" },
    { scheme: "untitled", language: "log" },
    { scheme: "untitled", language: "plaintext" },
  ];
  return vscode.languages.registerDocumentLinkProvider(documents, {
    async provideDocumentLinks(document, token) {
      if (document.uri.path.includes("Tracewhy")) {
        return []; // with tracing on, scanning our own log would write to it
      }
      const skipped = Math.max(document.lineCount - MAX_OUTPUT_LINES, 0);
      const scan = await server.scan(document.getText(new vscode.Range(skipped, 0, document.lineCount, 0)), token);
      const rangeOf = ({ start, end }: Range) =>
        new vscode.Range(start.line + skipped, start.character, end.line + skipped, end.character);
      return [
        ...scan.frames.map(({ range, uri, line }) => ({
          range: rangeOf(range),
          target: vscode.Uri.parse(uri).with({ fragment: `L${line}` }),
        })),
        ...scan.errors.map((range) => ({
          range: rangeOf(range),
          target: vscode.Uri.parse(`command:tracewhy.explainLine?${range.start.line + skipped}`),
          tooltip: EXPLAIN,
        })),
      ];
    },
  });
}
