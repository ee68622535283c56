import { Button, Flex, ProgressBar } from '@strapi/design-system';
import { useEffect, useRef, useState, type ReactElement, type ReactNode } from 'react';

import { JOB_ACTIONS, type Job, type JobKind } from '../../../server/src/shared';
import { Note, Text } from '../components/Stack';
import { useMay, useRead, useRefresh, useSend } from '../strapi/requests';
import { useText } from '../text';
import { Section } from './Section';

export interface JobHandle<Kind extends JobKind> {
  job?: Job<Kind>;
  isAllowed: boolean;
  isBusy: boolean;
  start(body?: object): Promise<Job | undefined>;
  cancel(): void;
}

/** The latest job of a kind, whoever started it. `onEnd` is for one that ends while in view. */
export function useJob<Kind extends JobKind>(
  kind: Kind,
  onEnd?: (job: Job<Kind>) => void
): JobHandle<Kind> {
  const isAllowed = useMay(JOB_ACTIONS[kind]);
  const [isPolling, setPolling] = useState(false);
  const job = (useRead(`GET /jobs/${kind as JobKind}`, isAllowed && {}, { isPolling }).data ??
    undefined) as Job<Kind> | undefined;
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
    isAllowed,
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
  isPreview,
}: Omit<JobHandle<JobKind>, 'start'> & {
  waiting?: string;
  isPreview?: boolean;
}): ReactElement | null {
  const t = useText();
  if (!job || job.state === 'done') return null;
  if (job.state !== 'running') {
    return (
      <Text role="alert" textColor={job.state === 'failed' ? 'danger600' : 'neutral800'}>
        {job.state === 'failed'
          ? job.error
          : t(isPreview ? 'import.previewStopped' : `job.${job.state}`)}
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

interface SectionProps {
  kind: 'regenerate' | 'sync' | 'check';
  handle: JobHandle<JobKind>;
  children?: ReactNode;
}

export function JobSection({ kind, handle, children }: SectionProps): ReactElement {
  const t = useText();
  const variant = kind === 'check' ? 'default' : 'secondary';
  const button = handle.isAllowed && (
    <Button variant={variant} disabled={handle.isBusy} onClick={() => handle.start()}>
      {t(`${kind}.start`)}
    </Button>
  );
  return (
    <Section title={t(`${kind}.title`)} about={t(`${kind}.about`)} action={button}>
      <JobProgress {...handle} />
      {children}
    </Section>
  );
}
