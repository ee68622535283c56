import { atomLinks, best, childrenOf, fieldsWith, starsOf, textOf } from '../../shared';
import type { Element } from '../../shared';
import type { RawVideo } from '../types';
import { isSurelyVideo, mayBeVideo, merit } from './renditions';

const READERS = fieldsWith(({ mrss }) => mrss?.read);

/** The video of an RSS item or Atom entry, if it has one. `channel` holds what items inherit. */
export function videoOfItem(item: Element, channel: Element): RawVideo | undefined {
  const groups = childrenOf(item, 'media:group');
  const contents = [item, ...groups].flatMap((parent) => childrenOf(parent, 'media:content'));
  const enclosures = [...childrenOf(item, 'enclosure'), ...atomLinks(item, 'enclosure')];
  const isVideo = [...contents, ...enclosures].some(isSurelyVideo) ? isSurelyVideo : mayBeVideo;
  const content = best(contents.filter(isVideo), merit);
  const enclosure = enclosures.find(isVideo);
  const ungrouped = childrenOf(item, 'media:content').filter(isVideo).length;
  const group = groups.find((parent) => content && parent.content.includes(content)) ?? groups[0];

  // A media element may stand at any level, and the deepest wins.
  const all = (name: string, fits: (element: Element) => unknown = Boolean): Element[] =>
    [content, group, item, channel]
      .map((level) => childrenOf(level, name).filter(fits))
      .find((found) => found.length) ?? [];
  const text = (...names: string[]): string | undefined =>
    names.map((name) => textOf(all(name, textOf)[0])).find(Boolean);

  if (!content && !enclosure && (!all('media:player').length || contents.length)) return undefined;

  const file = content?.attributes.url ? content.attributes : (enclosure?.attributes ?? {});
  const view = { element: item, contents, content: content?.attributes ?? {}, file, all, text };
  const status = all('media:status')[0]?.attributes.state ?? '';
  return {
    where: `line ${item.line}`,

    doubt: /^(?:deleted|blocked)$/i.test(status)
      ? `The feed marks this video as ${status}.`
      : undefined,
    remark:
      ungrouped > 1
        ? `This item has ${ungrouped} files. They were taken for one video, and the best was kept.`
        : undefined,
    bestRating: Number(starsOf(view).max) || undefined,
    text: Object.fromEntries(READERS.map(([field, read]) => [field, read(view)])),
  };
}
