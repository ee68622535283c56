import { Field, TextInput } from '@strapi/design-system';
import { useForm } from '@strapi/strapi/admin';
import { useRef, useState, type ReactElement } from 'react';

import type { LinkDetails, Unchecked } from '../../../server/src/shared';
import { FormButton } from '../components/FormButton';
import { Note, Stack } from '../components/Stack';
import { useBases } from '../fields/rules';
import { useEditable, useFill } from '../fields/useFill';
import { useSend } from '../strapi/requests';
import { useText, type Translate } from '../text';
import { offersOf, type Offer } from './offers';
import { ReplaceDialog } from './ReplaceDialog';

type Outcome = { filled: number; failure?: string; conflicts: Offer[] };

function explain(t: Translate, { failure, provider }: LinkDetails): string | undefined {
  if (failure === 'unknownLink' || failure === 'private') return t(`link.${failure}`, { provider });
  return failure && t('link.noDetails', { provider, reason: t(`reason.${failure}`) });
}

export default function LinkPanel(): ReactElement {
  const t = useText();
  const bases = useBases();
  const fill = useFill();
  const getValues = useForm('LinkPanel', (form) => form.getValues);
  const editable = useEditable();
  const [send, isAsking] = useSend('POST /link');
  const [link, setLink] = useState('');
  const [outcome, setOutcome] = useState<Outcome>();
  const requests = useRef(0);

  function accept(offers: Offer[]): number {
    for (const { fields } of offers) fill(fields);
    return offers.flatMap(({ fields }) => Object.values(fields)).filter(Boolean).length;
  }

  async function ask(text: string): Promise<void> {
    const url = /^\w+:\/\//.test(text.trim()) ? text.trim() : `https://${text.trim()}`;
    const request = ++requests.current;
    const details = text.trim() && (await send({ url }));
    if (!details || request !== requests.current) return;
    // Read only now: the editor may have gone on typing meanwhile.
    const offers = offersOf(details.fields, getValues() as Unchecked, bases ?? {}).filter(
      ({ field }) => editable.includes(field)
    );
    setOutcome({
      filled: accept(offers.filter(({ mine }) => mine === undefined)),
      conflicts: offers.filter(({ mine }) => mine !== undefined),
      failure: explain(t, details),
    });
  }

  return (
    <Stack data-video-panel="link">
      <Field.Root hint={t('link.hint')}>
        <TextInput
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
        {outcome?.failure && <Note textColor="neutral800">{outcome.failure}</Note>}
      </div>
      {outcome && outcome.conflicts.length > 0 && (
        <ReplaceDialog
          offers={outcome.conflicts}
          onClose={(accepted) =>
            setOutcome({ ...outcome, filled: outcome.filled + accept(accepted), conflicts: [] })
          }
        />
      )}
    </Stack>
  );
}
