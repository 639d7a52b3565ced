/** Starts the language server, starts it again when it dies, and carries requests to it. */

import * as path from "node:path";
import * as vscode from "vscode";
import {
  CancellationToken,
  CloseAction,
  DidChangeConfigurationNotification,
  ErrorAction,
  ExecuteCommandRequest,
  LanguageClient,
  RevealOutputChannelOn,
  State,
  type WorkspaceEdit,
} from "vscode-languageclient/node";
import { serverCommand } from "./interpreter";
import type { Command, Finished, FixReference, Form, Node, Question, Recent, Report, Scan } from "./protocol";

const MAX_CRASHES = 3;
const CRASH_MEMORY_MS = 180_000;

export class StartError extends Error {}

class Client extends LanguageClient {
  /** The extension registers its commands itself, so that they exist before the server does. */
  override registerFeature(feature: Parameters<LanguageClient["registerFeature"]>[0]): void {
    if (!("registrationType" in feature) || feature.registrationType.method !== ExecuteCommandRequest.method) {
      super.registerFeature(feature);
    }
  }
}

export class Server {
  readonly log = vscode.window.createOutputChannel("Tracewhy", { log: true });
  private readonly recentChanged = new vscode.EventEmitter<Recent[]>();
  readonly onDidChangeRecent = this.recentChanged.event;
  private starting: Promise<Client> | undefined;
  private crashes: number[] = [];
  private asked = 0;
  private sentSettings = "";
  private recent: Recent[] = [];

  /** The server keeps what it shows in the folder `storage`, for the next server to show again. */
  constructor(
    private readonly bundle: string,
    private readonly storage: vscode.Uri,
  ) {
    this.onDidChangeRecent((recent) => (this.recent = recent));
  }

  get shown(): Recent | undefined {
    return this.recent.find(({ shown }) => shown);
  }

  /** Whether a server runs, or is on its way. */
  get isWanted(): boolean {
    return this.starting !== undefined;
  }

  /** The running client. A start that failed is tried again by the next caller. */
  client(): Promise<Client> {
    return (this.starting ??= this.start().catch((error: unknown) => {
      this.starting = undefined;
      this.log.error(String(error));
      throw new StartError(error instanceof Error ? error.message : String(error));
    }));
  }

  /** Wait for the server with a progress indicator, since the first start after an install compiles the libraries. */
  async ready(): Promise<void> {
    const progress = { location: vscode.ProgressLocation.Window, title: "Starting Tracewhy" };
    await vscode.window.withProgress(progress, () => this.client());
  }

  /** Whether the user is waiting for an explanation. */
  get isAsked(): boolean {
    return this.asked > 0;
  }

  /** Explain a failure and go to its first suspect. */
  async explain(question: Question): Promise<Report> {
    this.asked++;
    return this.execute<Report>("tracewhy.explain", question).finally(() => this.asked--);
  }

  async execute<T>(command: string, argument?: unknown): Promise<T> {
    const client = await this.client();
    await this.sendSettings();
    const params = { command, arguments: argument === undefined ? [] : [argument] };
    return (await client.sendRequest(ExecuteCommandRequest.type, params)) as T;
  }

  /** For work that the user did not ask for: it neither starts a server nor complains that there is none. */
  async scan(text: string, token: vscode.CancellationToken = CancellationToken.None): Promise<Scan> {
    const nothing = { title: null, frames: [], errors: [] };
    const scan = this.starting?.then((client) => client.sendRequest<Scan>("tracewhy/internal/scan", { text }, token));
    return (await scan?.catch(() => nothing)) ?? nothing;
  }

  /** Report that a command ended, so the server clears failures that now pass. Like `scan`, it starts no server. */
  async finished(run: Command, status: number, text: string): Promise<Finished | undefined> {
    const ask = (client: Client) => client.sendRequest<Finished>("tracewhy/internal/finished", { run, status, text });
    return this.starting?.then(ask).catch(() => undefined);
  }

  async fix(reference: FixReference): Promise<{ edit: vscode.WorkspaceEdit; rerun: Command | null }> {
    const client = await this.client();
    type Reply = { edit: WorkspaceEdit; rerun: Command | null };
    const { edit, rerun } = await client.sendRequest<Reply>("tracewhy/internal/fix", reference);
    return { edit: await client.protocol2CodeConverter.asWorkspaceEdit(edit), rerun };
  }

  /** Masked text for an assistant: of the question, or else of what is shown. */
  async answer(
    params: { form: Form; question?: Question; budget?: number },
    token: vscode.CancellationToken = CancellationToken.None,
  ): Promise<string> {
    const client = await this.client();
    await this.sendSettings();
    return client.sendRequest("tracewhy/internal/answer", params, token);
  }

  async nodes(id: number): Promise<Node[]> {
    return (await this.client()).sendRequest("tracewhy/internal/nodes", { id });
  }

  /** Show a failure, or one of its causes. With `go`, the cursor goes to its first suspect. */
  async select(params: { id: number; cause?: number; rank?: number; go: boolean }): Promise<void> {
    await (await this.client()).sendRequest("tracewhy/internal/select", params);
  }

  /** Rerun the shown failure's command, and try edits on it. */
  async experiment(): Promise<void> {
    const client = await this.client();
    await this.sendSettings();
    await client.sendRequest("tracewhy/internal/experiment", {});
  }

  async cancel(): Promise<void> {
    await (await this.client()).sendNotification("tracewhy/internal/cancel", {});
  }

  async restart(): Promise<void> {
    await this.stop();
    this.crashes = [];
    await this.client();
  }

  async stop(): Promise<void> {
    const starting = this.starting;
    this.starting = undefined;
    this.recentChanged.fire([]);
    await starting?.then((client) => client.dispose()).catch(() => undefined);
  }

  private async start(): Promise<Client> {
    const folders = vscode.workspace.workspaceFolders ?? [];
    const [command = "", ...args] = await serverCommand({
      bundle: this.bundle,
      configured: vscode.workspace.getConfiguration("tracewhy").get<string>("serverInterpreter"),
      searchPath: process.env.PATH ?? "",
      fallbacks: vscode.workspace.isTrusted ? Object.values(selectedPythons()) : [],
      untrustedFolders: vscode.workspace.isTrusted ? [] : folders.map((folder) => folder.uri.fsPath),
      log: (line) => this.log.info(line),
    });
    const commandLine = [command, ...args].join(" ");
    this.log.info(`Starting ${commandLine}`);
    const settings = currentSettings();
    let ran = false;
    const client: Client = new Client(
      "tracewhy",
      "Tracewhy",
      { command, args, options: { cwd: this.bundle } },
      {
        documentSelector: [{ scheme: "file" }],
        outputChannel: this.log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        initializationOptions: { ...settings, view: true, store: path.join(this.storage.fsPath, "explanations.json") },
        markdown: { isTrusted: { enabledCommands: ["tracewhy.applyFix"] } },
        initializationFailedHandler: () => false,
        errorHandler: {
          error: () => ({ action: ErrorAction.Continue, handled: true }),
          closed: () => {
            if (ran) {
              setTimeout(() => this.recover());
            }
            return { action: CloseAction.DoNotRestart, handled: true };
          },
        },
      },
    );
    client.onDidChangeState(({ newState }) => (ran ||= newState === State.Running));
    client.onNotification("tracewhy/internal/recent", ({ recent }: { recent: Recent[] }) =>
      this.recentChanged.fire(recent),
    );
    try {
      await client.start();
    } catch (cause) {
      throw new Error(`Tracewhy's server did not start. The command was: ${commandLine}`, { cause });
    }
    this.sentSettings = JSON.stringify(settings);
    return client;
  }

  private recover(): void {
    this.starting = undefined;
    this.recentChanged.fire([]);
    this.crashes = [...this.crashes.filter((time) => Date.now() - time < CRASH_MEMORY_MS), Date.now()];
    if (this.crashes.length > MAX_CRASHES) {
      this.log.error("The server keeps stopping. It will start again at the next Tracewhy command.");
      return;
    }
    this.log.warn("The server stopped; starting it again.");
    this.client().catch(() => undefined);
  }

  async sendSettings(): Promise<void> {
    const client = await this.client();
    const tracewhy = currentSettings();
    if (JSON.stringify(tracewhy) !== this.sentSettings) {
      this.sentSettings = JSON.stringify(tracewhy);
      await client.sendNotification(DidChangeConfigurationNotification.type, { settings: { tracewhy } });
    }
  }
}

function currentSettings(): object {
  return { python: selectedPythons(), trusted: vscode.workspace.isTrusted };
}

interface PythonExtension {
  environments?: { getActiveEnvironmentPath(resource: vscode.Uri): { path: string } };
}

/** Each folder's interpreter, by its URI, as chosen in the Python extension or else in the settings. */
function selectedPythons(): Record<string, string> {
  const extension = vscode.extensions.getExtension<PythonExtension>("ms-python.python");
  const environments = extension?.isActive ? extension.exports.environments : undefined;
  const pythons: Record<string, string> = {};
  for (const { uri } of vscode.workspace.workspaceFolders ?? []) {
    const python =
      environments?.getActiveEnvironmentPath(uri).path ??
      vscode.workspace.getConfiguration("python", uri).get<string>("defaultInterpreterPath");
    if (python) {
      pythons[uri.toString()] = python.replace("${workspaceFolder}", uri.fsPath);
    }
  }
  return pythons;
}
