import { PLUGIN_ID, VIDEO_UID, type SourceLink, type VideoRef } from '../../../server/src/shared';

const inLocale = (locale?: string | null): string =>
  locale ? `?plugins[i18n][locale]=${encodeURIComponent(locale)}` : '';

export const videoPath = ({ documentId, locale }: VideoRef): string =>
  `/content-manager/collection-types/${VIDEO_UID}/${documentId}${inLocale(locale)}`;

export const NEW_VIDEO_PATH = videoPath({ documentId: 'create', locale: null });

export const FEEDS_PATH = `/plugins/${PLUGIN_ID}`;
export const SETTINGS_PATH = `/settings/${PLUGIN_ID}`;

export const sourcePath = ({
  uid,
  documentId,
  isSingleType,
  locale,
}: SourceLink & VideoRef): string =>
  `/content-manager/${isSingleType ? `single-types/${uid}` : `collection-types/${uid}/${documentId}`}${inLocale(locale)}`;

/** Where Strapi itself is, as this browser reaches it. */
export const backendUrl = (): string =>
  (window as unknown as { strapi: { backendURL: string } }).strapi.backendURL;
