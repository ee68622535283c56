import { Checkbox, Link } from '@strapi/design-system';
import { useNotification } from '@strapi/strapi/admin';
import type { ReactElement } from 'react';
import { Link as RouterLink } from 'react-router-dom';
import type { SettingsView } from '../../../../server/src/shared';
import { Note } from '../../components/Stack';
import { useSend } from '../../strapi/requests';
import { useText } from '../../text';
import { Section } from '../Section';

export function Webhooks({
  view: { webhooks, values, fixed },
}: {
  view: SettingsView;
}): ReactElement {
  const t = useText();
  const { toggleNotification } = useNotification();
  const [save] = useSend('POST /settings', { changesVideos: true });
  const isFixed = fixed.includes('webhooks');
  const isChosen = (id: string): boolean => Boolean(values.webhooks?.includes(id));

  async function choose(id: string, isOn: boolean): Promise<void> {
    const value = webhooks
      .map((webhook) => webhook.id)
      .filter((other) => (other === id ? isOn : isChosen(other)));
    if ((await save({ changes: [{ name: 'webhooks', value }] })) === undefined) return;
    toggleNotification({ type: 'success', message: t('settings.saved') });
  }

  return (
    <Section title={t('settings.webhooks')} about={t('settings.webhooks.about')}>
      {webhooks.map(({ id, name, isEnabled }) => (
        <Checkbox
          key={id}
          checked={isChosen(id)}
          disabled={isFixed}
          onCheckedChange={(isOn) => choose(id, isOn === true)}
        >
          {isEnabled ? name : t('settings.webhooks.off', { name })}
        </Checkbox>
      ))}
      {isFixed && <Note>{t('settings.fixed')}</Note>}
      <div>
        <Link tag={RouterLink} to="/settings/webhooks">
          {t('settings.webhooks.manage')}
        </Link>
      </div>
    </Section>
  );
}
