/** The empty editor into which a traceback is pasted, or a bug described. */

import * as vscode from "vscode";

const PLACEHOLDER = "Paste a traceback here, or describe the bug and press the bug button above.";

export class Scratch implements vscode.Disposable {
  private document: vscode.TextDocument | undefined;
  /** Its text has been explained, and the next paste is about another failure. */
  private isUsed = false;
  private readonly placeholder = vscode.window.createTextEditorDecorationType({
    after: {
      contentText: PLACEHOLDER,
      color: new vscode.ThemeColor("editorGhostText.foreground"),
      fontStyle: "italic",
    },
  });
  private readonly listeners = vscode.Disposable.from(
    vscode.workspace.onDidChangeTextDocument((change) => this.changed(change)),
    vscode.window.onDidChangeVisibleTextEditors(() => this.decorate()),
  );

  is(document: vscode.TextDocument): boolean {
    return document === this.document;
  }

  async open(): Promise<void> {
    if (!this.document || this.document.isClosed) {
      this.document = await vscode.workspace.openTextDocument({ language: "log" });
      this.isUsed = false;
    }
    await vscode.window.showTextDocument(this.document, { selection: wholeOf(this.document) });
    this.decorate();
  }

  private async changed({ document, contentChanges, reason }: vscode.TextDocumentChangeEvent): Promise<void> {
    if (!this.is(document)) {
      return;
    }
    this.decorate();
    const pasted = reason ? undefined : contentChanges.find(({ text }) => text.trim().includes("\n"));
    const isBesideOld = this.isUsed && document.getText().length > (pasted?.text.length ?? 0);
    this.isUsed &&= Boolean(document.getText());
    if (pasted && isBesideOld) {
      // Delete the old text around the paste. Replacing the whole text would look like another paste to this handler.
      const whole = wholeOf(document);
      const edit = new vscode.WorkspaceEdit();
      edit.delete(document.uri, whole.with({ end: document.positionAt(pasted.rangeOffset) }));
      edit.delete(document.uri, whole.with({ start: document.positionAt(pasted.rangeOffset + pasted.text.length) }));
      await vscode.workspace.applyEdit(edit);
    }
    if (pasted) {
      this.isUsed = true;
      await vscode.commands.executeCommand("tracewhy.explain", { text: document.getText(), label: "pasted" });
    }
  }

  private decorate(): void {
    for (const editor of vscode.window.visibleTextEditors.filter(({ document }) => this.is(document))) {
      editor.setDecorations(this.placeholder, editor.document.getText() ? [] : [new vscode.Range(0, 0, 0, 0)]);
    }
  }

  dispose(): void {
    this.listeners.dispose();
    this.placeholder.dispose();
  }
}

function wholeOf(document: vscode.TextDocument): vscode.Range {
  return document.validateRange(new vscode.Range(0, 0, document.lineCount, 0));
}
