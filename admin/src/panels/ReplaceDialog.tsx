import { Checkbox, Modal } from '@strapi/design-system';
import { useState, type ReactElement } from 'react';

import { shorten } from '../../../server/src/shared';
import { FormButton } from '../components/FormButton';
import { Note, Stack, Text } from '../components/Stack';
import { useText } from '../text';
import type { Offer } from './offers';

interface Props {
  offers: Offer[];
  onClose(accepted: Offer[]): void;
}

const brief = (value: unknown): string => `“${shorten(String(value), 80)}”`;

export function ReplaceDialog({ offers, onClose }: Props): ReactElement {
  const t = useText();
  const [ticked, setTicked] = useState(offers);
  return (
    <Modal.Root open onOpenChange={() => onClose([])}>
      <Modal.Content aria-describedby={undefined}>
        <Modal.Header closeLabel={t('common.close')}>
          <Modal.Title>{t('link.conflict.title')}</Modal.Title>
        </Modal.Header>
        <Modal.Body>
          <Stack gap={4}>
            <Text>{t('link.conflict.body')}</Text>
            {offers.map((offer) => (
              <Stack key={offer.field} gap={1}>
                <Checkbox
                  checked={ticked.includes(offer)}
                  onCheckedChange={(isOn) =>
                    setTicked(isOn ? [...ticked, offer] : ticked.filter((other) => other !== offer))
                  }
                >
                  {t.label(offer.field)}
                </Checkbox>
                <Note>
                  {t('link.conflict.change', {
                    mine: brief(offer.mine),
                    theirs: brief(offer.fields[offer.field]),
                  })}
                </Note>
              </Stack>
            ))}
          </Stack>
        </Modal.Body>
        <Modal.Footer>
          <FormButton onClick={() => onClose([])}>{t('link.conflict.keep')}</FormButton>
          <FormButton variant="default" onClick={() => onClose(ticked)}>
            {t('link.conflict.replace')}
          </FormButton>
        </Modal.Footer>
      </Modal.Content>
    </Modal.Root>
  );
}
