import { Button, Flex, LinkButton } from '@strapi/design-system';
import { Download } from '@strapi/icons';
import { useState, type ReactElement } from 'react';

import type { ImportOverview } from '../../../../server/src/shared';
import { Note, Text } from '../../components/Stack';
import { useText } from '../../text';
import { JobProgress, type JobHandle } from '../job';
import { Section } from '../Section';
import { TEMPLATE_URL } from './csv-template';
import { ImportForm, type ImportChoice } from './ImportForm';

function toBody({ file, ...options }: ImportChoice, dryRun: boolean): FormData {
  const body = new FormData();
  for (const [name, value] of Object.entries({ ...options, dryRun })) {
    body.append(name, String(value));
  }
  if (file) body.append('files', file);
  return body;
}

/** A browser refuses to read a chosen file once it has been saved again, but a copy stays as it was. */
const copyOf = async (file: File): Promise<File> => new File([await file.arrayBuffer()], file.name);

interface Previewed {
  id?: string;
  choice: ImportChoice;
  /** With the very bytes that were previewed. */
  sent: ImportChoice;
}

interface Props extends Pick<ImportOverview, 'locales'> {
  importing: JobHandle<'import'>;
}

export function NewImport({ locales, importing }: Props): ReactElement {
  const t = useText();
  const { job, isBusy } = importing;
  const [choice, setChoice] = useState<ImportChoice>({
    url: '',
    name: '',
    page: '',
    locale: (locales.find(({ isDefault }) => isDefault) ?? locales[0]).code,
    publish: false,
    missing: 'keep',
    skipDeadFiles: false,
  });
  const [previewed, setPreviewed] = useState<Previewed>();
  const [changedFile, setChangedFile] = useState<File>();
  const isPreviewed =
    previewed?.choice === choice && previewed.id === job?.id && job?.state === 'done';

  async function preview(): Promise<void> {
    const file = choice.file && (await copyOf(choice.file).catch(() => undefined));
    if (choice.file && !file) {
      setPreviewed(undefined);
      return setChangedFile(choice.file);
    }
    const sent = { ...choice, file };
    setPreviewed({ choice, sent, id: (await importing.start(toBody(sent, true)))?.id });
  }

  const template = (
    <LinkButton
      href={TEMPLATE_URL}
      download="videos.csv"
      variant="tertiary"
      startIcon={<Download />}
    >
      {t('import.template')}
    </LinkButton>
  );
  return (
    <Section title={t('import.title')} about={t('import.about')} action={template}>
      <ImportForm
        locales={locales}
        choice={choice}
        onChange={(change) => setChoice({ ...choice, ...change })}
      />
      <Flex gap={2}>
        <Button
          variant={isPreviewed ? 'secondary' : 'default'}
          disabled={isBusy || !(choice.file ?? choice.url.trim())}
          onClick={preview}
        >
          {t('import.preview')}
        </Button>
        <Button
          disabled={isBusy || !isPreviewed}
          onClick={() => previewed && importing.start(toBody(previewed.sent, false))}
        >
          {t('import.start')}
        </Button>
        {!isBusy && !isPreviewed && <Note>{t('import.previewFirst')}</Note>}
      </Flex>
      {changedFile && changedFile === choice.file && (
        <Text role="alert" textColor="danger600">
          {t('import.fileChanged', { name: changedFile.name })}
        </Text>
      )}
      <JobProgress
        {...importing}
        isPreview={job?.result?.dryRun}
        waiting={t('import.reading', { found: job?.result?.found ?? 0 })}
      />
    </Section>
  );
}
