import { Button, Flex } from '@strapi/design-system';
import { useState, type ReactElement } from 'react';

import { isField, type Change, type LineKind, type ShownLine } from '../../../../server/src/shared';
import { Note, Stack, Text } from '../../components/Stack';
import { TitleLink } from '../../components/TitleLink';
import { videoPath } from '../../strapi/paths';
import { useSend } from '../../strapi/requests';
import { useText, type Translate } from '../../text';
import { RemoteTable } from '../PagedTable';

const FIRST_CHANGES = 3;

export const withLabel = (
  t: Translate,
  { field, message }: { field: string | null; message: string }
): string =>
  field && isField(field) ? t('common.labelled', { label: t.label(field), message }) : message;

function describe(t: Translate, { field, from, to, isKept }: Change): string {
  const value = (text: string): string => (text ? t('report.value', { text }) : t('report.empty'));
  const key = isKept ? 'report.kept' : from ? 'report.changed' : 'report.set';
  return withLabel(t, { field, message: t(key, { from: value(from), to: value(to) }) });
}

interface Props {
  run: number;
  kind?: LineKind;
  dryRun: boolean;
}

function Details({ line, run, kind }: Props & { line: ShownLine }): ReactElement {
  const t = useText();
  const [showsAll, setShowsAll] = useState(false);
  const [restore, isRestoring] = useSend('POST /imports/restore', { changesVideos: true });
  const { kinds, changes, problems } = line;
  // A field's notes are grouped below the table. Those about the whole video say why it is here.
  const notes = problems.filter(
    ({ severity, field }) =>
      severity === 'note' && (kind === 'noted' || !field || kinds.includes('down'))
  );
  const isFolded = kinds.includes('new') && !showsAll && changes.length > FIRST_CHANGES + 1;
  return (
    <Stack gap={1}>
      {problems
        .filter(({ severity }) => severity === 'refusal')
        .map((problem, at) => (
          <Text key={at} textColor="danger700">
            {withLabel(t, problem)}
          </Text>
        ))}
      {notes.map((note, at) => (
        <Text key={at}>{withLabel(t, note)}</Text>
      ))}
      {kinds.includes('missing') && <Text>{t('report.missing')}</Text>}
      {changes.slice(0, isFolded ? FIRST_CHANGES : undefined).map((change) => (
        <Note key={change.field}>{describe(t, change)}</Note>
      ))}
      <Flex>
        {isFolded && (
          <Button variant="ghost" onClick={() => setShowsAll(true)}>
            {t('chips.showAll', { count: changes.length })}
          </Button>
        )}
        {line.canRestore && (
          <Button
            variant="secondary"
            disabled={isRestoring}
            onClick={() => restore({ run, line: line.id })}
          >
            {t('report.restore')}
          </Button>
        )}
      </Flex>
    </Stack>
  );
}

export function Lines(props: Props): ReactElement {
  const t = useText();
  const { run, kind, dryRun } = props;
  const resultOf = ({ kinds }: ShownLine): string =>
    kinds
      .filter((name) => name !== 'noted' || kinds.length === 1)
      .map((name) => t(`kind.${name}`, { dryRun: String(dryRun) }))
      .join(', ');
  const unbroken = (text: string): ReactElement => (
    <Text style={{ whiteSpace: 'normal' }}>{text}</Text>
  );
  return (
    <RemoteTable
      route="GET /imports/lines"
      input={kind ? { run, kind } : { run }}
      whenEmpty={<Text>{t('report.nothing')}</Text>}
      columns={[
        [t('report.result'), (line) => unbroken(resultOf(line))],
        [
          t('import.where'),
          ({ where }) =>
            where.length > 20 ? where : <Text style={{ whiteSpace: 'nowrap' }}>{where}</Text>,
        ],
        [
          t('common.video'),
          ({ documentId, locale, title }) =>
            documentId ? (
              <TitleLink to={videoPath({ documentId, locale })} title={title} />
            ) : (
              unbroken(title ?? '')
            ),
        ],
        [t('common.locale'), ({ locale }) => unbroken(locale)],
        [t('report.details'), (line) => <Details key={line.id} {...props} line={line} />],
      ]}
    />
  );
}
