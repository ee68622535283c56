import { Button, Checkbox, Field, Flex, Modal, Radio } from '@strapi/design-system';
import { useState, type ReactElement } from 'react';
import { useIntl } from 'react-intl';
import {
  changedRight,
  isTexts,
  OPERATIONS,
  rightsForm,
  Violation,
} from '../../../server/src/shared';
import type { RestrictionRequest, RightsChange, RightsField } from '../../../server/src/shared';
import { ErrorNote, Note, Stack, Text } from '../components/Stack';
import { toRule } from '../fields/audience/rule';
import { PICKERS, RuleEditor } from '../fields/audience/RuleEditor';
import { useCountries } from '../fields/audience/useCountries';
import { DateControl } from '../fields/DateControl';
import { useRead } from '../strapi/requests';
import { useText, type Translate } from '../text';
import { Right } from '../fields/Rights';

const MOST_NAMED = 4;

interface Props {
  field: RightsField;
  count: number;
  /** What each video has now, where that is known. */
  present?: unknown[];
  /** False where none is published, or the role may not publish. */
  offersLive: boolean;
  isSending: boolean;
  onApply(request: RestrictionRequest): void;
  onClose(): void;
}

/** Each distinct value, with how many have it. */
function tally(field: RightsField, values: unknown[]): { value: unknown; count: number }[] {
  const forms = values.map((value) => rightsForm(field, value));
  return [...new Set(forms)].map((form) => ({
    value: values[forms.indexOf(form)],
    count: forms.filter((other) => other === form).length,
  }));
}

function whyNot(t: Translate, change: RightsChange): string | undefined {
  const { field, operation, value } = change;
  if (operation !== 'replace') {
    return isTexts(value) && value.length ? undefined : t('bulk.chooseOne');
  }
  const result = changedRight(change);
  if (result instanceof Violation) return t.problem({ field, ...result });
  const rule = field === 'expirationDate' ? undefined : toRule(field, value);
  // This would lift every rule, which "Everywhere" says more plainly.
  return rule?.mode === 'deny' && !rule.items.length ? t('bulk.exceptsNothing') : undefined;
}

function Summary({ field, operation, value }: RightsChange): ReactElement | string {
  const t = useText();
  const { formatList } = useIntl();
  const { nameOf } = useCountries();
  if (operation === 'replace' || !isTexts(value)) return <Right field={field} value={value} />;
  const names = value.map((item) =>
    field === 'platform' ? t(`audience.${item as 'tv'}`) : nameOf(item)
  );
  const items =
    names.length > MOST_NAMED ? t('countries.count', { count: names.length }) : formatList(names);
  return t(`bulk.${operation}.summary`, { field, items });
}

/** The body and footer of the dialog that changes one right of many videos. All that Apply will do stands beside it. */
export function RightsForm(props: Props): ReactElement {
  const { field, count, offersLive, isSending, onApply, onClose } = props;
  const t = useText();
  const hasLocales = Number(useRead('GET /locales').data?.length) > 1;
  const present = tally(field, props.present ?? []);
  const isShared = present.length === 1;
  // Where the videos differ, nothing is chosen that Apply would give them all.
  const [operation, setOperation] = useState<RightsChange['operation'] | ''>(
    isShared || field === 'expirationDate' ? 'replace' : ''
  );
  // Nor is "no limit", which would lift those of live versions and translations that are not shown here.
  const [rule, setRule] = useState<unknown>(isShared ? (present[0].value ?? undefined) : undefined);
  const [items, setItems] = useState<string[]>([]);
  const [options, setOptions] = useState({ applyToLive: false, allLocales: false });

  const label = t.label(field);
  const value = operation === 'replace' ? rule : items;
  const change = operation && value !== undefined && { field, operation, value };
  const fault = change && whyNot(t, change);
  const option = (name: keyof typeof options): ReactElement => (
    <Checkbox
      checked={options[name]}
      onCheckedChange={(isOn) => setOptions({ ...options, [name]: isOn === true })}
    >
      {t(`bulk.${name}`)}
    </Checkbox>
  );

  function editor(): ReactElement {
    if (field === 'expirationDate') {
      return (
        <Stack maxWidth="44rem" alignItems="flex-start">
          <Field.Root width="100%">
            <DateControl label={label} value={rule} disabled={isSending} onChange={setRule} />
          </Field.Root>
          <Button variant="tertiary" onClick={() => setRule(null)}>
            {t('bulk.noEnd')}
          </Button>
        </Stack>
      );
    }
    const Picker = PICKERS[field];
    return (
      <>
        <Radio.Group
          aria-label={t('bulk.operation')}
          value={operation}
          onValueChange={(next) => setOperation(next as typeof operation)}
        >
          <Flex gap={4} wrap="wrap">
            {OPERATIONS.map((name) => (
              <Radio.Item key={name} value={name}>
                {t(`bulk.${name}`, { field })}
              </Radio.Item>
            ))}
          </Flex>
        </Radio.Group>
        {operation === 'replace' && (
          <RuleEditor
            {...{ field, label }}
            value={rule}
            isUnchosen={rule === undefined}
            disabled={isSending}
            onChange={setRule}
          />
        )}
        {operation && operation !== 'replace' && (
          <Picker items={items} disabled={isSending} onChange={setItems} />
        )}
      </>
    );
  }

  return (
    <>
      <Modal.Body>
        <Stack gap={4} data-video-field={field}>
          <Stack gap={1}>
            <Text>
              {t(
                isShared
                  ? 'bulk.scope'
                  : present.length
                    ? 'bulk.scope.mixed'
                    : 'bulk.scope.unknown',
                { count }
              )}
            </Text>
            {!isShared &&
              present.slice(0, MOST_NAMED).map((own, at) => (
                <Note key={at} textColor="neutral800">
                  {t('bulk.have', { count: own.count })} <Right field={field} value={own.value} />
                </Note>
              ))}
            {present.length > MOST_NAMED && (
              <Note>{t('common.more', { count: present.length - MOST_NAMED })}</Note>
            )}
          </Stack>
          {editor()}
        </Stack>
      </Modal.Body>
      <Modal.Footer gap={2} wrap="wrap" alignItems="flex-end">
        <Stack gap={2} flex="1 1 30rem" width="auto">
          <div role="status">
            {fault ? (
              <ErrorNote textColor="danger700">{fault}</ErrorNote>
            ) : (
              change && (
                <Text fontWeight="semiBold">
                  <Summary {...change} />
                </Text>
              )
            )}
            {options.allLocales && operation === 'replace' && (
              <Note textColor="neutral700">{t('bulk.allLocales.replace')}</Note>
            )}
            {offersLive && (
              <Note textColor="neutral700">
                {t(options.applyToLive ? 'bulk.live.on' : 'bulk.live.off')}
              </Note>
            )}
          </div>
          <Flex gap={4} wrap="wrap">
            {offersLive && option('applyToLive')}
            {hasLocales && option('allLocales')}
          </Flex>
        </Stack>
        <Flex gap={2}>
          <Button variant="tertiary" onClick={onClose}>
            {t('common.cancel')}
          </Button>
          <Button
            loading={isSending}
            disabled={!change || Boolean(fault)}
            onClick={() => change && onApply({ ...change, ...options })}
          >
            {t('bulk.apply')}
          </Button>
        </Flex>
      </Modal.Footer>
    </>
  );
}
