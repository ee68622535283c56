import { Flex } from '@strapi/design-system';
import { useDebounce, useForm } from '@strapi/strapi/admin';
import { memo, type ReactElement } from 'react';

import { everyField, FIELD_NAMES, warningsOf } from '../../../server/src/shared';
import type { Bases, Unchecked, VideoRef } from '../../../server/src/shared';
import { ErrorNote, Note, Stack } from '../components/Stack';
import { explain, StateBadge } from '../components/State';
import { useRefetchWhenDue } from '../components/useRefetchWhenDue';
import { isMissing, useBases, verdictOf } from '../fields/rules';
import { useAllowedFields } from '../fields/useFill';
import { useFaultyAppFields } from '../strapi/validation';
import { Translations } from './Translations';
import { useSource } from '../fields/useSource';
import { useRead } from '../strapi/requests';
import { useText } from '../text';
import { Checks } from './Checks';
import { Output } from './Output';
import { Problems } from './Problems';
import { SearchPreview } from './SearchPreview';
import { SourceNote } from './SourceNote';

const SETTLE_MS = 250;

type Props = VideoRef & { values: Unchecked; bases: Bases };

const Report = memo(function Report({ values, bases, ...ref }: Props) {
  const t = useText();
  const source = useSource();
  const readable = useAllowedFields('canReadFields');
  const unseen = FIELD_NAMES.filter((field) => !readable.includes(field));
  const input = { ...ref, unseen, values: everyField((field) => values[field]) };
  const { data, error, refetch } = useRead('POST /preview', input, { about: ref.documentId });
  const preview = error ? undefined : data;
  useRefetchWhenDue(preview ? [preview] : [], refetch);
  const { valid, video, problems: own } = verdictOf(values, bases);
  // Only the server knows the fields that are hidden from this role.
  const all = unseen.length ? (preview?.problems ?? []) : own;
  const problems = all.filter(({ field }) => !unseen.includes(field));
  const ofOthers = all
    .filter(({ field }) => unseen.includes(field))
    .map(({ field }) => t.label(field));
  const ofApp = useFaultyAppFields(values, readable);
  const isReady = !all.length && !ofApp.length && !preview?.unread.length;
  const missing = problems.filter(isMissing);
  const toMend = [...problems.filter((problem) => !isMissing(problem)), ...(preview?.unread ?? [])];
  const warnings = warningsOf(video, Date.now());
  if (preview?.isDuplicate) {
    warnings.push({ field: video.contentLoc ? 'contentLoc' : 'playerLoc', code: 'duplicate' });
  }

  return (
    <Stack gap={4} data-video-panel="state">
      {error !== undefined && <ErrorNote role="alert">{t('common.readError')}</ErrorNote>}
      {preview && (
        <Stack gap={1} role="status">
          <Flex>
            <StateBadge listing={preview.listing} />
          </Flex>
          <Note>
            {source && preview.listing.state === 'draft'
              ? t('panel.source.down')
              : explain(t, preview.listing)}
          </Note>
          {preview.notes.map((note) => (
            <Note key={note.field + note.code}>{t.labelled(note)}</Note>
          ))}
          {isReady && !source && preview.listing.state === 'draft' && (
            <Note textColor="success700">{t('panel.ready')}</Note>
          )}
          {preview.absentFrom.map((absence) => (
            <Note key={absence.feed}>{t('panel.absent', absence)}</Note>
          ))}
        </Stack>
      )}
      {source && <SourceNote {...ref} source={source} overridden={preview?.overridden ?? []} />}
      <Problems title={t('panel.errors')} colour="danger600" problems={toMend} />
      <Problems title={t('panel.missing')} colour="primary600" problems={missing} />
      {ofApp.length > 0 && (
        <Note textColor="neutral800">{t('panel.ofApp', { fields: ofApp.join(', ') })}</Note>
      )}
      {ofOthers.length > 0 && (
        <Note textColor="neutral800">{t('panel.ofOthers', { fields: ofOthers.join(', ') })}</Note>
      )}
      <Translations values={values} />
      <Problems title={t('panel.warnings')} colour="neutral800" problems={warnings} />
      <Checks {...ref} values={input.values} video={video} />
      <SearchPreview video={video} />
      <Output output={valid ? preview?.output : undefined} />
    </Stack>
  );
});

/** Follows the form a moment behind, so that typing neither renders it nor asks the server. */
export default function StatePanel(ref: VideoRef): ReactElement | null {
  const values = useDebounce(
    useForm('StatePanel', (form) => form.values as Unchecked),
    SETTLE_MS
  );
  const bases = useBases();
  return bases ? <Report {...ref} values={values} bases={bases} /> : null;
}
