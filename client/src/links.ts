/** Makes frames and error lines clickable in terminals, the Output panel and unsaved logs. */

import * as path from "node:path";
import * as vscode from "vscode";
import type { Range } from "vscode-languageclient";
import type { FrameLink, Question } from "./protocol";
import type { Server } from "./server";
import { type Terminals, questionAbout } from "./terminals";

const MAX_OUTPUT_LINES = 5000;

interface Link extends vscode.TerminalLink {
  follow(): Thenable<unknown>;
}

export class TerminalLinks implements vscode.TerminalLinkProvider<Link> {
  constructor(
    private readonly server: Server,
    private readonly terminals: Terminals,
    /** With no question, the output was not captured. */
    private readonly explain: (question: Question | undefined) => Promise<unknown>,
  ) {}

  async provideTerminalLinks({ terminal, line }: vscode.TerminalLinkContext, token: vscode.CancellationToken) {
    if (!line.trim()) {
      return [];
    }
    // The lines around a frame say which machine it came from, and find its code again after it has moved.
    const run = this.terminals.runsOf(terminal).find((each) => each.transcript.around(line));
    const { lines, index } = run?.transcript.around(line) ?? { lines: [line], index: 0 };
    const scan = await this.server.scan(lines.join("\n"), token);
    const isHere = ({ range }: { range: Range }) => range.start.line === index;
    const cwd = terminal.shellIntegration?.cwd;
    const frames = scan.frames.filter((frame) => isHere(frame) && !isLinkedAlready(frame, cwd));
    const errors = scan.errors.filter(isHere);
    return [
      ...frames.map((frame) => link(frame.range, `Open ${frame.file}:${frame.line}`, () => open(frame))),
      ...(frames.length ? [] : errors).map(({ range, lines: own }) => {
        const question = run && own ? questionAbout(run, lines.slice(own[0], own[1] + 1).join("\n")) : undefined;
        return link(range, "Explain this failure", () => this.explain(question));
      }),
    ];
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
      return scan.frames.map(({ range: { start, end }, uri, line }) => ({
        range: new vscode.Range(start.line + skipped, start.character, end.line + skipped, end.character),
        target: vscode.Uri.parse(uri).with({ fragment: `L${line}` }),
      }));
    },
  });
}
