/** Messages to the user. */

import * as vscode from "vscode";

/** A notification turns `[text](command:...)` into a link, and an error may quote a trace or a file name. */
export function messageOf(error: unknown): string {
  return (error instanceof Error ? error.message : String(error)).replaceAll("](", "]\u200b(");
}

/** Show a message with buttons, without waiting for an answer. */
export function offer(kind: "info" | "error", message: string, buttons: Record<string, () => unknown> = {}): void {
  const labels = Object.keys(buttons);
  const choice =
    kind === "error"
      ? vscode.window.showErrorMessage(message, ...labels)
      : vscode.window.showInformationMessage(message, ...labels);
  void choice.then((label) => label && buttons[label]?.());
}

export function confirm(message: string): void {
  vscode.window.setStatusBarMessage(`$(check) ${message}`, 4000);
}
