/** The ways in which a user hands a failure over. */

import * as path from "node:path";
import * as vscode from "vscode";
import { offer } from "./notify";
import type { Question } from "./protocol";
import { Scratch } from "./scratch";
import type { Server } from "./server";
import { MAX_CHARACTERS } from "./transcript";

export class Inputs implements vscode.Disposable {
  readonly scratch = new Scratch();
  private readonly paste = { "Paste a Traceback": () => this.scratch.open() };

  constructor(private readonly server: Server) {}

  async explain(question: Question): Promise<void> {
    await this.server.ready();
    const uri = question.uri ?? vscode.window.activeTextEditor?.document.uri.toString();
    const report = await this.server.explain({ ...question, uri });
    const shown = this.server.shown;
    if (!report.failures.length && !report.suspects.length) {
      const where = question.label === "clipboard" ? "on the clipboard" : "in that text";
      offer("info", `Tracewhy found no traceback ${where}, and nothing in the project that it describes.`, this.paste);
    } else if (shown?.doubt) {
      const ask = { "Ask the Assistant": () => vscode.commands.executeCommand("tracewhy.askAssistant") };
      offer("info", shown.doubt, shown.cannotTell ? ask : {});
    }
  }

  async explainClipboard(): Promise<void> {
    const text = await vscode.env.clipboard.readText();
    if (text.trim()) {
      return this.explain({ text, label: "clipboard" });
    }
    offer("info", "The clipboard holds no text. Copy a traceback, and try again.", this.paste);
  }

  /** The selection, else the open log, else the clipboard. One that holds a trace goes before one that does not. */
  async explainAtHand(): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    const selection = editor && { text: editor.document.getText(editor.selection), label: "selection" };
    const log = editor && isLog(editor.document) ? questionAbout(editor.document) : undefined;
    await this.server.ready();
    for (const question of [selection, log]) {
      if (question?.text && (await this.holdsFailure(question.text))) {
        return this.explain(question);
      }
    }
    // Only what the user selected or wrote for us can be a bug's description. A file that happens to be open is not.
    const described = [selection, editor && this.scratch.is(editor.document) ? log : undefined];
    const prose = described.find((question) => question?.text?.trim());
    const isCopied = prose && (await this.holdsFailure(await vscode.env.clipboard.readText()));
    return prose && !isCopied ? this.explain(prose) : this.explainClipboard();
  }

  async explainFile(uri = vscode.window.activeTextEditor?.document.uri, line?: number): Promise<void> {
    if (!uri) {
      return this.scratch.open();
    }
    // The server reads a log from disk itself, however large.
    const document = vscode.workspace.textDocuments.find((each) => each.uri.toString() === uri.toString());
    const closed = { uri: uri.toString(), label: path.basename(uri.path) };
    return this.explain(document ? questionAbout(document, line) : closed);
  }

  private async holdsFailure(text: string): Promise<boolean> {
    return Boolean(text.trim() && (await this.server.scan(text.slice(-MAX_CHARACTERS))).title);
  }

  dispose(): void {
    this.scratch.dispose();
  }
}

function isLog(document: vscode.TextDocument): boolean {
  return ["log", "plaintext"].includes(document.languageId.toLowerCase());
}

/** About the traceback on this line, or else under the cursor. */
function questionAbout(document: vscode.TextDocument, line?: number): Question {
  const uri = document.uri.toString();
  const label = { untitled: "pasted", output: "output" }[document.uri.scheme] ?? path.basename(document.uri.path);
  const cursor = vscode.window.visibleTextEditors.find((each) => each.document === document)?.selection.active;
  return { text: document.getText(), uri, key: uri, label, line: line ?? cursor?.line };
}
