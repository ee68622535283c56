import { Checkbox } from '@strapi/design-system';
import { useDocumentRBAC, useNotification } from '@strapi/strapi/admin';
import { useState, type ReactElement } from 'react';
import {
  afterTyping,
  fromJson,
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
import { Right } from '../fields/Rights';
import { useEditable, useFill } from '../fields/useFill';
import { useTranslationsOfFile } from '../fields/useTranslations';
import { useSend } from '../strapi/requests';
import { useText } from '../text';

/** Says where the same file has other rights in another locale, and offers to give it these. */
export function Translations({ values }: { values: Unchecked }): ReactElement | null {
  const t = useText();
  const fill = useFill();
  const { toggleNotification } = useNotification();
  const { translations, refetch } = useTranslationsOfFile();
  const editable = useEditable();
  const mayPublish = useDocumentRBAC('Translations', ({ canPublish }) => canPublish);
  const [isLiveToo, setLiveToo] = useState(false);
  // The open form is not read again, which would drop what is not saved.
  const [send, isSending] = useSend('POST /restrict');

  const differing = RIGHTS.flatMap((field) => {
    const own = readField(field, values[field], {});
    const isOther = (version: Unchecked): boolean =>
      field in version && rightsForm(field, version[field]) !== rightsForm(field, values[field]);
    const others = translations.flatMap(({ locale, versions }) =>
      versions
        .filter(isOther)
        .slice(-1)
        .map((version) => ({ locale, value: fromJson(version[field]) }))
    );
    return others.length && !(own instanceof Violation)
      ? { field, others, hasOwn: own !== undefined }
      : [];
  });
  if (!differing.length) return null;
  const hasLive =
    Boolean(mayPublish) &&
    differing.some(({ hasOwn }) => hasOwn) &&
    translations.some(({ versions }) => versions.length > 1);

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
      {differing.map(({ field, others, hasOwn }) => (
        <Stack key={field} gap={1}>
          {others.map(({ locale, value }) => (
            <Note key={locale} textColor="neutral800">
              {`${locale}: `}
              <Right field={field} value={value} />
            </Note>
          ))}
          {/* An empty field is more likely not filled in yet than meant to lift their limits. */}
          {editable.includes(field) && (
            <FormButton
              aria-label={t(hasOwn ? 'translations.applyOf' : 'translations.takeOf', {
                label: t.label(field),
              })}
              disabled={isSending}
              onClick={() =>
                hasOwn ? apply(field) : fill((form) => afterTyping(form, field, others[0].value))
              }
            >
              {t(hasOwn ? 'translations.apply' : 'translations.take')}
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
