import { Flex, LinkButton } from '@strapi/design-system';
import { Plus } from '@strapi/icons';
import { useNotification } from '@strapi/strapi/admin';
import type { ReactElement } from 'react';
import { Link } from 'react-router-dom';

import { type Overview } from '../../../server/src/shared';
import { Stack } from '../components/Stack';
import { NEW_VIDEO_PATH, SETTINGS_PATH } from '../strapi/paths';
import { useMay, useRead } from '../strapi/requests';
import { useText } from '../text';
import { FeedUrls, MediaAddress, SitemapFiles } from './Addresses';
import { Counts } from './Counts';
import { Export } from './Export';
import { JobSection, useJob } from './job';
import { Section } from './Section';
import { Sources, Unmade } from './Sources';
import { Found } from './videos/Found';

function Regenerate(): ReactElement | false {
  const t = useText();
  const { toggleNotification } = useNotification();
  const regenerating = useJob('regenerate', ({ state }) => {
    if (state === 'done') toggleNotification({ type: 'success', message: t('regenerate.done') });
  });
  return regenerating.isAllowed && <JobSection kind="regenerate" handle={regenerating} />;
}

function FirstSteps(): ReactElement {
  const t = useText();
  return (
    <Section title={t('start.title')} about={t('start.body')}>
      <Flex gap={2} wrap="wrap">
        {useMay('settings') && (
          <LinkButton tag={Link} to={SETTINGS_PATH}>
            {t('start.settings')}
          </LinkButton>
        )}
        <LinkButton tag={Link} to={NEW_VIDEO_PATH} variant="secondary" startIcon={<Plus />}>
          {t('start.create')}
        </LinkButton>
        {useMay('import') && (
          <LinkButton tag={Link} to="?tab=import" variant="secondary">
            {t('start.import')}
          </LinkButton>
        )}
      </Flex>
    </Section>
  );
}

export function OverviewTab({ overview }: { overview: Overview }): ReactElement {
  const t = useText();
  const drafts = useRead('GET /count', { group: 'drafts' });
  const counts = { ...overview.counts, drafts: drafts.data };

  return (
    <Stack gap={6}>
      {Object.values(counts).every((count) => count === 0) ? (
        <FirstSteps />
      ) : (
        <Counts counts={counts} />
      )}
      {counts.leftOut > 0 && (
        <Section title={t('group.leftOut.why')}>
          <Found filter={{ group: 'leftOut' }} />
          <Unmade />
        </Section>
      )}
      <MediaAddress {...overview} />
      <FeedUrls {...overview} />
      {overview.files.length > 0 && <SitemapFiles {...overview} />}
      {overview.hasSources && <Sources />}
      <Export />
      <Regenerate />
    </Stack>
  );
}
