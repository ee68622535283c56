/** The plugin's custom fields, and the Strapi type that stores each. */
export const INPUTS = {
  text: 'text',
  url: 'text',
  duration: 'integer',
  pixels: 'integer',
  count: 'biginteger',
  rating: 'float',
  date: 'datetime',
  boolean: 'boolean',
  tags: 'json',
  prices: 'json',
  restriction: 'json',
  platform: 'json',
  moments: 'json',
  captions: 'json',
} as const;

export type Input = keyof typeof INPUTS;
