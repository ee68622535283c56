import { Box, Flex, Typography } from '@strapi/design-system';
import { useState, type ReactElement } from 'react';
import { styled } from 'styled-components';

import { hostOf, isTooSmall, shorten, toClock, type Video } from '../../../server/src/shared';
import { Note, Stack, Text } from '../components/Stack';
import { backendUrl } from '../strapi/paths';
import { useRead } from '../strapi/requests';
import { useText } from '../text';

const SHOWN_MOMENTS = 5;

const Picture = styled.img`
  width: 100%;
  height: 100%;
  object-fit: cover;
`;

/** The admin panel may show only its own host's images, so the server fetches any other. */
function useImageSource(url: string | undefined): string | undefined {
  const isOwn = url?.startsWith(`${backendUrl()}/`);
  const input = url !== undefined && !isOwn && { url };
  const fetched = useRead('GET /thumbnail', input).currentData?.dataUrl;
  return input ? fetched : url;
}

export function SearchPreview({ video }: { video: Partial<Video> }): ReactElement {
  const t = useText();
  const source = useImageSource(video.thumbnailLoc);
  const moments = video.keyMoments ?? [];
  const [broken, setBroken] = useState<string>();
  const [small, setSmall] = useState<string>();
  return (
    <Stack gap={1} role="group" aria-label={t('panel.preview')}>
      <Text variant="pi" fontWeight="bold">
        {t('panel.preview')}
      </Text>
      <Flex
        position="relative"
        justifyContent="center"
        background="neutral100"
        overflow="hidden"
        hasRadius
        style={{ aspectRatio: '16 / 9' }}
      >
        {source && source !== broken ? (
          <Picture
            src={source}
            alt={t('panel.thumbnail')}
            onError={() => setBroken(source)}
            onLoad={({ currentTarget: { naturalWidth, naturalHeight } }) =>
              isTooSmall(naturalWidth, naturalHeight) && setSmall(source)
            }
          />
        ) : (
          <Note>{t('panel.noThumbnail')}</Note>
        )}
        {video.duration && (
          <Box
            position="absolute"
            right={1}
            bottom={1}
            paddingLeft={1}
            paddingRight={1}
            background="neutral800"
            hasRadius
          >
            <Typography variant="pi" textColor="neutral0">
              {toClock(video.duration)}
            </Typography>
          </Box>
        )}
      </Flex>
      {source && source === small && !isTooSmall(video.thumbnailWidth, video.thumbnailHeight) && (
        <Note textColor="warning700">
          {t.problem({ field: 'thumbnailLoc', code: 'smallThumbnail' })}
        </Note>
      )}
      {video.loc && <Note>{hostOf(video.loc)}</Note>}
      <Text fontWeight="semiBold" textColor="primary600">
        {video.title ?? t('common.untitled')}
      </Text>
      <Note>{shorten(video.description ?? '', 160)}</Note>
      {moments.slice(0, SHOWN_MOMENTS).map(({ start, name }) => (
        <Note key={start} textColor="primary600">{`${toClock(start)} ${name}`}</Note>
      ))}
      {moments.length > SHOWN_MOMENTS && (
        <Note>{t('common.more', { count: moments.length - SHOWN_MOMENTS })}</Note>
      )}
    </Stack>
  );
}
