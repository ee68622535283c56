import { best, childOf, childrenOf, fieldsWith, playerOf, starsOf, textOf } from '../../shared';
import type { Element } from '../../shared';
import type { RawVideo } from '../types';
import { enclosuresOf, isSurelyVideo, mayBeVideo, merits, vendorsFilesOf } from './renditions';

const READERS = fieldsWith(({ mrss }) => mrss?.read);

/** The video of an RSS item or Atom entry, if it has one. `channel` holds what items inherit. */
export function videoOfItem(item: Element, channel: Element): RawVideo | undefined {
  const groups = childrenOf(item, 'media:group');
  const contents = [item, ...groups].flatMap((parent) => childrenOf(parent, 'media:content'));
  const [enclosures, vendors] = [enclosuresOf(item), vendorsFilesOf(item)];
  const attachments = [...contents, ...enclosures, ...vendors];
  const isVideo = attachments.some(isSurelyVideo) ? isSurelyVideo : mayBeVideo;
  const enclosure = enclosures.find(isVideo);
  const bestOf = (files: Element[]): Element | undefined =>
    best(files.filter(isVideo), (file) => merits(file, enclosure));
  const content = bestOf(contents) ?? (enclosure ? undefined : bestOf(vendors));
  const ungrouped = childrenOf(item, 'media:content').filter(isVideo).length;
  const group = groups.find((parent) => content && parent.content.includes(content)) ?? groups[0];

  // A media element may stand at any level, and the deepest wins.
  const all = (name: string, fits: (element: Element) => unknown = Boolean): Element[] =>
    [content, group, item, channel]
      .map((level) => childrenOf(level, name).filter(fits))
      .find((found) => found.length) ?? [];
  const text = (...names: string[]): string | undefined =>
    names.map((name) => textOf(all(name, textOf)[0])).find(Boolean);

  const file = content?.attributes.url ? content.attributes : (enclosure?.attributes ?? {});
  const view = { element: item, attachments, content: content?.attributes ?? {}, file, all, text };
  const status = all('media:status')[0]?.attributes.state?.toLowerCase();
  const withdrawn = status === 'deleted' || status === 'blocked' ? status : undefined;
  // A player beside a sound or an image is the player of that.
  const hasPlayer = !contents.length && playerOf(view);
  if (!content && !enclosure && !hasPlayer && !withdrawn) return undefined;

  return {
    where: `line ${item.line}`,
    id: textOf(childOf(item, 'guid') ?? childOf(item, 'atom:id')),
    withdrawn,
    remark:
      ungrouped > 1
        ? `This item has ${ungrouped} files. They were taken for one video, and the best was kept.`
        : undefined,
    bestRating: Number(starsOf(view).max) || undefined,
    text: Object.fromEntries(READERS.map(([field, read]) => [field, read(view)])),
  };
}
