#!/usr/bin/env node
import { keepHeapSmall } from '../system/heap.ts';
import { runCli } from './program.ts';

keepHeapSmall();
await runCli(process);
