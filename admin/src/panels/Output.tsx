import { Box, Flex, Modal, Tabs } from '@strapi/design-system';
import type { ReactElement } from 'react';
import { styled } from 'styled-components';

import type { Preview } from '../../../server/src/shared';
import { CopyButton } from '../components/CopyButton';
import { FormButton } from '../components/FormButton';
import { Note } from '../components/Stack';
import { useText } from '../text';

const FORMATS = ['sitemap', 'mrss', 'jsonLd'] as const;

const Code = styled.pre`
  flex: 1;
  font-family: monospace;
  font-size: ${({ theme }) => theme.fontSizes[1]};
  line-height: 1.6;
  color: ${({ theme }) => theme.colors.neutral800};
  white-space: pre-wrap;
  overflow-wrap: anywhere;
`;

export function Output({ output }: Pick<Preview, 'output'>): ReactElement {
  const t = useText();
  return (
    <Modal.Root>
      <Modal.Trigger>
        <FormButton fullWidth disabled={!output}>
          {t('panel.output')}
        </FormButton>
      </Modal.Trigger>
      <Modal.Content aria-describedby={undefined}>
        <Modal.Header closeLabel={t('common.close')}>
          <Modal.Title>{t('panel.output.title')}</Modal.Title>
        </Modal.Header>
        <Modal.Body>
          <Note>{t('panel.output.note')}</Note>
          <Tabs.Root defaultValue="sitemap" variant="simple">
            <Tabs.List aria-label={t('panel.output.title')}>
              {FORMATS.map((format) => (
                <Tabs.Trigger key={format} value={format}>
                  {t(`panel.output.${format}`)}
                </Tabs.Trigger>
              ))}
            </Tabs.List>
            {FORMATS.map((format) => (
              <Tabs.Content key={format} value={format}>
                <Box marginTop={4} padding={4} background="neutral100" hasRadius>
                  <Flex alignItems="flex-start" gap={2}>
                    <Code>{output?.[format]}</Code>
                    <CopyButton what={t(`panel.output.${format}`)} text={output?.[format] ?? ''} />
                  </Flex>
                </Box>
              </Tabs.Content>
            ))}
          </Tabs.Root>
        </Modal.Body>
      </Modal.Content>
    </Modal.Root>
  );
}
