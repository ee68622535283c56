import { Button, Flex } from '@strapi/design-system';
import { useState, type ReactElement } from 'react';
import { useIntl } from 'react-intl';

import { hostOf, toPage, type Overview } from '../../../server/src/shared';
import { CopyButton } from '../components/CopyButton';
import { Note, Stack, Text } from '../components/Stack';
import { backendUrl } from '../strapi/paths';
import { useMay, useSend } from '../strapi/requests';
import { useText } from '../text';
import { PagedTable } from './PagedTable';
import { Section } from './Section';

const Line = ({ label, text }: { label: string; text: string }): ReactElement => (
  <Flex gap={2} padding={2} paddingLeft={4} background="neutral100" hasRadius>
    <Stack gap={0}>
      <Note>{label}</Note>
      <Text>{text}</Text>
    </Stack>
    <CopyButton what={label} text={text} />
  </Flex>
);

export function FeedUrls({ feeds, otherHosts }: Overview): ReactElement {
  const t = useText();
  const { formatList } = useIntl();
  const [{ sitemap }] = feeds;
  return (
    <Section title={t('urls.title')}>
      {otherHosts.length > 0 && (
        <Stack gap={1} padding={4} background="warning100" borderColor="warning200" hasRadius>
          <Text fontWeight="bold">{t('urls.otherHost.title')}</Text>
          <Text>
            {t('urls.otherHost.body', {
              host: hostOf(sitemap),
              others: formatList(otherHosts.slice(0, 5)),
            })}
          </Text>
        </Stack>
      )}
      <Stack>
        <Line label={t('urls.robots')} text={`Sitemap: ${sitemap}`} />
        {feeds.flatMap((feed) =>
          (['sitemap', 'mrss'] as const).map((format) => {
            const kind = t(`urls.${format}`);
            const label = feed.name ? t('urls.named', { feed: kind, name: feed.name }) : kind;
            const url = feed[format];
            return url && <Line key={url} label={label} text={url} />;
          })
        )}
      </Stack>
    </Section>
  );
}

/** The address was saved from some browser once, and Strapi may have moved since. */
export function MediaAddress({ mediaUrl }: Overview): ReactElement | null {
  const t = useText();
  const maySet = useMay('settings');
  const [save, isSaving] = useSend('POST /settings', { changesVideos: true });
  const here = backendUrl();
  if (!mediaUrl || mediaUrl === here) return null;
  const button = maySet && (
    <Button
      variant="secondary"
      loading={isSaving}
      onClick={() => save({ changes: [{ name: 'mediaUrl', value: here }] })}
    >
      {t('media.use')}
    </Button>
  );
  return (
    <Section
      title={t('media.title')}
      about={t('media.about', { mediaUrl, here })}
      action={button}
    />
  );
}

export function SitemapFiles({ files }: Overview): ReactElement {
  const t = useText();
  const { formatNumber } = useIntl();
  const [offset, setOffset] = useState(0);
  const kilobytes = (bytes: number): string =>
    formatNumber(Math.ceil(bytes / 1000), { style: 'unit', unit: 'kilobyte' });
  return (
    <Section title={t('files.title')}>
      <PagedTable
        page={toPage(files.slice(offset))}
        offset={offset}
        onOffset={setOffset}
        columns={[
          [t('files.url'), ({ url }) => url],
          [t('files.videos'), ({ videos }) => formatNumber(videos)],
          [t('files.size'), ({ bytes }) => kilobytes(bytes)],
          [t('files.lastPublished'), ({ lastPublished }) => t.date(lastPublished)],
        ]}
      />
    </Section>
  );
}
