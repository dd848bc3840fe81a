import type { Row } from '../../core/report.ts';
import { collectFindings } from '../evidence.ts';
import type { PageData, PageEntry } from './html.ts';

const readBlock = <T>(id: string): T => JSON.parse(document.getElementById(id)?.textContent ?? 'null');

export const { report, timeline, missing } = readBlock<PageData>('data');

export const { findings, reasons, warnings } = collectFindings(report);

const rowIndexes = new Map(report.rows.map(({ id }, index) => [id, index]));

export const findRow = (id: string): Row | undefined => report.rows[rowIndexes.get(id) ?? -1];

export const readEntries = ({ id }: Row): PageEntry[] => readBlock(`entries-${rowIndexes.get(id)}`);

let attachments: Map<string, string> | undefined;

export function readAttachmentUrl(digest: string): string | undefined {
  attachments ??= new Map(readBlock<[string, string][]>('attachments'));
  return attachments.get(digest);
}
