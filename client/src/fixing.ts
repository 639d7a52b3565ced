/** Applies a fix that the user chose, and runs the failed command again if they chose that too. */

import * as vscode from "vscode";
import type { FixReference } from "./protocol";
import type { Server } from "./server";
import type { Terminals } from "./terminals";

export async function applyFix(server: Server, terminals: Terminals, reference: FixReference): Promise<void> {
  const { edit, rerun } = await server.fix(reference);
  await vscode.commands.executeCommand("editor.action.hideHover").then(undefined, () => undefined);
  if (!(await vscode.workspace.applyEdit(edit))) {
    throw new Error("The editor did not apply the fix.");
  }
  if (rerun && vscode.workspace.isTrusted) {
    for (const [uri] of edit.entries()) {
      const document = await vscode.workspace.openTextDocument(uri);
      if (document.isDirty && !(await document.save())) {
        throw new Error(`${vscode.workspace.asRelativePath(uri)} could not be saved, so nothing was run.`);
      }
    }
    await terminals.repeat(rerun);
  }
}
