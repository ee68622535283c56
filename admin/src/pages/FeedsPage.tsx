import { Box, Tabs } from '@strapi/design-system';
import { Layouts, Page } from '@strapi/strapi/admin';
import type { ReactElement } from 'react';
import { useSearchParams } from 'react-router-dom';

import { isRecord } from '../../../server/src/shared';
import { useMay, useRead } from '../strapi/requests';
import { useText } from '../text';
import { CheckTab } from './CheckTab';
import { ImportTab } from './import/ImportTab';
import { OverviewTab } from './OverviewTab';
import { VideosTab } from './videos/VideosTab';

export default function FeedsPage(): ReactElement {
  const t = useText();
  const [search, setSearch] = useSearchParams();
  const allowed = {
    overview: useMay('read'),
    videos: true,
    import: useMay('import'),
    check: useMay('check'),
  };
  const { data: overview, error, refetch } = useRead('GET /overview', allowed.overview && {});
  if (!allowed.overview || (isRecord(error) && error.status === 403)) return <Page.NoPermissions />;
  if (!overview) return error ? <Page.Error /> : <Page.Loading />;

  const content = {
    overview: <OverviewTab overview={overview} />,
    videos: <VideosTab unmade={overview.unmade} />,
    import: <ImportTab isOpen={search.get('tab') === 'import'} />,
    check: <CheckTab />,
  };
  const tabs = (['overview', 'videos', 'import', 'check'] as const).filter((tab) => allowed[tab]);
  const current = tabs.find((tab) => tab === search.get('tab')) ?? 'overview';
  function open(tab: string): void {
    setSearch({ tab });
    if (tab === 'overview') refetch();
  }

  return (
    <Page.Main data-video-panel="page">
      <Page.Title>{t('plugin.name')}</Page.Title>
      <Layouts.Header title={t('plugin.name')} subtitle={t('plugin.subtitle')} />
      <Layouts.Content>
        <Tabs.Root variant="simple" value={current} onValueChange={open}>
          <Tabs.List aria-label={t('plugin.name')}>
            {tabs.map((tab) => (
              <Tabs.Trigger key={tab} value={tab}>
                {t(`tab.${tab}`)}
              </Tabs.Trigger>
            ))}
          </Tabs.List>
          {tabs.map((tab) => (
            // The import stays mounted, so that a look at another tab keeps the chosen file.
            <Tabs.Content
              key={tab}
              value={tab}
              hidden={tab !== current}
              forceMount={tab === 'import' || undefined}
            >
              <Box paddingTop={6} paddingBottom={8}>
                {content[tab]}
              </Box>
            </Tabs.Content>
          ))}
        </Tabs.Root>
      </Layouts.Content>
    </Page.Main>
  );
}
