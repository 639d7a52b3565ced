/** The quiet offer, in the status bar, to explain the last captured failure. */

import * as vscode from "vscode";
import type { Question } from "./protocol";

export function isCapturing(): boolean {
  return vscode.workspace.getConfiguration("tracewhy").get("captureFailures", true);
}

export class Offers implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("offer", vscode.StatusBarAlignment.Left);
  private question: Question | undefined;

  constructor() {
    this.item.name = "Tracewhy";
    this.item.command = "tracewhy.acceptOffer";
    this.item.backgroundColor = new vscode.ThemeColor("statusBarItem.warningBackground");
  }

  make(title: string, question: Question): void {
    this.question = question;
    this.item.text = `$(bug) Explain ${title.replaceAll("$(", "\\$(")}`;
    this.item.tooltip = `Tracewhy: find the cause of the failure in ${question.label}`;
    this.item.show();
  }

  get current(): Question | undefined {
    return this.question;
  }

  /** Withdraw the offer and return its question. With `commandLine`, only an offer about that command is withdrawn. */
  withdraw(commandLine?: string): Question | undefined {
    const question = this.question;
    if (commandLine !== undefined && commandLine !== question?.run?.line) {
      return undefined;
    }
    this.question = undefined;
    this.item.hide();
    return question;
  }

  dispose(): void {
    this.item.dispose();
  }
}
