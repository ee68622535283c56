import { extensionOf, mimeTypeOf, recognise, UNKNOWN_FILE_TYPE, type Element } from '../../shared';

const NOT_VIDEO =
  /^(?:jpe?g|png|gif|webp|svg|avif|bmp|mp3|m4a|aac|wav|flac|oga|opus|pdf|torrent|vtt|srt|zip)$/;

const urlOf = ({ attributes }: Element): string => attributes.url ?? attributes.href ?? '';

export function isSurelyVideo(element: Element): boolean {
  const { medium, type = '' } = element.attributes;
  if (medium) return medium.toLowerCase() === 'video';
  if (/^video\/|mpegurl|dash\+xml|flash/i.test(type) || recognise(urlOf(element))) return true;
  return !/^(?:audio|image)\//i.test(type) && mimeTypeOf(extensionOf(urlOf(element))) !== undefined;
}

/** Nothing says what it is. */
export function mayBeVideo(element: Element): boolean {
  const { medium, type = UNKNOWN_FILE_TYPE } = element.attributes;
  return !medium && type === UNKNOWN_FILE_TYPE && !NOT_VIDEO.test(extensionOf(urlOf(element)));
}

/** Of several renditions: the default, then a whole one, then a known kind of file, then the largest. */
export const merit = ({
  attributes: { isdefault, expression, url = '', height },
}: Element): number =>
  (isdefault === 'true' ? 4e6 : 0) +
  (expression === 'sample' ? 0 : 2e6) +
  (mimeTypeOf(extensionOf(url)) ? 1e6 : 0) +
  (Number(height) || 0);
