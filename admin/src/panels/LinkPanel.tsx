import { Field, TextInput } from '@strapi/design-system';
import { useRef, useState, type ReactElement } from 'react';

import type { Field as VideoField, LinkDetails, Unchecked } from '../../../server/src/shared';
import { FormButton } from '../components/FormButton';
import { Note, Stack } from '../components/Stack';
import { useBases } from '../fields/rules';
import { useEditable, useFill } from '../fields/useFill';
import { useSend } from '../strapi/requests';
import { useText, type Translate } from '../text';
import { fillFromLink } from './fill-from-link';
import { Offers } from './Offers';

interface Outcome {
  request: number;
  details: LinkDetails;
  filled: number;
  offers: Unchecked;
}

function explain(t: Translate, { failure, provider }: LinkDetails): string | undefined {
  switch (failure) {
    case 'unknownLink':
    case 'noPlayer':
    case 'private':
    case 'notEmbeddable':
      return t(`link.${failure}`, { provider });
    default:
      return failure && t('link.noDetails', { provider, reason: t(`reason.${failure}`) });
  }
}

export default function LinkPanel(): ReactElement {
  const t = useText();
  const bases = useBases();
  const fill = useFill();

  const editable = useEditable();
  const [send, isAsking] = useSend('POST /link');
  const [link, setLink] = useState('');
  const [outcome, setOutcome] = useState<Outcome>();
  const requests = useRef(0);

  const input = useRef<HTMLInputElement>(null);

  // It reads the form only now: the editor may have gone on typing since the paste.
  function take(details: LinkDetails, declined?: VideoField[]): void {
    const given = Object.entries(details.fields).filter(([field]) => editable.includes(field));
    fill((before) => {
      const { form, filled, offers } = fillFromLink(
        before,
        Object.fromEntries(given),
        bases ?? {},
        declined
      );
      const earlier = declined ? (outcome?.filled ?? 0) : 0;
      setOutcome({
        request: requests.current,
        details,
        filled: earlier + filled,
        offers: declined ? {} : offers,
      });
      return form;
    });
  }

  async function ask(url: string): Promise<void> {
    const request = ++requests.current;
    const details = url.trim() && (await send({ url }));
    if (details && request === requests.current) take(details);
  }

  function answer(accepted: VideoField[]): void {
    input.current?.focus();
    if (outcome && accepted.length) {
      take(
        outcome.details,
        (Object.keys(outcome.offers) as VideoField[]).filter((field) => !accepted.includes(field))
      );
    } else setOutcome(outcome && { ...outcome, offers: {} });
  }
  const offered = Object.keys(outcome?.offers ?? {}).length;

  return (
    <Stack data-video-panel="link">
      <Field.Root hint={t('link.hint')}>
        <TextInput
          ref={input}
          aria-label={t('link.label')}
          placeholder="https://"
          autoComplete="off"
          value={link}
          disabled={!editable.length}
          onChange={({ target, nativeEvent }) => {
            setLink(target.value);
            if ((nativeEvent as InputEvent).inputType === 'insertFromPaste') void ask(target.value);
          }}
          onKeyDown={(event) => {
            if (event.key !== 'Enter') return;
            event.preventDefault();
            void ask(link);
          }}
        />
        <Field.Hint />
      </Field.Root>
      <FormButton
        variant="secondary"
        fullWidth
        loading={isAsking}
        disabled={!link.trim()}
        onClick={() => ask(link)}
      >
        {t('link.fill')}
      </FormButton>
      <div role="status">
        {outcome && outcome.filled > 0 && (
          <Note textColor="success700">{t('link.filled', { count: outcome.filled })}</Note>
        )}
        {outcome?.details.failure && (
          <Note textColor="neutral800">{explain(t, outcome.details)}</Note>
        )}
        {offered > 0 && (
          <Note textColor="neutral800">{t('link.conflict.body', { count: offered })}</Note>
        )}
      </div>
      {outcome && offered > 0 && (
        <Offers key={outcome.request} offers={outcome.offers} onClose={answer} />
      )}
    </Stack>
  );
}
