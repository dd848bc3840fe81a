#!/usr/bin/env node
import { keepHeapSmall } from './heap.ts';
import { runCli } from './program.ts';

keepHeapSmall();
await runCli(process);
