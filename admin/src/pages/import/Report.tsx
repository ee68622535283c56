import { Button, Flex, Typography } from '@strapi/design-system';
import { Download } from '@strapi/icons';
import { useEffect, useRef, useState, type ReactElement } from 'react';

import { LINE_KINDS, type LineKind, type RunReport } from '../../../../server/src/shared';
import { Note, Stack, Text } from '../../components/Stack';
import { useDownload, useRead } from '../../strapi/requests';
import { useText } from '../../text';
import { Section } from '../Section';
import { Lines, withLabel } from './Lines';
import { RunResult, whoRan } from './Runs';

function Notes({ notes }: Pick<RunReport, 'notes'>): ReactElement {
  const t = useText();
  return (
    <Stack gap={1}>
      <Typography tag="h3" fontWeight="bold">
        {t('report.notes', { count: notes.reduce((sum, { count }) => sum + count, 0) })}
      </Typography>
      {notes.map((note, at) => (
        <Text key={at}>{t('report.note', { note: withLabel(t, note), more: note.count - 1 })}</Text>
      ))}
    </Stack>
  );
}

export function Report({ run }: { run: number }): ReactElement | null {
  const t = useText();
  const { data: report, error } = useRead('GET /imports/report', { run });
  const [download, isDownloading] = useDownload('/imports/report.csv', t('common.downloadError'));
  const [kind, setKind] = useState<LineKind>();
  const top = useRef<HTMLDivElement>(null);
  const isLoaded = Boolean(report);
  // The report opens away from the button that asked for it.
  useEffect(() => top.current?.focus(), [isLoaded]);
  if (report === undefined && !error) return null;
  if (!report) {
    return (
      <Section title={t('import.report')} about={t(error ? 'common.readError' : 'report.gone')} />
    );
  }

  const { from, startedAt, dryRun, kinds, notes } = report;
  const filter = (label: string, value?: LineKind): ReactElement => (
    <Button
      key={label}
      variant={kind === value ? 'secondary' : 'tertiary'}
      aria-pressed={kind === value}
      onClick={() => setKind(value)}
    >
      {label}
    </Button>
  );
  const button = (
    <Button
      variant="tertiary"
      startIcon={<Download />}
      loading={isDownloading}
      onClick={() => download({ run }, 'import-report.csv')}
    >
      {t('report.download')}
    </Button>
  );
  return (
    <div ref={top} tabIndex={-1} style={{ outline: 'none' }}>
      <Section
        title={t(dryRun ? 'import.previewed' : 'import.report')}
        about={t('report.about', { from, date: t.date(startedAt), who: whoRan(t, report) })}
        action={button}
      >
        <div role="status">
          <RunResult run={report} />
        </div>
        <Flex role="group" aria-label={t('report.filter')} gap={2} wrap="wrap">
          {filter(t('report.all'))}
          {LINE_KINDS.filter((name) => kinds[name]).map((name) =>
            filter(
              t('report.count', {
                kind: t(`kind.${name}`, { dryRun: String(dryRun) }),
                count: kinds[name],
              }),
              name
            )
          )}
        </Flex>
        <Lines key={kind} run={run} kind={kind} dryRun={dryRun} />
        {dryRun && Boolean(kinds.skipped) && <Note>{t('report.restoreLater')}</Note>}
        {notes.length > 0 && <Notes notes={notes} />}
      </Section>
    </div>
  );
}
