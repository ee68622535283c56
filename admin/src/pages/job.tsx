import { Button, Flex, ProgressBar } from '@strapi/design-system';
import { useEffect, useRef, useState, type ReactElement } from 'react';

import type { Job, JobKind } from '../../../server/src/shared';
import { Note, Text } from '../components/Stack';
import { useRead, useRefresh, useSend } from '../strapi/requests';
import { useText } from '../text';

export interface JobHandle<Kind extends JobKind> {
  job?: Job<Kind>;
  isBusy: boolean;
  start(body?: object): Promise<Job | undefined>;
  cancel(): void;
}

/** The latest job of a kind, whoever started it. `onEnd` is for one that ends while in view. */
export function useJob<Kind extends JobKind>(
  kind: Kind,
  onEnd?: (job: Job<Kind>) => void
): JobHandle<Kind> {
  const [isPolling, setPolling] = useState(false);
  const job = (useRead(`GET /jobs/${kind as JobKind}`, {}, { isPolling }).data ?? undefined) as
    Job<Kind> | undefined;
  const [start, isSending] = useSend(`POST /jobs/${kind as JobKind}`, { changesVideos: true });
  const [cancel] = useSend(`POST /jobs/${kind as JobKind}/cancel`);
  const refresh = useRefresh();
  const isRunning = job?.state === 'running';
  if (isPolling !== isRunning) setPolling(isRunning);
  const watched = useRef<string>();

  useEffect(() => {
    if (isRunning) watched.current = job.id;
    if (!job || isRunning || watched.current !== job.id) return;
    watched.current = undefined;
    refresh();
    onEnd?.(job);
  });

  return {
    job,
    isBusy: isRunning || isSending,
    async start(body = {}) {
      const started = await start(body);
      watched.current = started?.id;
      return started;
    },
    cancel: () => void cancel({}),
  };
}

/** Progress while it runs; afterwards, how it ended if not well. */
export function JobProgress({
  job,
  cancel,
  waiting,
}: Omit<JobHandle<JobKind>, 'start'> & { waiting?: string }): ReactElement | null {
  const t = useText();
  if (!job || job.state === 'done') return null;
  if (job.state !== 'running') {
    return (
      <Text role="alert" textColor={job.state === 'failed' ? 'danger600' : 'neutral800'}>
        {job.state === 'failed' ? job.error : t(`job.${job.state}`)}
      </Text>
    );
  }
  const { done, total } = job;
  const label = total ? t('job.progress', { done, total }) : (waiting ?? t('job.starting'));
  return (
    <Flex gap={4}>
      <ProgressBar
        aria-label={label}
        value={total ? Math.min((100 * done) / total, 100) : 0}
        style={{ flex: 1 }}
      />
      <Note>{label}</Note>
      <Button variant="tertiary" onClick={cancel}>
        {t('common.cancel')}
      </Button>
    </Flex>
  );
}
