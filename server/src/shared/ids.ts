export const PLUGIN_ID = 'video-sitemap';
export const VIDEO_UID = 'plugin::video-sitemap.video';
