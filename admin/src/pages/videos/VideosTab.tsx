import { Button, Flex, Modal } from '@strapi/design-system';
import { useDebounce, useNotification } from '@strapi/strapi/admin';
import { useMemo, useState, type ReactElement } from 'react';
import { useSearchParams } from 'react-router-dom';
import {
  RIGHTS,
  type Overview,
  type RightsField,
  type VideoFilter,
} from '../../../../server/src/shared';
import { noticeOf } from '../../components/restriction-result';
import { Stack, Text } from '../../components/Stack';
import { RightsForm } from '../../list/RightsForm';
import { useMayOnVideos, useRead } from '../../strapi/requests';
import { useText } from '../../text';
import { JobProgress, useJob, type JobHandle } from '../job';
import { Section } from '../Section';
import { Unmade } from '../Sources';
import { FILTER_NAMES, toFilter, type Choices, type FilterName } from './filter';
import { Filters } from './Filters';
import { Found } from './Found';

const SETTLE_MS = 300;

interface ActionProps {
  field: RightsField;
  filter: VideoFilter;
  count?: number;
  changing: JobHandle<'restrict'>;
}

function ChangeAll({ field, filter, count, changing }: ActionProps): ReactElement | null {
  const t = useText();
  const [isOpen, setOpen] = useState(false);
  const mayPublish = useMayOnVideos('publish');
  if (!useMayOnVideos('update', field)) return null;
  return (
    <Modal.Root open={isOpen} onOpenChange={setOpen}>
      <Modal.Trigger>
        <Button variant="secondary" disabled={!count}>
          {t(`bulk.${field}`)}
        </Button>
      </Modal.Trigger>
      <Modal.Content aria-describedby={undefined}>
        <Modal.Header closeLabel={t('common.close')}>
          <Modal.Title>{t(`bulk.${field}`)}</Modal.Title>
        </Modal.Header>
        <RightsForm
          field={field}
          count={count ?? 0}
          offersLive={mayPublish}
          isSending={changing.isBusy}
          onApply={async (request) => setOpen(!(await changing.start({ ...request, filter })))}
          onClose={() => setOpen(false)}
        />
      </Modal.Content>
    </Modal.Root>
  );
}

export function VideosTab({ unmade }: Pick<Overview, 'unmade'>): ReactElement {
  const t = useText();
  const { toggleNotification } = useNotification();
  // In the address, so that Back from a video returns to the search.
  const [search, setSearch] = useSearchParams();
  const choices = useMemo(
    () =>
      Object.fromEntries(
        FILTER_NAMES.flatMap((name) => (search.get(name) ? [[name, search.get(name)]] : []))
      ) as Choices,
    [search]
  );
  const settled = useDebounce(choices, SETTLE_MS);
  const filter = toFilter(settled);
  const counted = useRead('GET /count', filter).currentData;
  // An action waits until the count is that of the filters on the screen.
  const count = settled === choices ? counted : undefined;
  const changing = useJob(
    'restrict',
    ({ result, state }) =>
      result &&
      toggleNotification({ ...noticeOf(t, result), ...(state !== 'done' && { type: 'warning' }) })
  );

  function choose(name: FilterName, value?: string): void {
    const next = new URLSearchParams(search);
    if (value) next.set(name, value);
    else next.delete(name);
    setSearch(next, { replace: true });
  }

  return (
    <Section title={t('find.heading')} about={t('find.about')}>
      <Filters choices={choices} onChange={choose} />
      <Stack gap={3}>
        <Flex gap={2} wrap="wrap" justifyContent="space-between">
          <Text role="status" fontWeight="bold">
            {count === undefined ? t('find.counting') : t('find.found', { count })}
          </Text>
          <Flex gap={2} wrap="wrap">
            {RIGHTS.map((field) => (
              <ChangeAll key={field} {...{ field, filter, count, changing }} />
            ))}
          </Flex>
        </Flex>
        <JobProgress {...changing} />
        <Found filter={filter} />
        {unmade > 0 && filter.group === 'leftOut' && (
          <>
            <Text fontWeight="bold">{t('find.unmade', { count: unmade })}</Text>
            <Unmade />
          </>
        )}
      </Stack>
    </Section>
  );
}
