/** Shows the markdown report in a preview, with no file behind it. */

import * as vscode from "vscode";

const REPORT = vscode.Uri.parse("tracewhy:/Tracewhy Report.md");

export class ReportPreview implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private readonly registration = vscode.workspace.registerTextDocumentContentProvider(REPORT.scheme, this);
  private markdown = "Explain a failure to see its report here.";

  provideTextDocumentContent(): string {
    return this.markdown;
  }

  async show(markdown: string): Promise<void> {
    this.markdown = markdown;
    this.changed.fire(REPORT);
    await vscode.commands.executeCommand("markdown.showPreviewToSide", REPORT);
  }

  dispose(): void {
    this.registration.dispose();
  }
}
