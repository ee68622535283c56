import { Button, Flex, LinkButton } from '@strapi/design-system';
import { Download } from '@strapi/icons';
import { useState, type ReactElement } from 'react';

import { isField, type Overview } from '../../../server/src/shared';
import { Note, Stack, Text } from '../components/Stack';
import { useText } from '../text';
import { TEMPLATE_URL } from './csv-template';
import { ImportForm, type ImportChoice } from './ImportForm';
import { JobProgress, useJob } from './job';
import { RemoteTable } from './PagedTable';
import { Section } from './Section';

function toBody({ file, ...options }: ImportChoice, dryRun: boolean): FormData {
  const body = new FormData();
  for (const [name, value] of Object.entries({ ...options, dryRun })) {
    body.append(name, String(value));
  }
  if (file) body.append('files', file);
  return body;
}

export function ImportTab({ locales }: Pick<Overview, 'locales'>): ReactElement {
  const t = useText();
  const importing = useJob('import');
  const { job, isBusy } = importing;
  const locale = locales.find(({ isDefault }) => isDefault)?.code ?? '';
  const [choice, setChoice] = useState<ImportChoice>({ url: '', locale, publish: false });
  const [previewed, setPreviewed] = useState<{ id?: string; choice: ImportChoice }>();
  const isPreviewed =
    previewed?.choice === choice && previewed.id === job?.id && job?.state === 'done';
  const result = job?.state !== 'running' && job?.state !== 'failed' && job?.result;

  return (
    <Stack gap={6}>
      <Section
        title={t('import.title')}
        about={t('import.about')}
        action={
          <LinkButton
            href={TEMPLATE_URL}
            download="videos.csv"
            variant="tertiary"
            startIcon={<Download />}
          >
            {t('import.template')}
          </LinkButton>
        }
      >
        <ImportForm
          locales={locales}
          choice={choice}
          onChange={(change) => setChoice({ ...choice, ...change })}
        />
        <Flex gap={2}>
          <Button
            variant={isPreviewed ? 'secondary' : 'default'}
            disabled={isBusy || !(choice.file ?? choice.url.trim())}
            onClick={async () =>
              setPreviewed({ choice, id: (await importing.start(toBody(choice, true)))?.id })
            }
          >
            {t('import.preview')}
          </Button>
          <Button
            disabled={isBusy || !isPreviewed}
            onClick={() => importing.start(toBody(choice, false))}
          >
            {t('import.start')}
          </Button>
          {!isBusy && !isPreviewed && <Note>{t('import.previewFirst')}</Note>}
        </Flex>
        <JobProgress
          {...importing}
          waiting={t('import.reading', { found: job?.result?.found ?? 0 })}
        />
      </Section>
      {result && (
        <Section title={t(result.dryRun ? 'import.previewed' : 'import.report')}>
          <Text role="status">
            {t('import.result', { ...result, dryRun: String(result.dryRun) })}
          </Text>
          <RemoteTable
            key={job.id}
            route="GET /findings/import"
            columns={[
              [t('import.where'), ({ where }) => where],
              [t('common.field'), ({ field }) => (field && isField(field) ? t.label(field) : '')],
              [t('common.problem'), ({ message }) => message],
            ]}
          />
        </Section>
      )}
    </Stack>
  );
}
