/** Text of the active terminal that no stable API gives. It comes through the clipboard, so only when the user asks. */

import * as vscode from "vscode";

export function terminalSelection(): Promise<string> {
  return copiedBy("workbench.action.terminal.copySelection");
}

export function lastOutput(): Promise<string> {
  return copiedBy("workbench.action.terminal.copyLastCommandOutput");
}

async function copiedBy(command: string): Promise<string> {
  const { clipboard } = vscode.env;
  const before = await clipboard.readText();
  await clipboard.writeText("");
  try {
    await vscode.commands.executeCommand(command);
    return await clipboard.readText();
  } finally {
    await clipboard.writeText(before);
  }
}
