import { Checkbox } from '@strapi/design-system';
import { useDocumentRBAC, useNotification } from '@strapi/strapi/admin';
import { useState, type ReactElement } from 'react';
import { useIntl } from 'react-intl';
import {
  readField,
  RIGHTS,
  rightsForm,
  Violation,
  type RightsField,
  type Unchecked,
} from '../../../server/src/shared';
import { FormButton } from '../components/FormButton';
import { Note, Stack, Text } from '../components/Stack';
import { noticeOf } from '../components/restriction-result';
import { useEditable } from '../fields/useFill';
import { useTranslationsOfFile } from '../fields/useTranslations';
import { useSend } from '../strapi/requests';
import { useText } from '../text';

/** Says where the same file has other rights in another locale, and offers to give it these. */
export function Translations({ values }: { values: Unchecked }): ReactElement | null {
  const t = useText();
  const { formatList } = useIntl();
  const { toggleNotification } = useNotification();
  const { translations, refetch } = useTranslationsOfFile();
  const editable = useEditable();
  const mayPublish = useDocumentRBAC('Translations', ({ canPublish }) => canPublish);
  const [isLiveToo, setLiveToo] = useState(true);
  // The open form is not read again, which would drop what is not saved.
  const [send, isSending] = useSend('POST /restrict');

  const differing = RIGHTS.map((field) => {
    const isOther = (version: Unchecked): boolean =>
      field in version && rightsForm(field, version[field]) !== rightsForm(field, values[field]);
    return { field, videos: translations.filter(({ versions }) => versions.some(isOther)) };
  }).filter(
    ({ field, videos }) =>
      videos.length && !(readField(field, values[field], {}) instanceof Violation)
  );
  if (!differing.length) return null;
  const hasLive = Boolean(mayPublish) && translations.some(({ versions }) => versions.length > 1);

  async function apply(field: RightsField): Promise<void> {
    const videos = translations.map(({ documentId, locale }) => ({ documentId, locale }));
    const result = await send({
      videos,
      field,
      operation: 'replace',
      value: values[field],
      applyToLive: hasLive && isLiveToo,
    });
    if (result) toggleNotification(noticeOf(t, result));
    refetch();
  }

  return (
    <Stack
      role="group"
      aria-label={t('translations.title')}
      padding={3}
      background="warning100"
      borderColor="warning200"
      hasRadius
    >
      <Text variant="pi" fontWeight="bold">
        {t('translations.title')}
      </Text>
      {differing.map(({ field, videos }) => (
        <Stack key={field} gap={1}>
          <Note textColor="neutral800">
            {t('translations.differ', {
              label: t.label(field),
              locales: formatList(videos.map(({ locale }) => locale)),
            })}
          </Note>
          {editable.includes(field) && (
            <FormButton
              aria-label={t('translations.applyOf', { label: t.label(field) })}
              disabled={isSending}
              onClick={() => apply(field)}
            >
              {t('translations.apply')}
            </FormButton>
          )}
        </Stack>
      ))}
      {hasLive && (
        <Checkbox checked={isLiveToo} onCheckedChange={(isOn) => setLiveToo(isOn === true)}>
          {t('translations.live')}
        </Checkbox>
      )}
    </Stack>
  );
}
