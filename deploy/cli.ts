#!/usr/bin/env node
/**
 * The `feishu-tools` command.
 * @module
 */
import process from "node:process";
import { COMMANDS } from "../src/cli/command_table.ts";
import { runProgram } from "../src/cli/program.ts";

process.exitCode = await runProgram(COMMANDS, process.argv.slice(2), process.env);
