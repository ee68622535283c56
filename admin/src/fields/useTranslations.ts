import { useForm, useQueryParams } from '@strapi/strapi/admin';
import { useParams } from 'react-router-dom';
import {
  checkVideo,
  mediaIdOf,
  type Translation,
  type Unchecked,
  type VideoRef,
} from '../../../server/src/shared';
import { useRead } from '../strapi/requests';
import { useBases, verdictOf } from './rules';

/** The open video in the other locales in which it has the file, or the player, that the form has. */
export function useTranslationsOfFile(): {
  translations: (Translation & VideoRef)[];
  refetch(): unknown;
} {
  const { id = 'create' } = useParams();
  const [{ query }] = useQueryParams<{ plugins?: { i18n?: { locale?: string } } }>();
  const bases = useBases();
  // In a relation's dialog, the address is that of another entry.
  const documentId = useForm('useTranslations', ({ initialValues }) =>
    String(Object(initialValues).documentId ?? id)
  );
  const locale =
    useForm('useTranslations', ({ initialValues }) => Object(initialValues).locale) ??
    query.plugins?.i18n?.locale;
  const media = useForm(
    'useTranslations',
    ({ values }) => bases && mediaIdOf(verdictOf(values, bases).video)
  );
  const { currentData = [], refetch } = useRead(
    'GET /translations',
    documentId !== 'create' && { documentId },
    { about: documentId }
  );
  const hasFile = (version: Unchecked): boolean =>
    mediaIdOf(checkVideo(version, bases ?? {}).video) === media;
  const translations = currentData
    .filter((other) => media && other.locale !== locale && other.versions.some(hasFile))
    .map((other) => ({ ...other, documentId }));
  return { translations, refetch };
}
