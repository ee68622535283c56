import { Loader } from '@strapi/design-system';
import { useState, type ReactElement } from 'react';
import { useSearchParams } from 'react-router-dom';

import { ErrorNote, Stack } from '../../components/Stack';
import { useRead } from '../../strapi/requests';
import { useText } from '../../text';
import { useJob } from '../job';
import { Section } from '../Section';
import { NewImport } from './NewImport';
import { Report } from './Report';
import { Runs, ScheduleSection } from './Runs';

const IDLE_MS = 15_000;

export function ImportTab({ isOpen }: { isOpen: boolean }): ReactElement {
  const t = useText();
  // In the address, so that Back from a video's draft returns to its report.
  const [search, setSearch] = useSearchParams();
  const [ownRun, setOwnRun] = useState<number>();
  const show = (run: number): void =>
    setSearch({ tab: 'import', run: String(run) }, { replace: true });
  const [ownJob, setOwnJob] = useState<string>();
  const importing = useJob('import', ({ id, state, result }) => {
    // Another user's run must not take the place of the report that this one is reading.
    if (id !== ownJob) return;
    const hasReport =
      state === 'done' || (!result?.dryRun && Boolean(result?.created || result?.updated));
    setOwnRun(hasReport ? result?.run : undefined);
    if (isOpen && hasReport && result?.run) show(result.run);
  });
  async function start(body?: object): ReturnType<typeof importing.start> {
    setOwnRun(undefined);
    setSearch({ tab: 'import' }, { replace: true });
    const job = await importing.start(body);
    setOwnJob(job?.id);
    return job;
  }

  const [isPolling, setPolling] = useState(false);
  const { data: overview, error } = useRead(
    'GET /imports',
    {},
    { isPolling, idleMs: isOpen ? IDLE_MS : 0 }
  );
  const isRunning = Boolean(overview?.schedules.some(({ runs }) => runs[0]?.state === 'running'));
  if (isPolling !== isRunning) setPolling(isRunning);
  if (!overview) {
    return error ? (
      <ErrorNote role="alert">{t('common.readError')}</ErrorNote>
    ) : (
      <Loader small>{t('common.loading')}</Loader>
    );
  }

  const { locales, schedules, runs } = overview;
  const run = Number(search.get('run')) || ownRun;
  return (
    <Stack gap={6}>
      {locales.length ? (
        <NewImport locales={locales} importing={{ ...importing, start }} />
      ) : (
        <Section title={t('import.title')} about={t('import.noLocale')} />
      )}
      {run && <Report key={run} run={run} />}
      {schedules.map((schedule) => (
        <ScheduleSection key={schedule.name} schedule={schedule} onShow={show} />
      ))}
      {runs.length > 0 && (
        <Section title={t('runs.title')}>
          <Runs runs={runs} onShow={show} hasNames />
        </Section>
      )}
    </Stack>
  );
}
