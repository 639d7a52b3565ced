/** Editor glue only: reading traces, placing frames and ranking are the server's work. */

import * as vscode from "vscode";
import { LSPErrorCodes, ResponseError } from "vscode-languageclient";
import { askAssistant, registerTools } from "./assistant";
import { watchDebuggers } from "./debugging";
import { applyFix } from "./fixing";
import { Inputs } from "./inputs";
import { TerminalLinks, registerOutputLinks } from "./links";
import { confirm, messageOf, offer } from "./notify";
import { Offers } from "./offers";
import type { FixReference, Question } from "./protocol";
import { ReportPreview } from "./report";
import { terminalSelection } from "./screen";
import { Server, StartError } from "./server";
import { Terminals, questionAbout } from "./terminals";
import { FailuresView } from "./view";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  // A window with no folder has no storage of its own, but it has a folder for its logs.
  const server = (running = new Server(context.asAbsolutePath("bundled"), context.storageUri ?? context.logUri));
  const inputs = new Inputs(server);
  const offers = new Offers();
  const terminals = new Terminals(server, offers);
  const view = new FailuresView(server);
  const preview = new ReportPreview(server);

  async function explainCaptured(question: Question): Promise<void> {
    offers.withdraw(question.run?.line);
    await inputs.explain(question);
  }

  async function explainTerminal(): Promise<void> {
    const text = vscode.window.activeTerminal && (await terminalSelection());
    return text?.trim() ? inputs.explain({ text, label: "terminal" }) : explainLastRun();
  }

  /** The newest of the terminal's commands that printed a failure. */
  async function explainLastRun(): Promise<void> {
    const terminal = vscode.window.activeTerminal;
    await server.ready();
    for (const run of terminal ? await terminals.recoveredRunsOf(terminal) : []) {
      if ((await server.scan(run.transcript.text)).title) {
        return explainCaptured(questionAbout(run));
      }
    }
    offer("info", "Tracewhy has seen no failure in this terminal. Select the traceback there, and try again.");
  }

  async function copy(command: string, done: string): Promise<void> {
    await vscode.env.clipboard.writeText(await server.execute<string>(command));
    confirm(done);
  }

  const commands: Record<string, (argument: never) => unknown> = {
    // A code action passes what to explain; a menu passes the URI of its editor, which says nothing new.
    explain: (argument?: Question | string | vscode.Uri) => {
      if (typeof argument === "string") {
        return inputs.explain({ text: argument });
      }
      return argument && ("text" in argument || "uri" in argument) ? inputs.explain(argument) : inputs.explainAtHand();
    },
    explainClipboard: () => inputs.explainClipboard(),
    // Reading a selection that is not there makes VS Code complain, so keys and menus choose between these two.
    explainTerminal,
    explainLastRun,
    explainLine: (line: number) => inputs.explainFile(undefined, line),
    explainFile: (uri: unknown) => inputs.explainFile(uri instanceof vscode.Uri ? uri : undefined),
    paste: () => inputs.scratch.open(),
    acceptOffer: () => {
      const question = offers.withdraw();
      return question && inputs.explain(question);
    },
    cancel: () => server.cancel(),
    nextCause: () => server.execute("tracewhy.nextCause"),
    nextSuspect: () => server.execute("tracewhy.nextSuspect"),
    previousSuspect: () => server.execute("tracewhy.previousSuspect"),
    showReport: () => server.ready().then(() => preview.show()),
    copyReport: () => copy("tracewhy.report", "Report copied, with secrets masked"),
    copyContext: () => copy("tracewhy.context", "Context copied, with secrets masked"),
    askAssistant: () => askAssistant(server),
    applyFix: (reference: FixReference) => applyFix(server, terminals, reference),
    experiment: async () => {
      await vscode.workspace.saveAll(false);
      await server.experiment();
    },
    setBreakpoints: () => view.setBreakpoints(),
    openRow: view.open.bind(view),
    clear: () => {
      offers.withdraw();
      return server.execute("tracewhy.clear");
    },
    restart: () => server.restart(),
  };

  const links = new TerminalLinks(server, terminals, (question) => guarded(server, () => explainCaptured(question)));
  context.subscriptions.push(
    inputs,
    offers,
    terminals,
    view,
    preview,
    server.log,
    watchDebuggers(offers),
    registerOutputLinks(server),
    registerTools(server, offers),
    vscode.workspace.onDidGrantWorkspaceTrust(() => guarded(server, () => server.sendSettings())),
    vscode.window.registerTerminalLinkProvider(links),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("tracewhy.serverInterpreter")) {
        await guarded(server, () => server.restart());
      }
    }),
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`tracewhy.${name}`, (argument: never) => guarded(server, () => run(argument))),
    ),
  );
  // A failed start is in the log now, and on screen when the user first asks for something.
  server.client().catch(() => undefined);
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}

async function guarded(server: Server, work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    const showLog = { "Show Log": () => server.log.show() };
    if (error instanceof StartError) {
      offer("error", messageOf(error), {
        "Open Setting": () =>
          vscode.commands.executeCommand("workbench.action.openSettings", "tracewhy.serverInterpreter"),
        ...showLog,
      });
    } else if (!(error instanceof ResponseError && error.code === LSPErrorCodes.RequestCancelled)) {
      offer("error", messageOf(error), showLog);
    }
  }
}
