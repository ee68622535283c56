import { LinkButton } from '@strapi/design-system';
import { Layouts, Page } from '@strapi/strapi/admin';
import type { ReactElement } from 'react';
import { Link } from 'react-router-dom';

import { Stack } from '../../components/Stack';
import { backendUrl, FEEDS_PATH } from '../../strapi/paths';
import { useMay, useRead } from '../../strapi/requests';
import { useText } from '../../text';
import { Entries } from './Entries';
import { FeedEditor } from './FeedEditor';
import { ImportEditor } from './ImportEditor';
import { SourceEditor } from './SourceEditor';
import { Values } from './Values';
import { Webhooks } from './Webhooks';

export default function SettingsPage(): ReactElement {
  const t = useText();
  const [isAllowed, maySeeFeeds] = [useMay('settings'), useMay('read')];
  const { data: view, error } = useRead('GET /settings', isAllowed && {});
  if (!isAllowed) return <Page.NoPermissions />;
  if (!view) return error ? <Page.Error /> : <Page.Loading />;
  const { values, types } = view;

  function describeSource(uid: string): [string, string] {
    const { page = t('source.coded') } = values.sources?.[uid] ?? {};
    return [
      types.find((type) => type.uid === uid)?.name ?? uid,
      typeof page === 'string' ? page : Object.values(page).join(', '),
    ];
  }
  function describeImport(name: string): [string, string] {
    const { url, everyMinutes = 60 } = values.imports?.[name] ?? {};
    return [name, t('schedule.about', { url, everyMinutes })];
  }
  const toFeeds = maySeeFeeds && (
    <LinkButton tag={Link} to={FEEDS_PATH} variant="tertiary">
      {t('settings.toFeeds')}
    </LinkButton>
  );

  return (
    <Page.Main data-video-panel="page">
      <Page.Title>{t('plugin.name')}</Page.Title>
      <Layouts.Header
        title={t('plugin.name')}
        subtitle={t('settings.subtitle')}
        primaryAction={toFeeds}
      />
      <Layouts.Content>
        <Stack gap={6} paddingBottom={8}>
          <Entries view={view} group="sources" Editor={SourceEditor} describe={describeSource} />
          <Values
            view={view}
            section="addresses"
            examples={{
              siteUrl: 'https://www.example.com',
              mediaUrl: backendUrl(),
              feedsUrl: backendUrl(),
            }}
          />
          <Entries view={view} group="imports" Editor={ImportEditor} describe={describeImport} />
          <Entries
            view={view}
            group="feeds"
            Editor={FeedEditor}
            describe={(name) => [name, `/video-${name}-sitemap.xml, /video-${name}-mrss.xml`]}
          />
          <Values
            view={view}
            section="mrss"
            examples={{ title: '', description: '', language: 'en', pageSize: '100' }}
          />
          <Values view={view} section="checks" examples={{ everyHours: '24' }} />
          <Webhooks view={view} />
          <Values view={view} section="pages" examples={{ seekParameter: 't' }} />
          <Values
            view={view}
            section="providers"
            examples={{ youtubeApiKey: '', dailymotionPlayer: '' }}
          />
        </Stack>
      </Layouts.Content>
    </Page.Main>
  );
}
