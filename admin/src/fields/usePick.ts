import { afterFilling, afterTyping, factsOf, isTyped } from '../../../server/src/shared';
import type { Asset, Field, Filled, Unchecked } from '../../../server/src/shared';
import { measureFile } from './media-library';
import { useFill } from './useFill';

const untyped = (form: Filled, facts: Unchecked): Unchecked =>
  Object.fromEntries(Object.entries(facts).filter(([name]) => !isTyped(form, name as Field)));

/** Puts a file of the media library in a field, with what is known of it. What the editor has typed stays. */
export function usePick(): (field: Field, url: string, asset: Asset) => Promise<void> {
  const fill = useFill();
  return async (field, url, asset) => {
    if (field !== 'contentLoc' && field !== 'thumbnailLoc') {
      return fill((form) => afterTyping(form, field, url));
    }
    fill((form) =>
      afterFilling(form, field, { ...untyped(form, factsOf(field, asset)), [field]: url })
    );
    if (field !== 'contentLoc') return;
    const measured = await measureFile(asset);
    // Measuring can take a while, and what the editor did meanwhile comes first.
    fill((form) =>
      form[field] === url ? afterFilling(form, field, untyped(form, measured)) : form
    );
  };
}
