/** The ways in which a user hands a failure over. */

import * as path from "node:path";
import * as vscode from "vscode";
import { offer } from "./notify";
import type { Question } from "./protocol";
import type { Server } from "./server";
import { MAX_CHARACTERS } from "./transcript";

export class Inputs implements vscode.Disposable {
  private scratch: vscode.TextDocument | undefined;
  private hint: vscode.Disposable | undefined;
  private readonly watcher = vscode.workspace.onDidChangeTextDocument(({ document, contentChanges, reason }) => {
    const isPaste = !reason && contentChanges.some(({ text }) => text.trim().includes("\n"));
    if (document === this.scratch && isPaste) {
      void vscode.commands.executeCommand("tracewhy.explainFile", document.uri);
    }
  });

  constructor(private readonly server: Server) {}

  async explain(question: Question): Promise<void> {
    this.hint?.dispose();
    await this.server.ready();
    const uri = question.uri ?? vscode.window.activeTextEditor?.document.uri.toString();
    const report = await this.server.explain({ ...question, uri });
    if (!report.failures.length && !report.suspects.length) {
      offer("info", "Tracewhy found no traceback in that text, and nothing in the project that it describes.", {
        "Paste a Traceback": () => this.openScratch(),
      });
    }
  }

  /** The selection, else the open log, else the clipboard. One that holds a trace goes before one that does not. */
  async explainAtHand(): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    const sources = [
      () => editor && { text: editor.document.getText(editor.selection), label: "selection" },
      () => (editor && isLog(editor.document) ? questionAbout(editor.document) : undefined),
      async () => ({ text: await vscode.env.clipboard.readText(), label: "clipboard" }),
    ];
    await this.server.ready();
    let prose: Question | undefined;
    for (const source of sources) {
      const question = await source();
      if (question?.text?.trim()) {
        if ((await this.server.scan(question.text.slice(-MAX_CHARACTERS))).title) {
          return this.explain(question);
        }
        prose ??= question;
      }
    }
    return prose ? this.explain(prose) : this.openScratch();
  }

  async explainFile(uri = vscode.window.activeTextEditor?.document.uri): Promise<void> {
    if (!uri) {
      return this.openScratch();
    }
    // The server reads a log from disk itself, however large.
    const document = vscode.workspace.textDocuments.find((each) => each.uri.toString() === uri.toString());
    return this.explain(document ? questionAbout(document) : { uri: uri.toString(), label: path.basename(uri.path) });
  }

  async openScratch(): Promise<void> {
    if (!this.scratch || this.scratch.isClosed) {
      this.scratch = await vscode.workspace.openTextDocument({ language: "log" });
    }
    await vscode.window.showTextDocument(this.scratch);
    this.hint = vscode.window.setStatusBarMessage(
      "Paste a traceback, or describe the bug and press $(bug) above",
      15_000,
    );
  }

  dispose(): void {
    this.watcher.dispose();
  }
}

function isLog(document: vscode.TextDocument): boolean {
  return ["log", "plaintext"].includes(document.languageId.toLowerCase());
}

function questionAbout(document: vscode.TextDocument): Question {
  const uri = document.uri.toString();
  const label = { untitled: "pasted", output: "output" }[document.uri.scheme] ?? path.basename(document.uri.path);
  return { text: document.getText(), uri, key: uri, label };
}

/** No stable API reads a terminal's selection, so it is borrowed through the clipboard. */
export async function terminalSelection(): Promise<string> {
  const { clipboard } = vscode.env;
  const before = await clipboard.readText();
  await clipboard.writeText("");
  try {
    await vscode.commands.executeCommand("workbench.action.terminal.copySelection");
    return await clipboard.readText();
  } finally {
    await clipboard.writeText(before);
  }
}
