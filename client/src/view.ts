/** The Failures view. The server decides what it lists; this only draws. */

import * as vscode from "vscode";
import type { Location } from "vscode-languageclient";
import { confirm } from "./notify";
import type { Node, Recent } from "./protocol";
import type { Server } from "./server";

const { Collapsed, Expanded, None } = vscode.TreeItemCollapsibleState;

const ICONS = {
  cause: "bug",
  assistant: "comment-discussion",
  test: "beaker",
  stack: "list-tree",
  frame: "debug-stackframe",
  unplaced: "dash",
  folded: "ellipsis",
  note: "info",
};
const BANDS = {
  high: ["circle-large-filled", "charts.red"],
  medium: ["circle-large-filled", "editorWarning.foreground"],
  low: ["circle-large-outline", "editorInfo.foreground"],
  very_low: ["circle-large-outline", "descriptionForeground"],
  stale: ["edit", "disabledForeground"],
} as const;

interface Row {
  id: string;
  failure: Recent;
  cause?: number;
  node?: Node;
}

export class FailuresView implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = vscode.window.createTreeView("tracewhy.failures", { treeDataProvider: this });
  private recent: Recent[] = [];

  constructor(private readonly server: Server) {
    server.onDidChangeRecent((recent) => this.update(recent));
  }

  private update(recent: Recent[]): void {
    const [newest] = recent;
    const isNew = newest?.shown && !this.recent.some(({ id }) => id === newest.id);
    this.recent = recent;
    this.changed.fire();
    setContext(
      "tracewhy.explained",
      recent.some(({ shown }) => shown),
    );
    setContext(
      "tracewhy.ranking",
      recent.some(({ ranking }) => ranking),
    );
    setContext(
      "tracewhy.canRerun",
      recent.some(({ shown, canRerun }) => shown && canRerun),
    );
    // Marks that come back by themselves, after a restart, must not move the side bar.
    if (isNew && this.server.isAsked) {
      this.view.reveal(rowOf(newest), { select: false, focus: false, expand: true }).then(undefined, () => undefined);
    }
  }

  async getChildren(row?: Row): Promise<Row[]> {
    if (!row) {
      return this.recent.map(rowOf);
    }
    const nodes = row.node ? (row.node.children ?? []) : await this.server.nodes(row.failure.id);
    return nodes.map((node, index) => ({
      id: `${row.id}/${node.kind}${index}${node.kind === "cause" ? node.expanded : ""}`,
      failure: row.failure,
      cause: node.cause ?? row.cause,
      node,
    }));
  }

  getParent(): undefined {
    return undefined; // only failures, which are roots, are revealed
  }

  getTreeItem(row: Row): vscode.TreeItem {
    const { id, failure, node } = row;
    const command = { command: "tracewhy.openRow", title: "Open", arguments: [row] };
    if (!node) {
      return {
        id,
        label: failure.title,
        description: failure.label,
        iconPath: failure.ranking ? new vscode.ThemeIcon("loading~spin") : bug(failure.shown),
        collapsibleState: failure.shown ? Expanded : Collapsed,
        command,
      };
    }
    return {
      id,
      label: node.label,
      description: node.description,
      tooltip: node.tooltip,
      iconPath: node.kind === "cause" ? bug(failure.shown && node.chosen === true) : iconOf(node),
      collapsibleState: node.children?.length ? (node.expanded ? Expanded : Collapsed) : None,
      command: node.location || ["cause", "assistant"].includes(node.kind) ? command : undefined,
    };
  }

  async open({ failure, cause, node }: Row): Promise<void> {
    const go = !node || node.kind === "cause";
    await this.server.select({ id: failure.id, cause, rank: node?.rank, go });
    if (node?.kind === "assistant") {
      await vscode.commands.executeCommand("tracewhy.askAssistant");
    }
    if (node?.location) {
      const { uri, range } = locationOf(node.location);
      await vscode.window.showTextDocument(uri, { selection: new vscode.Range(range.start, range.start) });
    }
  }

  async setBreakpoints(): Promise<void> {
    const all = this.server.shown ? await this.server.nodes(this.server.shown.id) : [];
    const nodes = all.find(({ chosen }) => chosen)?.children ?? all;
    const places = nodes.flatMap(({ kind, location }) => (kind === "suspect" && location ? locationOf(location) : []));
    const isSet = ({ uri, range }: vscode.Location) =>
      vscode.debug.breakpoints.some(
        (each) =>
          each instanceof vscode.SourceBreakpoint &&
          each.location.uri.toString() === uri.toString() &&
          each.location.range.start.line === range.start.line,
      );
    const missing = places.filter((place) => !isSet(place));
    vscode.debug.addBreakpoints(
      missing.map(
        ({ uri, range }) => new vscode.SourceBreakpoint(new vscode.Location(uri, range.start.with({ character: 0 }))),
      ),
    );
    confirm(`${missing.length} new breakpoint${missing.length === 1 ? "" : "s"}`);
  }

  dispose(): void {
    this.view.dispose();
  }
}

/** A new id for each state, as the view would otherwise keep an older failure unfolded. */
function rowOf(failure: Recent): Row {
  return { id: `${failure.id}${failure.shown ? "shown" : ""}`, failure };
}

function bug(isShown: boolean): vscode.ThemeIcon {
  return new vscode.ThemeIcon("bug", isShown ? new vscode.ThemeColor("errorForeground") : undefined);
}

function iconOf({ kind, band = "very_low" }: Node): vscode.ThemeIcon {
  const [shape, color] = BANDS[band];
  return kind === "suspect"
    ? new vscode.ThemeIcon(shape, new vscode.ThemeColor(color))
    : new vscode.ThemeIcon(ICONS[kind]);
}

function locationOf({ uri, range: { start, end } }: Location): vscode.Location {
  return new vscode.Location(
    vscode.Uri.parse(uri),
    new vscode.Range(start.line, start.character, end.line, end.character),
  );
}

function setContext(key: string, value: boolean): void {
  void vscode.commands.executeCommand("setContext", key, value);
}
