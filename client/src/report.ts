/** Shows the markdown report of whatever failure is shown, in one preview with no file behind it. */

import * as vscode from "vscode";
import { messageOf } from "./notify";
import type { Server } from "./server";

const REPORT = vscode.Uri.parse("tracewhy:/Tracewhy Report.md");
const PREVIEW = "vscode.markdown.preview.editor";

export class ReportPreview implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private readonly registration = vscode.workspace.registerTextDocumentContentProvider(REPORT.scheme, this);
  private subject = "";

  constructor(private readonly server: Server) {
    server.onDidChangeRecent((recent) => {
      // This event also fires on every keystroke that moves a mark, so refresh only if the shown failure changed.
      const subject = JSON.stringify(recent.filter(({ shown }) => shown));
      if (subject !== this.subject) {
        this.subject = subject;
        this.changed.fire(REPORT);
      }
    });
  }

  async provideTextDocumentContent(): Promise<string> {
    // Asking starts the server, and one that keeps dying must not be started again by its own report.
    if (!this.server.isWanted) {
      return "Tracewhy's server is not running.";
    }
    return this.server.execute<string>("tracewhy.report").catch(messageOf);
  }

  async show(): Promise<void> {
    const isReport = ({ input }: vscode.Tab) =>
      input instanceof vscode.TabInputCustom && input.uri.scheme === REPORT.scheme;
    const group = vscode.window.tabGroups.all.find(({ tabs }) => tabs.some(isReport));
    const viewColumn = group?.viewColumn ?? vscode.ViewColumn.Beside;
    // With the focus, its group would be where the next suspect opens, on top of it.
    const options = { viewColumn, preview: false, preserveFocus: true };
    await vscode.commands.executeCommand("vscode.openWith", REPORT, PREVIEW, options);
  }

  dispose(): void {
    this.registration.dispose();
  }
}
