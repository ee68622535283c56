/** The files that Google's video best practices list, by extension. */
const READ_BY_GOOGLE = new Map(
  Object.entries({
    '3g2': 'video/3gpp2',
    '3gp': 'video/3gpp',
    asf: 'video/x-ms-asf',
    avi: 'video/x-msvideo',
    divx: 'video/divx',
    m2v: 'video/mpeg',
    m3u: 'audio/x-mpegurl',
    m3u8: 'application/vnd.apple.mpegurl',
    m4v: 'video/x-m4v',
    mkv: 'video/x-matroska',
    mov: 'video/quicktime',
    mp4: 'video/mp4',
    mpeg: 'video/mpeg',
    mpg: 'video/mpeg',
    ogv: 'video/ogg',
    qvt: 'video/quicktime',
    ram: 'audio/x-pn-realaudio',
    rm: 'application/vnd.rn-realmedia',
    vob: 'video/mpeg',
    webm: 'video/webm',
    wmv: 'video/x-ms-wmv',
    xap: 'application/x-silverlight-app',
  })
);

const OTHER_VIDEO = new Map(
  Object.entries({
    f4v: 'video/mp4',
    flv: 'video/x-flv',
    mpd: 'application/dash+xml',
    ogg: 'video/ogg',
    ts: 'video/mp2t',
  })
);

/** Of an absolute or a relative URL. */
export function extensionOf(url: string): string {
  const path = url.split(/[?#]/, 1)[0].replace(/^(?:\w+:)?\/\/[^/]*/, '');
  return /\.(\w+)$/.exec(path)?.[1].toLowerCase() ?? '';
}

export const isReadByGoogle = (extension: string): boolean => READ_BY_GOOGLE.has(extension);

export const mimeTypeOf = (extension: string): string | undefined =>
  READ_BY_GOOGLE.get(extension) ?? OTHER_VIDEO.get(extension);

/** HLS and DASH. */
export const PLAYLISTS = ['m3u8', 'm3u', 'mpd'];

export const isPlaylist = (url: string): boolean => PLAYLISTS.includes(extensionOf(url));

export const UNKNOWN_FILE_TYPE = 'application/octet-stream';
