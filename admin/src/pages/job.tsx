import { Button, Flex, ProgressBar } from '@strapi/design-system';
import { useEffect, useRef, type ReactElement } from 'react';

import type { Job, JobKind } from '../../../server/src/shared/api';
import { Note, Text } from '../components/Stack';
import { useRead, useRefresh, useSend } from '../requests';
import { useText } from '../text';

const POLL_MS = 600;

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
  const path = `/jobs/${kind}`;
  const { data, refetch } = useRead<Job<Kind> | null>({ path });
  const [send, isSending] = useSend<Job>();
  const refresh = useRefresh();
  const job = data ?? undefined;
  const isRunning = job?.state === 'running';
  const watched = useRef<string>();

  useEffect(() => {
    const timer = isRunning ? setInterval(refetch, POLL_MS) : undefined;
    return () => clearInterval(timer);
  }, [isRunning, refetch]);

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
      const started = await send({ path, body, changesVideos: true });
      watched.current = started?.id;
      return started;
    },
    cancel: () => void send({ path: `${path}/cancel` }),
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
