import { Flex } from '@strapi/design-system';
import { useDocumentRBAC, useForm } from '@strapi/strapi/admin';
import type { ReactElement } from 'react';

import type { Field, SourceLink, VideoRef } from '../../../server/src/shared';
import { FormButton } from '../components/FormButton';
import { Note, Stack, Text } from '../components/Stack';
import { TitleLink } from '../components/TitleLink';
import { sourcePath } from '../strapi/paths';
import { useSend } from '../strapi/requests';
import { useText } from '../text';

interface Props extends VideoRef {
  source: SourceLink;
  overridden: Field[];
}

export function SourceNote({ source, overridden, ...video }: Props): ReactElement {
  const t = useText();
  const [reset, isResetting] = useSend('POST /reset', { changesVideos: true });
  const mayPublish = useDocumentRBAC('SourceNote', ({ canPublish }) => canPublish);
  // A reset loads the form anew, which would drop what is not saved.
  const isModified = useForm('SourceNote', ({ modified }) => modified);
  const shown = overridden.filter(
    (field) => !overridden.includes('thumbnailLoc') || !/^thumbnail[WH]/.test(field)
  );
  return (
    <Stack gap={1}>
      <Note>{t('panel.source')}</Note>
      <TitleLink
        to={sourcePath({ ...source, locale: video.locale })}
        title={t('panel.source.open')}
      />
      {shown.length > 0 && (
        <Text variant="pi" fontWeight="bold">
          {t('panel.overridden')}
        </Text>
      )}
      {shown.map((field) => (
        <Flex key={field} justifyContent="space-between" gap={2}>
          <Note>{t.label(field)}</Note>
          {mayPublish && (
            <FormButton
              aria-label={t('panel.resetField', { label: t.label(field) })}
              disabled={isResetting || isModified}
              onClick={() => reset({ ...video, field })}
            >
              {t('panel.reset')}
            </FormButton>
          )}
        </Flex>
      ))}
    </Stack>
  );
}
