import { Button } from '@strapi/design-system';
import type { ReactElement } from 'react';

import type { RunSummary, Schedule } from '../../../../server/src/shared';
import { Text } from '../../components/Stack';
import { useSend } from '../../strapi/requests';
import { useText, type Translate } from '../../text';
import { PagedTable, type Column } from '../PagedTable';
import { Section } from '../Section';

export const whoRan = (t: Translate, { user, isScheduled }: RunSummary): string =>
  user ?? t(isScheduled ? 'runs.bySchedule' : 'runs.byCode');

export function RunResult({
  run: { state, error, counts, dryRun },
}: {
  run: RunSummary;
}): ReactElement {
  const t = useText();
  if (state === 'failed') return <Text textColor="danger600">{error}</Text>;
  if (state === 'running') return <Text>{t('runs.running', { found: counts.found })}</Text>;
  if (counts.notModified) return <Text>{t('runs.notModified')}</Text>;
  const result = t('import.result', { ...counts, dryRun: String(dryRun) });
  if (state === 'done') return <Text>{result}</Text>;
  return <Text>{dryRun ? t('import.previewStopped') : `${result} ${t(`job.${state}`)}`}</Text>;
}

interface Props {
  runs: RunSummary[];
  hasNames?: boolean;
  onShow(run: number): void;
}

export function Runs({ runs, hasNames, onShow }: Props): ReactElement {
  const t = useText();
  const button = ({ id, name, startedAt, counts, state }: RunSummary): ReactElement | false =>
    state !== 'running' &&
    counts.found + counts.missing > 0 && (
      <Button
        variant="tertiary"
        aria-label={t('runs.showOf', { name, date: t.date(startedAt) })}
        onClick={() => onShow(id)}
      >
        {t('runs.show')}
      </Button>
    );
  return (
    <PagedTable<RunSummary>
      page={{ items: runs, hasMore: false }}
      offset={0}
      onOffset={() => undefined}
      columns={[
        [t('runs.when'), ({ startedAt }) => t.date(startedAt)],
        ...(hasNames
          ? ([
              [t('import.name'), ({ name }) => name],
              [t('runs.who'), (run) => whoRan(t, run)],
            ] satisfies Column<RunSummary>[])
          : []),
        [t('report.result'), (run) => <RunResult run={run} />],
        [t('runs.report'), button],
      ]}
    />
  );
}

export function ScheduleSection({
  schedule,
  onShow,
}: { schedule: Schedule } & Pick<Props, 'onShow'>): ReactElement {
  const t = useText();
  const { name, url, everyMinutes, runs } = schedule;
  const [runNow, isSending] = useSend('POST /imports/schedule', { changesVideos: true });
  const button = (
    <Button
      variant="secondary"
      disabled={isSending || runs[0]?.state === 'running'}
      onClick={() => runNow({ name })}
    >
      {t('schedule.run')}
    </Button>
  );
  return (
    <Section
      title={t('schedule.title', { name })}
      about={t('schedule.about', { url, everyMinutes })}
      action={button}
    >
      {runs.length ? <Runs runs={runs} onShow={onShow} /> : <Text>{t('schedule.never')}</Text>}
    </Section>
  );
}
