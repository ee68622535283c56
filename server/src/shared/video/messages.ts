import type { Field } from './types';

/** Placeholders are in ICU syntax: the admin panel uses these as its default messages. */
export const MESSAGES = {
  required: 'This is required. Fill it in to publish.',
  notText: 'This must be text.',
  tooLong: 'This is {length} characters long. Shorten it to {limit} or fewer.',
  notUrl: 'This is not a web address. Start it with https:// or, for your own site, with /.',
  twoUrls: 'This holds more than one address. Keep one.',
  embedCode: 'This is embed code. Paste it into “Fill from a link”, which takes the address out.',
  urlScheme: 'Google cannot fetch {scheme} addresses. Use an https:// address.',
  urlCredentials: 'Feeds are public. Remove the user name and password from this address.',
  urlTooLong: 'This address is {length} characters long once encoded. Use one of {limit} or fewer.',
  urlTooShort: 'This address is too short for a sitemap. Give the full address of the page.',
  urlNeedsBase: 'A path needs the {setting} setting. Give the full address, or have it set.',
  noMedia: 'Give the video file, or a player URL.',
  sameAsPage: 'This is the address of the page. Give that of the video itself.',
  fileIsPage: 'This is a web page, not a video file. Move it to Player URL.',
  playerIsPage:
    'This page has no player of its own. Open the one video and give its link or, for a shared file, move it to Video file URL.',
  fileIsFlash: 'Google does not read Flash. Give a video file, such as an MP4.',
  notMimeType: 'This is not the type of a video file. Write it like video/mp4, or leave it empty.',
  notDuration:
    'Give a time such as 2:05, or whole seconds from 1 to {limit} (eight hours). For a longer video, leave it empty.',
  notRating: 'Give a number from 0 to {limit}.',
  notWhole: 'Give a whole number from {least} to {limit}, or leave it empty.',
  notBoolean: 'Give true or false, or leave it unset.',
  notDate: 'This cannot be read as one date. Write it year first, like 2030-01-31 18:00.',
  expiresFirst: 'This is not after the publication date. Choose a later date, or none.',
  notRule: 'Give a relationship (allow or deny) and a list of {list}.',
  unknownCountry: '{codes}: not an ISO 3166-1 alpha-2 code. Use codes such as US, DE and GB.',
  noCountry: 'This hides the video everywhere. Choose at least one country, or Everywhere.',
  unknownPlatform: '{codes}: not a platform. Use web, mobile or tv.',
  noPlatform: 'This hides the video everywhere. Leave it at least one platform.',
  needsUploader: 'This needs an uploader. Name the uploader, or leave this empty.',
  otherDomain: 'This is not on the domain of the page. Use an address on {domain}.',
  notTags: 'Give the tags as a list of texts.',
  tooManyTags: 'There are {count} tags. Keep {limit} or fewer.',
  tagTooLong: 'The tag “{tag}” is too long. Shorten it to {limit} characters or fewer.',
  notPrices: 'Give a list of at most {limit} prices, each with a type, currency and amount.',
  priceType: 'Price {position}: choose rent, purchase, package or subscription.',
  priceCurrency: 'Price {position}: give an ISO 4217 currency code, such as EUR or USD.',
  priceAmount: 'Price {position}: give an amount above 0. A free video needs no price.',

  notMoments: 'Give a list of at most {limit} key moments, each with a start and a name.',
  momentStart: 'Key moment {position}: give its start like 2:05, or in whole seconds.',
  momentName: 'Key moment {position}: give it a name of {limit} characters or fewer.',
  momentTwice: 'Two key moments start at {time}. Keep one.',
  momentTooLate:
    'A key moment starts at {time}, when the video is over. Correct it, or the duration.',
  notCaptions: 'Give a list of at most {limit} captions, each with a URL and a language.',
  captionFormat: 'Captions {position}: give a WebVTT (.vtt) or SRT (.srt) file.',
  captionLanguage: 'Captions {position}: give the language as a code, such as en or pt-BR.',
  halfBroadcast: 'A broadcast needs both its start and its end. An estimate will do.',
  broadcastEndsFirst: 'This is not after the start of the broadcast.',
  fileIsPlaylist: 'This is a playlist. Give a whole file, such as an MP4.',
  tooShortForMoments: 'Google shows key moments only in a video of {limit} seconds or more.',
  noBroadcast: 'Google shows its live badge only with the start and the end of the broadcast.',
  paidFileIsPublic:
    'This video is paid for, and the public feeds give this address to anyone. Give a player only, and the file as the download for partners.',
  expired: 'This date has passed, so the video is in no feed.',
  scheduled: 'The video is held back until this date.',
  signedUrl: 'This address looks signed and will stop working. Use a permanent one.',
  unlisted: 'This link opens a video that may be unlisted. The feeds make the link public.',
  unlistedFileType: 'Google does not list .{extension} among the files it reads. Prefer MP4.',
  notVideoType:
    '{type} is not a type of video, so partners may skip it. Give one such as video/mp4, or none.',
  smallThumbnail: 'Google takes no thumbnail under 60 × 30 pixels. Choose a larger one.',
  noPlayerId:
    'Dailymotion plays an embed only with a player id. Paste its embed code, or have the id set under Settings → Video feeds.',
  pageOfTranslation:
    'The translation in {locale} has this page too, and the sitemap gives only the one published last. Give this one a page of its own.',
  privateHost: '{host} is not a public host, so Google cannot reach it.',
  everyCountryDenied: 'Every country is excluded, so the video is shown nowhere.',
  duplicate: 'This page has the same video twice. The sitemap gives the one published last.',
  unread: 'An import gave a value that could not be read. Fill it in, or publish without it.',
  repeated: 'This entry gives the same video twice. Only the first is listed.',

  fileDeleted: '“{name}” was deleted from the media library. Choose another file.',
  awaitingProvider: 'Waiting for {provider} to give the details of this video.',
  providerRefuses: '{provider} says that this video is private, gone, or may not be embedded.',
  noImage: 'Add an image to the entry, or open the video and give it one.',
  notReady: '{provider} is still preparing this video.',
  signedPlayback: 'This video plays only with a signature, which would expire in the feeds.',
  noPagePart: 'The address of the page is made from “{attribute}”. Fill that in.',
  noPageInLocale: 'The source has no page pattern for the locale {locale}.',
  tooManyVideos: 'This entry has over {limit} videos. Only the first are listed.',
  textTooLong: '“{attribute}” is over {limit} characters long. No videos are taken from the rest.',
} as const;

export type MessageCode = keyof typeof MESSAGES;
export type MessageValues = Record<string, string | number>;

export interface Problem {
  field: Field;
  code: MessageCode;
  values?: MessageValues;
}

export const messageOf = ({ code, values = {} }: Problem): string =>
  MESSAGES[code].replace(/\{(\w+)\}/g, (_, name: string) => String(values[name]));

/** What a rule returns in place of a value that breaks a rule. */
export class Violation {
  constructor(
    readonly code: MessageCode,
    readonly values?: MessageValues
  ) {}
}

/** What a parser returns in place of text that cannot be read without guessing. */
export class Unreadable {
  constructor(readonly why: string) {}
}
