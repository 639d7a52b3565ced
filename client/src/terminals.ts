/** Reads what commands and tasks print, through shell integration, and notices when they fail or pass. */

import * as vscode from "vscode";
import { type Offers, isCapturing } from "./offers";
import type { Question } from "./protocol";
import type { Server } from "./server";
import { Transcript } from "./transcript";

const RUNS_A_TERMINAL = 5;
const INTERRUPTED = 130;

export interface Run {
  transcript: Transcript;
  cwd: vscode.Uri | undefined;
  label: string;
  key: string;
  read: Promise<void>;
}

export function questionAbout(run: Run, text = run.transcript.text): Question {
  return { text, label: run.label, key: run.key, uri: run.cwd?.toString() };
}

export class Terminals implements vscode.Disposable {
  private readonly runs = new WeakMap<vscode.Terminal, Run[]>();
  private readonly running = new WeakMap<vscode.TerminalShellExecution, Run>();
  private readonly listeners = vscode.Disposable.from(
    vscode.window.onDidStartTerminalShellExecution((event) => this.started(event)),
    vscode.window.onDidEndTerminalShellExecution((event) => this.ended(event)),
  );

  constructor(
    private readonly server: Server,
    private readonly offers: Offers,
  ) {}

  /** Newest first, the one still running included: a server that logs a traceback never ends. */
  runsOf(terminal: vscode.Terminal): Run[] {
    return this.runs.get(terminal) ?? [];
  }

  private started({ terminal, execution }: vscode.TerminalShellExecutionStartEvent): void {
    if (!isCapturing()) {
      return;
    }
    const transcript = new Transcript();
    const read = async () => {
      for await (const data of execution.read()) {
        transcript.append(data);
      }
    };
    const label = execution.commandLine.value.trim() || terminal.name;
    const run = { transcript, cwd: execution.cwd, label, key: `${execution.cwd?.toString()} ${label}`, read: read() };
    this.running.set(execution, run);
    this.runs.set(terminal, [run, ...this.runsOf(terminal)].slice(0, RUNS_A_TERMINAL));
  }

  private async ended({ execution, exitCode }: vscode.TerminalShellExecutionEndEvent): Promise<void> {
    const run = this.running.get(execution);
    if (!run || exitCode === undefined || exitCode === INTERRUPTED) {
      return;
    }
    if (exitCode === 0) {
      this.offers.withdraw(run.key);
      return this.server.clearQuietly(run.key);
    }
    await run.read;
    const { title } = await this.server.scan(run.transcript.text);
    if (title) {
      this.offers.make(title, questionAbout(run));
    }
  }

  dispose(): void {
    this.listeners.dispose();
  }
}
