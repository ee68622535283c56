import type { ComponentType } from 'react';

import type { Input } from '../../../server/src/shared';
import { ruleControl } from './audience/RuleEditor';
import { BooleanControl } from './BooleanControl';
import { CaptionsControl } from './CaptionsControl';
import { DateControl } from './DateControl';
import { framed } from './frame';
import { MomentsControl } from './MomentsControl';
import { BIG_WHOLE, DECIMAL, DURATION, numberControl, WHOLE } from './NumberControl';
import { PricesControl } from './PricesControl';
import { TagsControl } from './TagsControl';
import { Counter, TextControl } from './TextControl';
import { UrlControl } from './UrlControl';

const framedInputs: Record<Input, ReturnType<typeof framed>> = {
  text: framed(TextControl, Counter),
  url: framed(UrlControl),
  duration: framed(numberControl(DURATION)),
  pixels: framed(numberControl(WHOLE)),
  count: framed(numberControl(BIG_WHOLE)),
  rating: framed(numberControl(DECIMAL)),
  date: framed(DateControl),
  boolean: framed(BooleanControl),
  tags: framed(TagsControl),
  prices: framed(PricesControl),
  moments: framed(MomentsControl),
  captions: framed(CaptionsControl),
  restriction: framed(ruleControl('restriction')),
  platform: framed(ruleControl('platform')),
};

// Strapi's type for a custom field says that it takes no props.
export const inputs = framedInputs as Record<Input, ComponentType>;
