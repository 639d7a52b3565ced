/** Reads what commands and tasks print, through shell integration, and notices when they fail or pass. */

import * as fs from "node:fs";
import * as path from "node:path";
import * as vscode from "vscode";
import { confirm } from "./notify";
import { type Offers, isCapturing } from "./offers";
import type { Command, Question } from "./protocol";
import { lastOutput } from "./screen";
import type { Server } from "./server";
import { Transcript } from "./transcript";

const RUNS_PER_TERMINAL = 5;
const INTERRUPTED = 130;
const SHELL_START_MS = 5000;
const SHOWS_A_FILE = /^(?:cat|head|tail|grep)\s/;

export interface Run {
  transcript: Transcript;
  command: Command;
  label: string;
  hasEnded: boolean;
  hasFailed?: boolean;
  read: Promise<void>;
}

export function questionAbout({ transcript, command, label }: Run, line?: number): Question {
  return { text: transcript.text, label, run: command, uri: command.cwd, line };
}

export class Terminals implements vscode.Disposable {
  private readonly runs = new WeakMap<vscode.Terminal, Run[]>();
  private readonly running = new WeakMap<vscode.TerminalShellExecution, Run>();
  /** The terminals in which the user waits to see whether a fix worked. */
  private readonly repeating = new WeakSet<vscode.Terminal>();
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

  /** VS Code may give us none of the output of a command that ends within milliseconds. */
  mayHaveMissedFailure(terminal: vscode.Terminal): boolean {
    const [run] = this.runsOf(terminal);
    return Boolean(run?.hasEnded && !run.transcript.text && (run.hasFailed || SHOWS_A_FILE.test(run.label)));
  }

  /** As `runsOf`, for a user who asks: output that was missed is read from the screen. */
  async recoveredRunsOf(terminal: vscode.Terminal): Promise<Run[]> {
    const runs = this.runsOf(terminal);
    if (runs[0]?.hasEnded && !runs[0].transcript.text && terminal === vscode.window.activeTerminal) {
      runs[0].transcript.append(await lastOutput());
    }
    return runs;
  }

  /** Run a command again: in its own terminal, which has its environment, if that is idle and in the same folder. */
  async repeat({ line, cwd }: Command): Promise<void> {
    const fits = (terminal: vscode.Terminal) =>
      this.runsOf(terminal)[0]?.hasEnded &&
      this.runsOf(terminal).some(({ command }) => command.line === line && command.canRepeat) &&
      !isTask(terminal) &&
      isSameFolder(terminal.shellIntegration?.cwd?.fsPath, cwd);
    const terminal = vscode.window.terminals.find(fits) ?? vscode.window.createTerminal({ cwd });
    terminal.show(true);
    const shell = await shellOf(terminal);
    if (shell) {
      this.repeating.add(terminal);
      shell.executeCommand(line);
    } else {
      terminal.sendText(line);
    }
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
    const command = { line: label, cwd: execution.cwd?.toString() };
    const run = { transcript, command, label, hasEnded: false, read: read() };
    this.running.set(execution, run);
    this.runs.set(terminal, [run, ...this.runsOf(terminal)].slice(0, RUNS_PER_TERMINAL));
  }

  private async ended({ terminal, execution, exitCode }: vscode.TerminalShellExecutionEndEvent): Promise<void> {
    const run = this.running.get(execution);
    if (!run) {
      return;
    }
    run.hasEnded = true;
    run.hasFailed = Boolean(exitCode);
    // Any program can print the sequence that reports a command line. Only the shell's own is trusted.
    const { value, isTrusted } = execution.commandLine;
    run.command.canRepeat = isTrusted && value.trim() === run.command.line && Boolean(run.command.cwd);
    const isAwaited = this.repeating.delete(terminal);
    if (exitCode === undefined || exitCode === INTERRUPTED) {
      return;
    }
    await run.read;
    const outcome = await this.server.finished(run.command, exitCode, run.transcript.text);
    if (outcome?.isOfferMoot && this.offers.current?.run) {
      this.offers.withdraw();
    }
    if (outcome?.title && isAwaited) {
      await vscode.commands.executeCommand("tracewhy.explain", questionAbout(run));
    } else if (outcome?.title) {
      this.offers.make(outcome.title, questionAbout(run));
    } else if (outcome?.passed && isAwaited) {
      confirm("The command passes now");
    }
  }

  dispose(): void {
    this.listeners.dispose();
  }
}

/** A task's terminal has no shell left to type into. */
function isTask(terminal: vscode.Terminal): boolean {
  return terminal.exitStatus !== undefined || Boolean((terminal.creationOptions as vscode.TerminalOptions).shellArgs);
}

function isSameFolder(one: string | undefined, other: string | undefined): boolean {
  try {
    return Boolean(one && other) && path.relative(fs.realpathSync(one ?? ""), other ?? "") === "";
  } catch {
    return false;
  }
}

/** Wait for the terminal's shell integration. Resolves to undefined if it does not start in time. */
function shellOf(terminal: vscode.Terminal): Promise<vscode.TerminalShellIntegration | undefined> {
  return new Promise((resolve) => {
    const settle = () => {
      clearTimeout(patience);
      listener.dispose();
      resolve(terminal.shellIntegration);
    };
    const patience = setTimeout(settle, terminal.shellIntegration ? 0 : SHELL_START_MS);
    const listener = vscode.window.onDidChangeTerminalShellIntegration(
      (event) => event.terminal === terminal && settle(),
    );
  });
}
