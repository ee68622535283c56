/* What a run of an import reports to the admin panel. */
import type { ImportCounts, ImportProblem } from './public-types';
import type { Field } from './video';

/** What can be said of a video, in the order of the report. One line may be of several kinds. */
export const LINE_KINDS = [
  'refused',
  'down',
  'new',
  'changed',
  'published',
  'kept',
  'missing',
  'skipped',
  'noted',
] as const;

export type LineKind = (typeof LINE_KINDS)[number];

/** In the text of a cell. A kept value is the video's, which stays though the file has another. */
export interface Change {
  field: Field;
  from: string;
  to: string;
  isKept?: true;
}

export interface ReportLine {
  kinds: LineKind[];
  where: string;
  title: string | null;
  locale: string;
  /** Absent where there is no video, as for a new one in a preview. */
  documentId?: string;
  changes: Change[];
  problems: Pick<ImportProblem, 'field' | 'message' | 'severity'>[];
}

export interface ShownLine extends ReportLine {
  id: number;
  canRestore: boolean;
}

/** Notes that differ only in the values that they quote. */
export interface NoteGroup {
  field: string | null;
  message: string;
  count: number;
}

export interface RunSummary {
  id: number;
  name: string;
  /** The file's name, or the URL. */
  from: string;
  /** Absent for a schedule, or a call from code. */
  user?: string;
  isScheduled: boolean;
  startedAt: number;
  dryRun: boolean;
  state: 'running' | 'done' | 'cancelled' | 'failed' | 'interrupted';
  error?: string;
  counts: ImportCounts;
}

export interface RunReport extends RunSummary {
  kinds: Partial<Record<LineKind, number>>;
  notes: NoteGroup[];
}

export interface Schedule {
  name: string;
  url: string;
  everyMinutes: number;
  runs: RunSummary[];
}

export interface Locale {
  code: string;
  name: string;
  isDefault: boolean;
}

export interface ImportOverview {
  /** Those that the user may import into. */
  locales: (Locale & { mayPublish: boolean })[];
  schedules: Schedule[];
  runs: RunSummary[];
}
